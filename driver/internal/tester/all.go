package tester

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/futhgo/futhgo/driver/internal/machine"
)

// Find returns the given files, and the .fut files in and below the given folders.
func Find(places []string) ([]string, error) {
	var paths []string
	for _, place := range places {
		info, err := os.Stat(place)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			paths = append(paths, place)
			continue
		}
		err = fs.WalkDir(os.DirFS(place), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && filepath.Ext(path) == ".fut" {
				paths = append(paths, filepath.Join(place, path))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("there is no .fut file in %s", strings.Join(places, ", "))
	}
	return paths, nil
}

// All tests several programs at once, and yields their results in the order of paths.
func All(paths []string, options Options, target machine.Target, workers int) iter.Seq2[string, Result] {
	return func(yield func(string, Result) bool) {
		results := make([]chan Result, len(paths))
		for i := range results {
			results[i] = make(chan Result, 1)
		}
		var taken atomic.Int64
		defer taken.Store(int64(len(paths)))
		for range min(workers, len(paths)) {
			go func() {
				for i := taken.Add(1) - 1; i < int64(len(paths)); i = taken.Add(1) - 1 {
					results[i] <- Open(paths[i], options).Run(target)
				}
			}()
		}
		for i, path := range paths {
			if !yield(path, <-results[i]) {
				return
			}
		}
	}
}
