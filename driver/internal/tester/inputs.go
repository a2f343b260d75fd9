package tester

import (
	"path/filepath"
	"strings"

	"github.com/futhgo/futhgo/driver/internal/script"
	"github.com/futhgo/futhgo/host/wholefile"
)

// ProtectInputs keeps outputs from replacing what the programs' cases will read, which
// happens only once they run. It fails if a program's kernel cache is such a file.
func ProtectInputs(paths []string, options Options) error {
	for _, path := range paths {
		if options.TuningExtension != "" {
			wholefile.Protect(options.tuningFile(path))
		}
		for _, file := range dataFiles(path, options.SpecFile) {
			wholefile.Protect(beside(path, file))
		}
	}
	if options.CacheExtension == "" {
		return nil
	}
	for _, path := range paths {
		if err := wholefile.ProtectCache(options.cacheFile(path)); err != nil {
			return err
		}
	}
	return nil
}

// dataFiles returns what a program's test blocks may name as a file. It passes over bad
// blocks and scripts, which fail when they are run.
func dataFiles(path, specFile string) (files []string) {
	spec, err := readSpec(path, specFile)
	if err != nil {
		return nil
	}
	for _, c := range spec.Cases {
		files = append(files, c.Input.File)
		if c.Output != nil {
			files = append(files, c.Output.File)
		}
		if c.Has("script") {
			text, _ := readValues(path, c.Input)
			files = append(files, script.Strings(string(text))...)
		}
	}
	return files
}

func (o Options) tuningFile(program string) string { return WithExtension(program, o.TuningExtension) }

func (o Options) cacheFile(program string) string { return WithExtension(program, o.CacheExtension) }

// WithExtension adds an extension, which may be given with its dot, to a program's whole name.
func WithExtension(program, extension string) string {
	return program + "." + strings.TrimPrefix(extension, ".")
}

// beside returns the path of a file that a program's test block names.
func beside(program, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(filepath.Dir(program), file)
}
