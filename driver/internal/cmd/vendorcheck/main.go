// Command vendorcheck compiles every kernel of some Futhark programs for GPUs that need not be there. It fails
// if a compiler does, or if a lock's critical section has left its loop, and prints a table of registers,
// spills and build times. `make vendor-check` installs the compilers and runs it; see CONTRIBUTING.md.
//
// targets.go has the compilers, loops.go reads their assembly, and table.go prints.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/driver/internal/kernelcache"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir/imp"
)

func main() {
	jobs := flag.Int("j", runtime.NumCPU(), "how many compilers run at once")
	only := flag.String("targets", "", "a part of the names of the targets to try (default: all)")
	each := flag.Bool("v", false, "print a row for each kernel too")
	folder := flag.String("cache", ".tools/vendor-results", "the folder that keeps results from one run to the next")
	module := flag.String(radvFlag, "", "have the Vulkan driver build this file, as the targets for RADV do")
	flag.Parse()
	var err error
	if *module != "" {
		err = buildModule(*module)
	} else {
		err = run(slices.DeleteFunc(targets, func(t target) bool { return !strings.Contains(t.name, *only) }), flag.Args(), kernelcache.InFolder(*folder), *jobs, *each)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "vendorcheck:", err)
		os.Exit(1)
	}
}

func run(targets []target, roots []string, cache backend.Cache, jobs int, each bool) error {
	paths, err := programsIn(roots)
	if err != nil {
		return err
	}
	if len(targets) == 0 || len(paths) == 0 {
		return errors.New("there is nothing to check; name files or folders of Futhark programs, and see -help")
	}
	sweeps := make([]*sweep, len(targets))
	for i, t := range targets {
		version, err := t.version()
		if err != nil {
			return fmt.Errorf("%s: %w; tools/setup.sh vendors installs the compilers", t.name, err)
		}
		sweeps[i] = &sweep{target: t, toolchain: version, seen: map[string]bool{}}
	}
	for i, path := range paths {
		fmt.Fprintf(os.Stderr, "%s (%d of %d)\n", path, i+1, len(paths))
		program, err := compile(path)
		if _, rejected := errors.AsType[diag.List](err); rejected {
			fmt.Fprintln(os.Stderr, "  skipped, as the front end rejects it")
			continue
		}
		for j := 0; j < len(sweeps) && err == nil; j++ {
			err = sweeps[j].add(path, program, cache, jobs)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	fmt.Print(report(sweeps, each))
	var faults []error
	for _, s := range sweeps {
		for _, k := range s.kernels {
			if k.Fault != "" {
				faults = append(faults, fmt.Errorf("%s, for %s: %s", k.name, s.name, k.Fault))
			}
		}
	}
	return errors.Join(faults...)
}

func programsIn(roots []string) (paths []string, err error) {
	for _, root := range roots {
		err = errors.Join(err, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".fut" {
				paths = append(paths, path)
			}
			return err
		}))
	}
	return paths, err
}

// compile leaves out the kernels that only a CPU launches.
func compile(path string) (*imp.Program, error) {
	source, _, err := pipeline.Load(path, pipeline.Options{})
	if err != nil {
		return nil, err
	}
	program, err := pipeline.Compile(source, pipeline.Options{})
	if err == nil {
		program.Kernels = slices.DeleteFunc(program.Kernels, func(k *imp.Kernel) bool { return k.SameAs != "" || strings.Contains(k.Name+"_", "_cpu_") })
	}
	return program, err
}

// A sweep gathers what one target makes of all the distinct kernels.
type sweep struct {
	target
	// toolchain tells the versions of the compilers.
	toolchain string
	seen      map[string]bool
	kernels   []kernel
}

type kernel struct {
	name string
	result
}

// add compiles a program's kernels, unless the cache has a result for the same code and compilers. No fault is cached.
func (s *sweep) add(path string, program *imp.Program, cache backend.Cache, jobs int) error {
	modules, err := pipeline.Emit(program, []backend.API{s.api}, pipeline.Options{Jobs: jobs})
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(jobs)
	s.kernels = slices.Grow(s.kernels, len(modules))
	for _, module := range modules {
		key := fmt.Sprintf("vendorcheck 1 %q %q %x", s.name, s.toolchain, sha256.Sum256(module.Code))
		if s.seen[key] {
			continue
		}
		s.seen[key] = true
		s.kernels = append(s.kernels, kernel{name: path + ": " + strings.TrimSuffix(module.File, filepath.Ext(module.File))})
		into := &s.kernels[len(s.kernels)-1].result
		if json.Unmarshal(cache.Load(key), into) == nil {
			continue
		}
		group.Go(func() (err error) {
			if *into, err = s.try(module); err != nil || into.Fault != "" {
				return err
			}
			saved, err := json.Marshal(into)
			cache.Save(key, saved)
			return err
		})
	}
	return group.Wait()
}
