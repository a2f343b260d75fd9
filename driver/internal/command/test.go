package command

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/tester"
)

type testFlags struct {
	compile                compileFlags
	target                 targetFlags
	options                tester.Options
	excluded               cli.StringSlice
	concurrency            int
	interpreted, noTuning  bool
	checkOnly, compileOnly bool
}

func testCommand() *cli.Command {
	f := testFlags{options: tester.Options{TuningExtension: "tuning"}}
	flags := append(f.target.withInterpreter(),
		switchFlag(&f.interpreted, "short for --backend interp", "i"),
		switchFlag(&f.checkOnly, "only type-check", "t"),
		switchFlag(&f.compileOnly, "only compile", "C"),
		textFlag(&f.options.Entry, "run only the cases of the entry point `NAME`", "entry-point", "e"),
		&cli.StringSliceFlag{Name: "exclude", Destination: &f.excluded, Usage: "skip programs and cases with this `TAG`"},
		&cli.IntFlag{Name: "concurrency", Destination: &f.concurrency, DefaultText: "all processors", Usage: "test `N` programs at once"},
		textFlag(&f.options.TuningExtension, "tune PROGRAM.fut by PROGRAM.fut.`EXTENSION`, if that exists", "tuning"),
		switchFlag(&f.noTuning, "read no tuning files", "no-tuning"),
		switchFlag(&f.options.AnyWording, "accept any compile error, and look for no warning, as for tests written for another compiler", "any-wording"))
	return &cli.Command{
		Name: "test", Usage: "run the test blocks of programs, or of all programs in folders", ArgsUsage: "PATH...",
		Flags: append(flags, f.compile.pipeline()...), Action: f.run,
	}
}

func (f *testFlags) validate() (machine.Target, error) {
	if f.interpreted {
		f.target.backend = machine.Interp
	}
	if f.concurrency < 0 {
		return machine.Target{}, misuse("--concurrency must not be negative")
	}
	if err := f.compile.validate(); err != nil {
		return machine.Target{}, err
	}
	f.options.Compile, f.options.Excluded = f.compile.options, f.excluded.Value()
	if f.noTuning {
		f.options.TuningExtension = ""
	}
	if f.checkOnly {
		f.options.Depth = tester.CheckOnly
	} else if f.compileOnly {
		f.options.Depth = tester.CompileOnly
	}
	return f.target.target()
}

func (f *testFlags) run(c *cli.Context) error {
	target, err := f.validate()
	if err != nil {
		return err
	}
	if !c.Args().Present() {
		return misuse("`futhgo test` takes files or folders")
	}
	paths, err := tester.Find(c.Args().Slice())
	if err != nil {
		return usageError{err}
	}
	if f.options.Depth == tester.RunCases {
		target.Notices = os.Stderr
		if target, err = machine.Resolve(target); err != nil {
			return err
		}
	}
	var passed, failed, skipped, cases, skippedCases int
	for path, result := range tester.All(paths, f.options, target, cmp.Or(f.concurrency, runtime.GOMAXPROCS(0))) {
		cases, skippedCases = cases+result.Passed, skippedCases+result.Skipped
		switch {
		case len(result.Failures) > 0:
			failed++
		case result.Excluded:
			skipped++
		default:
			passed++
		}
		for _, failure := range result.Failures {
			fmt.Printf("FAIL %s: %s\n", path, strings.ReplaceAll(failure, "\n", "\n    "))
		}
	}
	fmt.Printf("%s: %d passed, %d failed, %d skipped (cases: %d passed, %d skipped)\n", target.Backend, passed, failed, skipped, cases, skippedCases)
	if failed > 0 {
		return errReported
	}
	return nil
}
