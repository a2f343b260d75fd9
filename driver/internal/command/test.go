package command

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/tester"
)

type testFlags struct {
	blockFlags
	concurrency                          int
	interpreted, noTuning                bool
	checkOnly, frontendOnly, compileOnly bool
	noTerminal                           bool
}

func testCommand() *cli.Command {
	var f testFlags
	f.options.TuningExtension = "tuning"
	flags := append(f.target.withInterpreter(),
		switchFlag(&f.interpreted, "short for --backend interp", "i"),
		switchFlag(&f.checkOnly, "only type-check", "t"),
		switchFlag(new(bool), "run compiled code, which is the default", "c"),
		switchFlag(&f.frontendOnly, "only run the front end", "I"),
		switchFlag(&f.compileOnly, "only compile", "C"),
		textFlag(&f.options.Entry, "run only the cases of the entry point `NAME`", "entry-point", "e"),
		&cli.StringSliceFlag{Name: "exclude", Destination: &f.excluded, Usage: "skip programs and cases with this `TAG`"},
		&cli.IntFlag{Name: "concurrency", Destination: &f.concurrency, DefaultText: "all processors", Usage: "test `N` programs at once"},
		textFlag(&f.options.TuningExtension, "tune PROGRAM.fut by PROGRAM.fut.`EXTENSION`, if that exists", "tuning"),
		cacheExtensionFlag(&f.options),
		&cli.Uint64Flag{Name: "seed", Destination: &f.options.Seed, DefaultText: "random", Usage: "draw the candidates of properties from seed `N`"},
		switchFlag(&f.noTerminal, "tell of progress once a minute, without a bar", "no-terminal"),
		&cli.BoolFlag{Name: "s", Hidden: true},
		switchFlag(&f.noTuning, "read no tuning files", "no-tuning"),
		switchFlag(&f.options.AnyWording, "accept any compile error, and look for no warning, as for tests written for another compiler", "any-wording"))
	return &cli.Command{
		Name: "test", Usage: "run the test blocks of programs, or of all programs in folders", ArgsUsage: "PATH...",
		Flags: append(flags, f.compiling()...), Action: f.run,
	}
}

func cacheExtensionFlag(options *tester.Options) cli.Flag {
	return textFlag(&options.CacheExtension, "keep the kernels of PROGRAM.fut in PROGRAM.fut.`EXTENSION`", "cache-extension")
}

func (f *testFlags) validate(c *cli.Context) (machine.Target, error) {
	if c.IsSet("s") {
		return machine.Target{}, misuse("-s is not supported, since `structure` describes the reference compiler's IR")
	}
	if f.interpreted {
		f.target.backend = machine.Interp
	}
	if f.concurrency < 0 {
		return machine.Target{}, misuse("--concurrency must not be negative")
	}
	if f.noTuning {
		f.options.TuningExtension = ""
	}
	if f.checkOnly {
		f.options.Depth = tester.CheckOnly
	} else if f.frontendOnly {
		f.options.Depth = tester.FrontendOnly
	} else if f.compileOnly {
		f.options.Depth = tester.CompileOnly
	}
	return f.blockFlags.validate(c)
}

func (f *testFlags) run(c *cli.Context) error {
	target, err := f.validate(c)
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
	if f.options.CacheExtension+target.Options.CacheFile != "" { // nothing else is written
		if err := f.protectInputs(paths); err != nil {
			return err
		}
	}
	if f.options.Depth == tester.RunCases {
		target.Notices = os.Stderr
		if target, err = machine.Resolve(target); err != nil {
			return err
		}
	}
	if !c.IsSet("seed") {
		f.options.Seed = uint64(rand.Uint32())
	}
	bar := newProgressBar(os.Stderr, "testing")
	if f.noTerminal {
		bar = &progressBar{}
	}
	bar.show(0, fmt.Sprintf("0 of %d", len(paths)))
	told := time.Now()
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
		if len(result.Failures)+len(result.Warnings) > 0 {
			bar.clear()
		}
		warn(result.Warnings...)
		for _, failure := range result.Failures {
			stdout.printf("FAIL %s: %s\n", path, strings.ReplaceAll(failure, "\n", "\n    "))
		}
		done := passed + failed + skipped
		status := fmt.Sprintf("%d of %d, %d failed", done, len(paths), failed)
		if bar.show(float64(done)/float64(len(paths)), status); bar.terminal == nil && time.Since(told) > time.Minute {
			fmt.Fprintln(os.Stderr, "futhgo: tested", status)
			told = time.Now()
		}
	}
	bar.clear()
	stdout.printf("%s: %d passed, %d failed, %d skipped (cases: %d passed, %d skipped)\n", target.Backend, passed, failed, skipped, cases, skippedCases)
	if failed > 0 {
		return reported(exitFailed)
	}
	return nil
}
