package wholefile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Refusal is the error for an output that would replace a source or an input.
type Refusal struct{ Path, Reason string }

func (r *Refusal) Error() string { return fmt.Sprintf("cannot write %s: %s", r.Path, r.Reason) }

// An input is a regular file that this process reads.
type input struct {
	info fs.FileInfo
	// isCache leaves it to Swap and Append.
	isCache bool
}

// inputs is by path. It is the process's own, so that no writer can be without it.
var inputs struct {
	sync.Mutex
	byPath map[string]input
}

// Protect keeps every output from replacing the file at path, if there is one.
func Protect(path string) { protect(path, false) }

// ProtectCache is Protect for a file that [Swap] and [Append] may still change. It fails
// if they may not.
func ProtectCache(path string) error {
	err := check(path, true)
	if err == nil {
		protect(path, true)
	}
	return err
}

func protect(path string, isCache bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	inputs.Lock()
	defer inputs.Unlock()
	if inputs.byPath == nil {
		inputs.byPath = map[string]input{}
	}
	inputs.byPath[path] = input{info, isCache}
}

// ReadInput returns the contents of a file, which it protects.
func ReadInput(path string) ([]byte, error) {
	Protect(path)
	return os.ReadFile(path)
}

// Check returns the *[Refusal] that [Write] would, so that a command can fail before its work.
func Check(path string) error { return check(path, false) }

func check(path string, isCache bool) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	names, isStream := links(path)
	if isLink := len(names) > 1; err == nil && (isLink || isStream) {
		resolved, _ := filepath.EvalSymlinks(path)
		names = append(names, resolved) // such as what /dev/stdout is
	}
	switch i := slices.IndexFunc(names, isSourceName); {
	case i == 0:
		return &Refusal{path, "that is the name of a Futhark source"}
	case i > 0:
		return &Refusal{path, "it is a link to the Futhark source " + names[i]}
	case err != nil:
		return nil
	}
	if stdin, err := os.Stdin.Stat(); err == nil && os.SameFile(info, stdin) {
		return &Refusal{path, "it is this command's standard input"}
	}
	if self, err := os.Executable(); err == nil && isAt(info, self) {
		return &Refusal{path, "it is the running executable"}
	}
	switch readAs := inputPaths(info, isCache); {
	case len(readAs) == 0:
		return nil
	case slices.Contains(readAs, path):
		return &Refusal{path, "this command reads it"}
	default:
		return &Refusal{path, "this command reads it, as " + slices.Min(readAs)}
	}
}

func isSourceName(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".fut" || extension == ".ir"
}

// inputPaths returns the paths by which a file is read.
func inputPaths(file fs.FileInfo, skipCaches bool) (paths []string) {
	inputs.Lock()
	defer inputs.Unlock()
	for path, in := range inputs.byPath {
		if in.isCache && skipCaches {
			continue
		}
		// A new file may have the identity of an input that has since been deleted.
		if os.SameFile(file, in.info) && isAt(file, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func isAt(file fs.FileInfo, path string) bool {
	found, err := os.Stat(path)
	return err == nil && os.SameFile(file, found)
}
