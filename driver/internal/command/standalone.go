package command

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/host/wholefile"
)

// openSelf opens the running executable. On Linux that works even if it has since
// been replaced.
func openSelf() (*os.File, error) {
	if runtime.GOOS == "linux" {
		if self, err := os.Open("/proc/self/exe"); err == nil {
			return self, nil
		}
	}
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

func writeExecutable(path string, program artifact.Artifact) error {
	self, err := openSelf()
	if err != nil {
		return err
	}
	defer func() { _ = self.Close() }()
	return wholefile.Write(wholefile.File{Path: path, Mode: 0o777, Fill: func(file io.Writer) error {
		if err := artifact.CopyLoadable(file, self); err != nil {
			return err
		}
		return artifact.Append(file, program)
	}})
}

// carriedProgram returns the program that writeExecutable put in this file, if any.
func carriedProgram() (*artifact.Artifact, error) {
	self, err := openSelf()
	if err != nil {
		return nil, nil // a compiler that cannot read itself can still do the rest
	}
	defer func() { _ = self.Close() }()
	info, err := self.Stat()
	if err != nil {
		return nil, err
	}
	return artifact.Extract(self, info.Size())
}

func standaloneApp(carried *artifact.Artifact) *cli.App {
	var run runFlags
	run.backend = carried.Backend
	flags, input, validate := run.own(), "ARGUMENTS", run.validate
	if carried.Server {
		flags, input, validate = run.shared(), "COMMANDS", run.processFlags.validate
	}
	flags = append(flags, run.all()...)
	if carried.Backend == machine.Auto {
		flags = append(flags, textFlag(&run.backend, "run on `BACKEND`: auto, vulkan, opencl or go", "backend"))
	}
	name := filepath.Base(os.Args[0])
	return &cli.App{
		Name: name, Usage: "a Futhark program, compiled by futhgo " + version,
		UsageText: name + " [options] < " + input, HideHelpCommand: true, Flags: flags,
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return misuse("unexpected %q: %s are read from standard input", c.Args().First(), strings.ToLower(input))
			}
			if err := checkBackend(run.backend); err != nil {
				return err
			}
			target, err := validate(c)
			if err != nil {
				return err
			}
			if err := run.checkOutputs(); err != nil {
				return err
			}
			if run.onlyDescribes() {
				return run.describe(carried.Program)
			}
			if carried.Server {
				return run.serve(carried.Program, target)
			}
			return run.execute(machine.EntriesOfCompiled(carried.Program), target, func() (machine.Machine, error) {
				return machine.StartCompiled(carried.Program, target)
			})
		},
	}
}
