package command

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/host/wholefile"
	"github.com/futhgo/futhgo/ir/imp"
)

func runCommand() *cli.Command {
	var compile compileFlags
	var run runFlags
	return &cli.Command{
		Name: "run", Usage: "run a program on the values in standard input, and print its results", ArgsUsage: "FILE",
		Flags: slices.Concat(run.withInterpreter(), run.own(), compile.all()),
		Action: func(c *cli.Context) error {
			target, err := run.validate(c)
			if err != nil {
				return err
			}
			program, _, err := compile.load(c)
			if err != nil {
				return err
			}
			if err := run.checkOutputs(); err != nil {
				return err
			}
			if run.onlyDescribes() {
				compiled, err := pipeline.Compile(program, compile.options)
				if err != nil {
					return err
				}
				return run.describe(compiled)
			}
			return run.execute(machine.EntriesOf(program), target, func() (machine.Machine, error) {
				return machine.Start(program, compile.options, target)
			})
		},
	}
}

// runFlags are those of `futhgo run` and of a compiled executable.
type runFlags struct {
	processFlags
	entry, timesFile, reportFile string
	binary, noPrint              bool
	plan                         machine.Plan
}

func (f *runFlags) own() []cli.Flag {
	f.entry = "main"
	return append([]cli.Flag{
		textFlag(&f.entry, "run the entry point `NAME`", "entry-point", "e"),
		switchFlag(&f.binary, "print results in the binary format", "binary-output", "b"),
		switchFlag(&f.noPrint, "print no results", "no-print-result", "n"),
		&cli.IntFlag{Name: "runs", Aliases: []string{"r"}, Destination: &f.plan.Runs, Value: 1, Usage: "run `N` times, after a warm-up"},
		textFlag(&f.timesFile, "write the microseconds of each run to `FILE`", "write-runtime-to", "t"),
		textFlag(&f.reportFile, "write launches, waits and memory use to `FILE`, as JSON", "report"),
	}, f.shared()...)
}

func (f *runFlags) validate(c *cli.Context) (machine.Target, error) {
	target, err := f.processFlags.validate(c)
	if err != nil {
		return target, err
	}
	if f.plan.Runs < 1 {
		return target, misuse("-r must be at least 1")
	}
	f.plan.Profile = f.profile || f.reportFile != ""
	f.plan.WarmUp = f.plan.Profile || f.timesFile != "" || c.IsSet("runs")
	return target, nil
}

func (f *runFlags) checkOutputs() error {
	return cmp.Or(
		blame("--cache-file", wholefile.ProtectCache(f.options.CacheFile)),
		checkOutput("--dump-opencl", f.dumpFile), checkOutput("-t", f.timesFile), checkOutput("--report", f.reportFile))
}

// execute looks for a fault in the command line or the input before it starts a machine.
func (f *runFlags) execute(entries machine.Entries, target machine.Target, start func() (machine.Machine, error)) error {
	entry, err := entries.Find(f.entry)
	if err != nil {
		return usageError{err}
	}
	args, err := readArguments(entry, os.Stdin)
	if err != nil {
		return err
	}
	// The machine is not closed: the process ends, which is quicker than a driver's tear-down.
	m, err := start()
	if err != nil {
		return err
	}
	if compiled := m.Compiled(); compiled != nil {
		if err := f.checkParams(compiled, target.Config.Tuning); err != nil {
			return err
		}
	}
	outcome, err := m.Run(entry, args, f.plan)
	if err != nil {
		return err
	}
	if err := f.writeMeasurements(m, outcome); err != nil || f.noPrint {
		return err
	}
	return printResults(outcome.Results, f.binary)
}

func readArguments(entry *imp.Signature, file *os.File) ([]values.Value, error) {
	var input []byte
	var err error
	info, statErr := file.Stat()
	switch {
	case statErr == nil && info.Mode().IsRegular():
		buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		_, err = buffer.ReadFrom(file)
		input = buffer.Bytes()
	case machine.NeedsInput(entry): // or else a terminal would wait for nothing
		input, err = io.ReadAll(file)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the arguments: %w", err)
	}
	return machine.ReadArguments(entry, values.NewReader(input))
}

func printResults(results []values.Value, binary bool) error {
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	for _, result := range machine.Printable(results) {
		if binary {
			values.WriteBinary(out, result)
		} else {
			values.WriteText(out, result)
			_ = out.WriteByte('\n') // Flush reports it
		}
	}
	if err := out.Flush(); err != nil {
		return fmt.Errorf("cannot print the results: %w", err)
	}
	return nil
}
