package command

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host/server"
	"github.com/futhgo/futhgo/ir/imp"
)

// processFlags are those that `futhgo run`, executables and servers all take.
type processFlags struct {
	targetFlags
	tuningFile, dumpFile                              string
	printParams, listDevices, profile, log, debugging bool
}

// unsupportedFlags presume one OpenCL program that is fixed before the run.
func unsupportedFlags() []string {
	return []string{"load-opencl", "dump-opencl-binary", "load-opencl-binary"}
}

// running are the flags that test blocks can be run with too.
func (f *processFlags) running() []cli.Flag {
	return []cli.Flag{
		textFlag(&f.tuningFile, "read lines of NAME=N from `FILE`", "tuning"),
		textFlag(&f.options.CacheFile, "keep built kernels in `FILE`, and not in the shared cache", "cache-file"),
		switchFlag(&f.profile, "time each kernel", "profile", "profiling", "P"),
		switchFlag(&f.log, "log the device, builds and launches", "log", "logging", "L"),
		switchFlag(&f.debugging, "short for -L -P, which waits for each kernel", "debugging", "D"),
	}
}

func (f *processFlags) shared() []cli.Flag {
	flags := append(f.running(),
		switchFlag(&f.printParams, "list the tuning parameters, and run nothing", "print-params"),
		switchFlag(&f.listDevices, "list the devices, and run nothing", "list-devices"),
		textFlag(&f.dumpFile, "write the OpenCL C of every kernel to `FILE`, and run nothing", "dump-opencl"))
	for _, name := range unsupportedFlags() {
		flags = append(flags, &cli.StringFlag{Name: name, Hidden: true})
	}
	return flags
}

func (f *processFlags) validate(c *cli.Context) (machine.Target, error) {
	for _, name := range unsupportedFlags() {
		if c.IsSet(name) {
			return machine.Target{}, misuse("--%s is not supported, since kernels are generated as they are launched; --cache-file keeps their binaries", name)
		}
	}
	target, err := f.configured()
	target.Notices, target.Config.Trace = os.Stderr, os.Stderr
	return target, err
}

// configured returns the target with what the running flags say.
func (f *processFlags) configured() (machine.Target, error) {
	target, err := f.target()
	if err != nil {
		return target, err
	}
	f.profile = f.profile || f.debugging
	if f.log || f.debugging {
		target.Config.Log = os.Stderr
	}
	if f.tuningFile != "" {
		if target, err = target.WithTuningFile(f.tuningFile); err != nil {
			return target, usageError{err}
		}
	}
	return target, nil
}

// onlyDescribes reports whether the flags ask for describe instead of a run.
func (f *processFlags) onlyDescribes() bool {
	return f.printParams || f.listDevices || f.dumpFile != ""
}

func (f *processFlags) describe(program *imp.Program) error {
	switch {
	case f.printParams:
		return printParams(program)
	case f.listDevices:
		return listDevices(f.backend)
	}
	modules, err := pipeline.Emit(program, devices.APIs("opencl"), pipeline.Options{})
	if err != nil {
		return err
	}
	var text []byte
	for _, module := range modules {
		text = fmt.Appendf(text, "// %s, for a generic GPU\n%s\n", module.File, module.Code)
	}
	return writeFile(f.dumpFile, text)
}

// serve does not close the device: the process ends, which is quicker.
func (f *processFlags) serve(program *imp.Program, target machine.Target) error {
	if err := f.checkParams(program, target.Config.Tuning); err != nil {
		return err
	}
	device, err := target.Open()
	if err != nil {
		return err
	}
	return server.Serve(program, device.Device, server.Config{Host: target.Config, Profile: f.profile}, os.Stdin, os.Stdout)
}
