package command

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

func writeFile(path string, data []byte) error {
	return replaceFile(path, 0o666, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// replaceFile leaves at path either all that write wrote, or what was there before.
// A link or a device, such as /dev/stderr, is written through instead.
func replaceFile(path string, mode fs.FileMode, write func(*os.File) error) error {
	create := func(path string, flag int) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, mode)
		if err != nil {
			return err
		}
		return cmp.Or(write(file), file.Close())
	}
	var err error
	if info, statErr := os.Lstat(path); statErr == nil && !info.Mode().IsRegular() {
		err = create(path, os.O_TRUNC)
	} else {
		partial := filepath.Join(filepath.Dir(path), fmt.Sprintf(".futhgo-%x", rand.Uint64()))
		if err = create(partial, os.O_EXCL); err == nil {
			err = os.Rename(partial, path)
		}
		if err != nil {
			_ = os.Remove(partial) // it may never have been made
		}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path may be that of the partial file
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
