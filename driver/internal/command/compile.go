package command

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/golib"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/host/wholefile"
)

type outputFlags struct {
	compileFlags
	backend, output, emit string
	server, executable    bool
	library, cLibrary     bool
}

func compileCommand() *cli.Command {
	f := &outputFlags{backend: machine.Auto}
	return f.command("compile", "write a stand-alone executable, a Go package, a C library, or the kernels of a program",
		textFlag(&f.backend, "compile for `BACKEND`: auto, vulkan, opencl or go", "backend"))
}

// compileForCommand is the reference compiler's spelling.
func compileForCommand(backend string) *cli.Command {
	f := &outputFlags{backend: backend}
	return f.command(backend, "short for compile --backend "+backend)
}

func (f *outputFlags) command(name, usage string, flags ...cli.Flag) *cli.Command {
	f.emit = "executable"
	flags = append(flags,
		textFlag(&f.output, "write to `OUT` (default: FILE without its extension)", "o"),
		switchFlag(&f.library, "write a Go package to the folder OUT", "library"),
		switchFlag(&f.cLibrary, "write a C library: OUT.c, OUT.h and OUT.json", "c-library"),
		switchFlag(&f.server, "write an executable that speaks Futhark's server protocol", "server"),
		switchFlag(&f.executable, "write an executable, which is the default", "executable"),
		textFlag(&f.emit, "`WHAT` to write: an executable, or a folder of kernels", "emit"))
	return &cli.Command{Name: name, Usage: usage, ArgsUsage: "FILE", Flags: slices.Concat(flags, f.ofCompiler(), f.all()), Action: f.compile}
}

func (f *outputFlags) compile(c *cli.Context) error {
	if err := checkBackend(f.backend); err != nil {
		return err
	}
	if f.emit != "executable" && f.emit != "kernels" {
		return misuse("--emit must be executable or kernels, not %q", f.emit)
	}
	if f.cLibrary && (f.library || f.server || c.IsSet("emit") || f.executable) {
		return misuse("--c-library excludes the flags that write something else")
	}
	if f.library && c.IsSet("emit") {
		return misuse("--library and --emit exclude each other")
	}
	if f.server && (f.emit != "executable" || f.library) {
		return misuse("--server writes an executable, so it excludes --library and --emit kernels")
	}
	if f.executable && (f.emit != "executable" || f.library) {
		return misuse("--executable excludes the flags that write something else")
	}
	program, path, err := f.load(c)
	if err != nil {
		return err
	}
	if f.output == "" {
		if f.output = strings.TrimSuffix(path, filepath.Ext(path)); f.emit == "kernels" {
			f.output += ".kernels"
		} else if runtime.GOOS == "windows" && !f.library && !f.cLibrary {
			f.output += ".exe"
		}
	}
	if err := f.checkOutputs(); err != nil {
		return misuse("%w; name another output with -o", err)
	}
	compiled, err := pipeline.Compile(program, f.options)
	if err != nil {
		return err
	}
	if f.cLibrary {
		return writeCLibrary(f.output, artifact.Artifact{Backend: f.backend, Program: compiled, Jobs: f.options.Jobs})
	}
	if f.library {
		return writeLibrary(f.output, path, program.Doc, artifact.Artifact{Backend: f.backend, Program: compiled, Jobs: f.options.Jobs})
	}
	if f.emit == "executable" {
		return writeExecutable(f.output, artifact.Artifact{Backend: f.backend, Server: f.server, Program: compiled, Jobs: f.options.Jobs})
	}
	if len(compiled.Kernels) > fewKernels {
		useAllProcessors()
	}
	modules, err := pipeline.Emit(compiled, devices.ForEmitting(f.backend), f.options)
	if err != nil {
		return err
	}
	return blame("-o", writeKernels(f.output, modules))
}

// checkOutputs covers all but the files of kernels, whose names are not yet known.
func (f *outputFlags) checkOutputs() error {
	if f.cLibrary {
		return checkCLibrary(f.output)
	}
	err := wholefile.Check(f.output)
	if err != nil || !f.library {
		return err
	}
	check := func(name string) error { return wholefile.Check(filepath.Join(f.output, name)) }
	return cmp.Or(check(golib.APIFile), check(golib.ProgramFile), check(golib.CompiledFile))
}

func writeKernels(folder string, modules []pipeline.Module) error {
	var files []wholefile.File
	for _, module := range modules {
		files = append(files, wholefile.Of(module.File, module.Code))
	}
	return wholefile.WriteIn(folder, files...)
}
