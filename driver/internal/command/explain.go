package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/explain"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/host/wholefile"
	"github.com/futhgo/futhgo/ir/imp"
)

// sizeBits bounds a size, so that the bytes of an array can be counted.
const sizeBits = 40

type explainFlags struct {
	compile compileFlags
	processFlags
	entry, input, page string
	sizes              cli.StringSlice
	everything         bool
}

func explainCommand() *cli.Command {
	var f explainFlags
	f.backend = machine.Auto
	return &cli.Command{
		Name: "explain", Usage: "show why a call is slow, and what each line became", ArgsUsage: "FILE",
		Flags: slices.Concat([]cli.Flag{
			textFlag(&f.entry, "explain the entry point `NAME` (default: main, or else the first)", "entry-point", "e"),
			textFlag(&f.input, "measure a call on the values in `FILE`, or in standard input if that is -", "input"),
			&cli.StringSliceFlag{Name: "size", Destination: &f.sizes,
				Usage: "estimate a call at this size, integer or shape: `NAME=N` or NAME=NxM"},
			switchFlag(&f.everything, "also list what each line became, in every version", "all"),
			textFlag(&f.page, "write one page to `OUT` instead, with the source and drawings of shared memory", "html"),
			textFlag(&f.backend, "take the device from `BACKEND`: auto, vulkan, opencl or go", "backend"),
			textFlag(&f.tuningFile, "read lines of NAME=N from `FILE`", "tuning"),
		}, f.all(), f.compile.all()),
		Action: f.explain,
	}
}

func (f *explainFlags) fromFlags() (options explain.Options, err error) {
	if err := checkBackend(f.backend); err != nil {
		return options, err
	}
	if f.input != "" && len(f.sizes.Value()) > 0 {
		return options, misuse("--input has its own sizes, so --size cannot go with it")
	}
	options.Sizes = map[string][]int64{}
	for _, size := range f.sizes.Value() {
		name, shape, _ := strings.Cut(size, "=")
		name = strings.TrimSpace(name)
		delete(options.Sizes, name)
		for digits := range strings.SplitSeq(shape, "x") {
			n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, sizeBits)
			if err != nil || name == "" {
				return options, misuse("--size: expected NAME=N or NAME=NxM with integers from 0 to 2^%d, found %.80q", sizeBits, size)
			}
			options.Sizes[name] = append(options.Sizes[name], int64(n))
		}
	}
	options.Target, err = f.configured()
	return options, err
}

func (f *explainFlags) chooseEntry(entries machine.Entries) (*imp.Signature, error) {
	entry, err := entries.Find(cmp.Or(f.entry, "main"))
	switch {
	case err == nil:
		return entry, nil
	case f.entry != "" || f.input != "" && len(entries) != 1:
		return nil, usageError{err}
	case len(entries) == 0:
		return nil, nil
	}
	return entries[0], nil
}

func (f *explainFlags) readInput(entry *imp.Signature) ([]values.Value, error) {
	if f.input == "-" {
		return readArguments(entry, os.Stdin)
	}
	data, err := wholefile.ReadInput(f.input)
	if err != nil {
		return nil, misuse("--input: %w", err)
	}
	return machine.ReadArguments(entry, values.NewReader(data))
}

func (f *explainFlags) explain(c *cli.Context) error {
	options, err := f.fromFlags()
	if err != nil {
		return err
	}
	program, path, err := f.compile.load(c)
	if err != nil {
		return err
	}
	if options.Entry, err = f.chooseEntry(machine.EntriesOf(program)); err != nil {
		return err
	}
	if options.HasInput = f.input != ""; options.HasInput {
		if options.Input, err = f.readInput(options.Entry); err != nil {
			return err
		}
	}
	if err := checkOutput("--html", f.page); err != nil {
		return err
	}
	options.Compile = f.compile.options
	options.Check = func(compiled *imp.Program) error { return f.checkParams(compiled, options.Target.Config.Tuning) }
	explanation, err := explain.Program(path, program, options)
	if _, is := errors.AsType[explain.SizeError](err); is {
		return misuse("--size: %w", err)
	} else if err != nil {
		return err
	}
	for _, name := range explanation.Unused {
		warn(fmt.Sprintf("--size: no figure depends on a size called %q", name))
	}
	if f.page == "" {
		_, err := os.Stdout.WriteString(explanation.Text(f.everything))
		return err
	}
	return wholefile.Write(wholefile.File{Path: f.page, Mode: 0o666, Fill: explanation.WriteHTML})
}
