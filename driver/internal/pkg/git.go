package pkg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Remotes clones each repository once, into a temporary folder.
type Remotes struct {
	ctx    context.Context
	log    io.Writer
	folder string
	clones map[string]*clone
}

// NewRemotes returns remotes that stop when ctx ends, and tell log of each Git command.
func NewRemotes(ctx context.Context, log io.Writer) (*Remotes, error) {
	folder, err := os.MkdirTemp("", "futhgo-pkg-")
	return &Remotes{ctx, log, folder, map[string]*clone{}}, err
}

// Close removes the clones.
func (r *Remotes) Close() error { return os.RemoveAll(r.folder) }

func (r *Remotes) git(input string, args ...string) ([]byte, error) {
	_, _ = fmt.Fprintln(r.log, "git", strings.Join(args, " "))
	var complaints bytes.Buffer
	git := exec.CommandContext(r.ctx, "git", args...)
	git.Stdin, git.Stderr = strings.NewReader(input), &complaints
	git.WaitDelay = time.Second // a helper, such as ssh, may outlive a Git that was stopped
	// In a Git hook these name the user's own repository.
	git.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"}, name)
	})
	output, err := git.Output()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output, nil
	case complaints.Len() > 0:
		return nil, errors.New(strings.TrimSpace(complaints.String()))
	}
	return nil, err
}

// A clone is a repository without a work tree.
type clone struct {
	remotes *Remotes
	folder  string
	tags    map[Version]tag
}

// A tag has two hashes. They differ if it is annotated, and so an object of its own.
type tag struct{ object, commit string }

func (r *Remotes) clone(path Path) (*clone, error) {
	repository, _ := path.split()
	if c := r.clones[repository]; c != nil {
		return c, nil
	}
	c := &clone{r, filepath.Join(r.folder, strconv.Itoa(len(r.clones))), map[Version]tag{}}
	if _, err := r.git("", "clone", "--quiet", "--bare", "--template=", "https://"+repository, c.folder); err != nil {
		return nil, fmt.Errorf("cannot clone https://%s: %w", repository, err)
	}
	tags, err := c.git("", "for-each-ref", "--format=%(refname:strip=2) %(objectname) %(*objectname)", "refs/tags/v*")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(tags)) {
		fields := strings.Fields(line)
		if version, err := ParseVersion(fields[0][1:]); err == nil {
			c.tags[version] = tag{fields[1], fields[len(fields)-1]}
		}
	}
	r.clones[repository] = c
	return c, nil
}

func (c *clone) git(input string, args ...string) ([]byte, error) {
	return c.remotes.git(input, append([]string{"--git-dir", c.folder}, args...)...)
}

// commit returns the hash of HEAD, or all of a hash that may be abbreviated.
func (c *clone) commit(name string) (hash string, found bool) {
	output, err := c.git("", "rev-parse", "--quiet", "--verify", name+"^{commit}")
	return strings.TrimSpace(string(output)), err == nil
}

// list returns the names of the files below a folder of a commit. A submodule has none.
func (c *clone) list(commit, folder string) (names []string, err error) {
	listing, err := c.git("", "ls-tree", "-r", "-z", "--full-tree", commit, "--", folder)
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		if about, name, _ := strings.Cut(entry, "\t"); strings.Contains(about, " blob ") {
			names = append(names, name)
		}
	}
	return names, err
}

// read returns the contents of files of a commit. A link stands for the file that it leads to
// within that commit.
func (c *clone) read(commit string, names ...string) (contents [][]byte, err error) {
	var requests strings.Builder
	for _, name := range names {
		fmt.Fprintf(&requests, "%s:%s\n", commit, name)
	}
	output, err := c.git(requests.String(), "cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		header, rest, _ := bytes.Cut(output, []byte("\n"))
		var size int
		if bytes.HasSuffix(header, []byte(" missing")) {
			return nil, fmt.Errorf("it has no %s", name)
		} else if _, err := fmt.Sscanf(string(header), "blob %d", &size); err != nil {
			return nil, fmt.Errorf("its %s does not lead to a file in the repository", name)
		}
		contents, output = append(contents, rest[:size]), rest[size+1:]
	}
	return contents, nil
}
