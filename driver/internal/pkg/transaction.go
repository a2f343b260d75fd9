package pkg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// stagingFolder holds files on their way in and out. While it exists no other sync starts.
const stagingFolder = ".futhgo-syncing"

// A transaction changes the files of a folder all together, or not at all. It writes the new
// ones aside, and then only renames, which it can undo. No link leads it out of the folder.
type transaction struct {
	folder     string
	root       *os.Root
	madeFolder bool
	// undos run last first.
	undos []func() error
}

func begin(folder string) (t *transaction, err error) {
	t = &transaction{folder: folder}
	if err = os.Mkdir(folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	t.madeFolder = err == nil
	if t.root, err = os.OpenRoot(folder); err != nil {
		return nil, err
	}
	if err = t.root.Mkdir(stagingFolder, 0o777); errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("another sync is at work in %s; if it was killed, delete that folder and sync again", path.Join(folder, stagingFolder))
	} else if err != nil {
		err = fmt.Errorf("cannot change %s/: %w", folder, err)
	}
	if err != nil {
		return nil, errors.Join(err, t.root.Close())
	}
	return t, nil
}

// replace removes files, with the folders that this empties, and adds others.
func (t *transaction) replace(ctx context.Context, removed []string, added map[string][]byte) error {
	staged := func(kind string, i int) string { return fmt.Sprintf("%s/%s%d", stagingFolder, kind, i) }
	names := slices.Sorted(maps.Keys(added))
	slices.Reverse(names) // a receipt sorts before its files and should change after them, in case the process is killed
	var steps []func() error
	for i, name := range names {
		steps = append(steps, func() error { return t.root.WriteFile(staged("new", i), added[name], 0o666) })
	}
	for i, name := range slices.Backward(removed) {
		steps = append(steps, func() error { return t.move(name, staged("old", i)) })
	}
	for i, name := range names {
		steps = append(steps, func() error { return t.move(staged("new", i), name) })
	}
	for _, step := range steps {
		if err := errors.Join(ctx.Err(), step()); err != nil {
			return fmt.Errorf("cannot change %s/: %w", t.folder, err)
		}
	}
	for _, name := range removed {
		t.prune(path.Dir(name))
	}
	return nil
}

// move never replaces a file. It does replace a folder that holds none.
func (t *transaction) move(from, to string) error {
	if err := errors.Join(t.makeFolder(path.Dir(to)), t.removeFolder(to)); err != nil {
		return err
	}
	if err := t.root.Rename(from, to); err != nil {
		return err
	}
	t.undos = append(t.undos, func() error { return t.root.Rename(to, from) })
	return nil
}

func (t *transaction) makeFolder(name string) error {
	if _, err := t.root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	if err := t.root.Mkdir(name, 0o777); err != nil {
		return err
	}
	t.undos = append(t.undos, func() error { return t.root.Remove(name) })
	return nil
}

// removeFolder fails at the first thing that is not a folder.
func (t *transaction) removeFolder(name string) error {
	info, err := t.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is in the way", name)
	}
	entries, err := fs.ReadDir(t.root.FS(), name)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = t.removeFolder(path.Join(name, entries[i].Name()))
	}
	if err == nil {
		err = t.root.Remove(name)
	}
	if err == nil {
		t.undos = append(t.undos, func() error { return t.root.Mkdir(name, info.Mode().Perm()) })
	}
	return err
}

// prune removes a folder if it is empty, and so on upwards.
func (t *transaction) prune(folder string) {
	if info, err := t.root.Lstat(folder); err == nil && info.IsDir() && folder != "." && t.root.Remove(folder) == nil {
		t.prune(path.Dir(folder))
	}
}

// end keeps the changes if err is nil, and otherwise undoes them.
func (t *transaction) end(err error) error {
	for i := len(t.undos) - 1; i >= 0 && err != nil; i-- {
		if failure := t.undos[i](); failure != nil {
			return errors.Join(err, fmt.Errorf("the old files remain in %s: %w", path.Join(t.folder, stagingFolder), failure), t.root.Close())
		}
	}
	cleanup := errors.Join(t.root.RemoveAll(stagingFolder), t.root.Close())
	if err == nil {
		return cleanup
	}
	if t.madeFolder {
		_ = os.Remove(t.folder)
	}
	return err
}
