package wholefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A File is one to be written.
type File struct {
	Path string
	// Mode is that of a new file. One that exists keeps its own, unless Mode is executable.
	Mode fs.FileMode
	Fill func(io.Writer) error
}

// Of returns the ordinary file that holds data.
func Of(path string, data []byte) File {
	return File{path, 0o666, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// Write writes all of the files, or none. It handles signals, so it is for commands only.
func Write(files ...File) error { return WriteIn("", files...) }

// WriteIn is Write for the names of files in a folder, which it makes if need be.
func WriteIn(folder string, files ...File) error {
	files = slices.Clone(files)
	for i := range files {
		if folder != "" {
			files[i].Path = filepath.Join(folder, files[i].Path)
		}
		if err := Check(files[i].Path); err != nil {
			return err
		}
	}
	var regular []File
	for _, f := range files {
		// A pipe may block for ever, so this comes before interrupts are held.
		if _, isStream := follow(f.Path); !isStream {
			regular = append(regular, f)
		} else if err := f.writeTo(f.Path, os.O_APPEND); err != nil {
			return failure(f.Path, err)
		}
	}
	_, release := HoldInterrupts()
	defer release()
	var b batch
	if folder != "" && isMissing(filepath.Clean(folder)) {
		return b.end(b.stageFolder(filepath.Clean(folder), regular))
	}
	err := b.makeFolder(folder)
	for i := 0; i < len(regular) && err == nil; i++ {
		err = b.stage(regular[i], true)
	}
	return b.end(err)
}

// Swap lets other processes see either the old file or all of the new one. It is for
// caches, and leaves signals alone, so a library may call it.
func Swap(path string, mode fs.FileMode, data []byte) error {
	if err := check(path, true); err != nil {
		return err
	}
	f := Of(path, data)
	f.Mode = mode
	if _, isStream := follow(path); isStream {
		return failure(path, errors.New("it is not a regular file"))
	}
	var b batch
	return b.end(b.stage(f, false))
}

// Append adds to a cache that exists. A failure may leave a part of the data there.
func Append(path string, data []byte) error {
	if err := check(path, true); err != nil {
		return err
	}
	return failure(path, Of(path, data).writeTo(path, os.O_APPEND))
}

// follow returns where the links at a path lead, and whether that is something other than
// a file of its own.
func follow(path string) (target string, isStream bool) {
	paths, isStream := links(path)
	return paths[len(paths)-1], isStream
}

// links is follow, with every path on the way.
func links(path string) (paths []string, isStream bool) {
	const mostLinks = 40
	for range mostLinks {
		paths = append(paths, path)
		info, err := os.Lstat(path)
		if err != nil || info.Mode().IsRegular() {
			return paths, false
		}
		// /dev/stdout leads on to whatever the shell has opened.
		next, err := os.Readlink(path)
		if err != nil || strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/") {
			break
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path) // Join would cancel ".." against a linked folder
			next = folder + next
		}
		path = next
	}
	return paths, true
}

func (f File) writeTo(path string, flag int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, f.Mode)
	if err != nil {
		return err
	}
	return cmp.Or(f.Fill(file), file.Close())
}

// A batch is files that are written but not yet in their places.
type batch struct {
	commits []func() error
	// undos run last first. Each may fail, if what it undoes never happened.
	undos []func() error
}

func (b *batch) makeFolder(folder string) error {
	if folder == "" {
		return nil
	}
	var missing []func() error
	for at := filepath.Clean(folder); at != filepath.Dir(at) && isMissing(at); at = filepath.Dir(at) {
		missing = append([]func() error{func() error { return os.Remove(at) }}, missing...)
	}
	b.undos = append(b.undos, missing...)
	return failure(folder, os.MkdirAll(folder, 0o777))
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// hiddenBeside returns a new name in the folder of a path.
func hiddenBeside(path string) string {
	folder, _ := filepath.Split(path)
	return fmt.Sprintf("%s.futhgo-%x", folder, rand.Uint64())
}

// stageFolder stages a new folder with its files, so that one renaming puts them all in place.
func (b *batch) stageFolder(folder string, files []File) error {
	if err := b.makeFolder(filepath.Dir(folder)); err != nil {
		return failure(folder, err)
	}
	partial := hiddenBeside(folder)
	if err := os.Mkdir(partial, 0o777); err != nil {
		return failure(folder, err)
	}
	b.undos = append(b.undos, func() error { return os.RemoveAll(partial) })
	b.commits = append(b.commits, func() error { return failure(folder, moveFolder(partial, folder, files)) })
	for _, f := range files {
		if err := f.writeTo(filepath.Join(partial, filepath.Base(f.Path)), os.O_CREATE|os.O_TRUNC); err != nil {
			return failure(f.Path, err)
		}
	}
	return nil
}

// moveFolder renames a staged folder. If another command has made one there meanwhile, the files join it.
func moveFolder(partial, folder string, files []File) error {
	if err := os.Rename(partial, folder); !errors.Is(err, fs.ErrExist) {
		return err
	}
	for _, f := range files {
		if err := os.Rename(filepath.Join(partial, filepath.Base(f.Path)), f.Path); err != nil {
			return err
		}
	}
	return os.Remove(partial)
}

func (b *batch) stage(f File, isOutput bool) error {
	target, _ := follow(f.Path)
	old, err := os.Stat(target)
	keepsMode := err == nil && f.Mode&0o111 == 0
	if keepsMode && old.Size() == 0 && isOutput {
		b.undos = append(b.undos, func() error { return os.Truncate(target, 0) })
		return failure(f.Path, f.writeTo(target, 0))
	}
	partial := hiddenBeside(target)
	b.undos = append(b.undos, func() error { return os.Remove(partial) })
	b.commits = append(b.commits, func() error { return failure(f.Path, os.Rename(partial, target)) })
	if keepsMode {
		f.Mode = old.Mode().Perm() | 0o200
	}
	if err = f.writeTo(partial, os.O_CREATE|os.O_EXCL); err == nil && keepsMode && isOutput {
		err = flush(partial)
	}
	if err == nil && keepsMode {
		_ = os.Chmod(partial, old.Mode().Perm()) // some file systems have no modes
	}
	return failure(f.Path, err)
}

// flush puts a file on the disk, so that a power cut after its renaming cannot lose both the old
// contents and the new.
func flush(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
}

// end commits the batch if staging has succeeded, and otherwise undoes it.
func (b *batch) end(err error) error {
	for i := 0; i < len(b.commits) && err == nil; i++ {
		err = b.commits[i]()
	}
	for i := len(b.undos) - 1; i >= 0 && err != nil; i-- {
		_ = b.undos[i]()
	}
	return err
}

// failure names the path that the user knows, and not that of a partial file.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
