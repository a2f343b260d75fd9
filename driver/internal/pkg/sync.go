package pkg

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	libFolder = "lib"
	// receiptFile lists the checksums of what a sync put in a package's folder. It is in that
	// folder too, so that a .gitignore which covers the package covers it.
	receiptFile = ".futhgo-synced"
)

// A Loss is a file in lib/ that no package can bring back.
type Loss struct {
	Name string
	// Edited is set if a package has a file of this name.
	Edited bool
}

func (l Loss) String() string {
	if l.Edited {
		return path.Join(libFolder, l.Name) + " (edited)"
	}
	return path.Join(libFolder, l.Name) + " (unknown)"
}

// Sync makes the lib/ of the current folder hold the selected packages, beside the project's own,
// which it does not touch. If files would be lost it first asks allow, whose error stops it. After
// any error lib/ is as it was.
func (r *Remotes) Sync(m *Manifest, allow func([]Loss) error) (err error) {
	packages, err := r.Select(m)
	if err != nil {
		return err
	}
	wanted, err := filesOf(packages)
	if err != nil {
		return err
	}
	t, err := begin(libFolder)
	if err != nil {
		return err
	}
	defer func() { err = t.end(err) }()
	present, err := survey(t.root.FS(), m.Package)
	if err != nil {
		return fmt.Errorf("in %s/: %w", libFolder, err)
	}
	written, err := readReceipts(t.root, present)
	if err != nil {
		return err
	}
	sums := checksumsOf(wanted)
	if losses := r.losses(present, packages, sums, written); len(losses) > 0 {
		if err := allow(losses); err != nil {
			return err
		}
	}
	// Files that are right already keep their times, so make builds nothing again.
	maps.DeleteFunc(wanted, func(name string, _ []byte) bool { return present[name] == sums[name] })
	present.dropSame(sums)
	return t.replace(r.ctx, slices.Sorted(maps.Keys(present)), wanted)
}

// filesOf returns what lib/ is to hold, with the receipts.
func filesOf(packages []*Package) (map[string][]byte, error) {
	all := map[string][]byte{}
	for _, p := range packages {
		files, err := p.files()
		if err != nil {
			return nil, err
		}
		receipt := path.Join(string(p.Path), receiptFile)
		delete(files, receipt)
		files[receipt] = checksumsOf(files).format()
		maps.Copy(all, files)
	}
	return all, nil
}

// losses returns the present files that are not wanted, were not written by the last sync, and
// are in no release of their package. The last is for a lib/ that another tool has filled.
func (r *Remotes) losses(present checksums, packages []*Package, wanted, written checksums) (losses []Loss) {
	doubtful := maps.Clone(present)
	doubtful.dropSame(wanted)
	doubtful.dropSame(written)
	for _, p := range packages {
		for version := range p.clone.tags {
			if !slices.ContainsFunc(slices.Collect(maps.Keys(doubtful)), p.Path.holds) {
				break
			}
			// A release that cannot be read vouches for nothing.
			if release, err := r.Find(Requirement{Path: p.Path, Version: version}); err == nil {
				files, _ := release.files()
				doubtful.dropSame(checksumsOf(files))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(doubtful)) {
		losses = append(losses, Loss{name, wanted[name] != "" || written[name] != ""})
	}
	return losses
}

// survey returns all that lib/ holds outside the project's own package. It follows no link.
func survey(lib fs.FS, own Path) (checksums, error) {
	// The folder is known by its identity too, since a file system may spell it in another case.
	ownFolder, _ := fs.Stat(lib, string(own))
	present := checksums{}
	return present, fs.WalkDir(lib, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case name == stagingFolder || name == string(own) || os.SameFile(info, ownFolder):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case Path(name).holds(string(own)):
			return fmt.Errorf("%s is on the way to the project's own package, so it must be a folder, and not a link", name)
		case entry.Type().IsRegular():
			present[name], err = checksumOfFile(lib, name)
		default:
			present[name] = notPlain
		}
		return err
	})
}

// checksums has the SHA-256 of files, by their names below lib/.
type checksums map[string]string

// notPlain stands for the checksum of a link, a pipe or the like.
const notPlain = "-"

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func checksumOfFile(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func checksumsOf(files map[string][]byte) checksums {
	sums := checksums{}
	for name, data := range files {
		sums[name] = checksum(data)
	}
	return sums
}

func (c checksums) dropSame(other checksums) {
	maps.DeleteFunc(c, func(name, sum string) bool { return other[name] == sum })
}

// format writes what sha256sum does.
func (c checksums) format() (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		text = fmt.Appendf(text, "%s  %s\n", c[name], name)
	}
	return text
}

// readReceipts returns what earlier syncs wrote, which includes the receipts. A damaged line
// matches no file, and neither does the receipt in a copy of a folder, so their files are kept.
func readReceipts(lib *os.Root, present checksums) (checksums, error) {
	written := checksums{}
	for receipt, sum := range present {
		if path.Base(receipt) != receiptFile || sum == notPlain {
			continue
		}
		text, err := lib.ReadFile(receipt)
		if err != nil {
			return nil, err
		}
		written[receipt] = sum
		for line := range strings.Lines(string(text)) {
			sum, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "  ")
			if Path(path.Dir(receipt)).holds(name) {
				written[name] = sum
			}
		}
	}
	return written, nil
}

// MakeFolder makes the folder of the project's own package, and returns it.
func (m *Manifest) MakeFolder() (string, error) { return m.folder(), os.MkdirAll(m.folder(), 0o777) }

func (m *Manifest) folder() string { return path.Join(libFolder, string(m.Package)) }

// Check returns the packages that Sync would install. It fails if they cannot be had, or if the
// project is a package whose folder has no source.
func (r *Remotes) Check(m *Manifest) ([]*Package, error) {
	packages, err := r.Select(m)
	if err != nil {
		return nil, err
	}
	if _, err := filesOf(packages); err != nil || m.Package == "" {
		return packages, err
	}
	hasSource := false
	err = fs.WalkDir(os.DirFS(m.folder()), ".", func(name string, _ fs.DirEntry, err error) error {
		hasSource = hasSource || path.Ext(name) == ".fut"
		return err
	})
	if !hasSource && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		err = fmt.Errorf("%s declares the package %s, but there is no .fut file in %s", ManifestFile, m.Package, m.folder())
	}
	return packages, err
}
