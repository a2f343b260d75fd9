package command

import (
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir"
)

// compileFlags are those of every command that reads source.
type compileFlags struct {
	options                  pipeline.Options
	disabled, entries        cli.StringSlice
	verbose                  bool
	noWarnings, warningsFail bool
}

func (f *compileFlags) pipeline() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "j", Aliases: []string{"jobs"}, Destination: &f.options.Jobs, DefaultText: "all processors", Usage: "work on `N` things at once"},
		switchFlag(&f.options.Safe, "keep the checks that #[unsafe] removes", "safe"),
		switchFlag(&f.options.Verify, "check the IR after every pass, and each kernel that is built", "verify"),
		&cli.StringSliceFlag{Name: "disable", Destination: &f.disabled, Usage: "leave out an optional `PASS`"},
	}
}

func (f *compileFlags) all() []cli.Flag {
	return append(f.pipeline(),
		switchFlag(&f.noWarnings, "print no warnings", "w", "W", "no-warnings"),
		switchFlag(&f.warningsFail, "treat warnings as errors", "Werror"))
}

// ofCompiler are the further flags of `compile`, whose names other commands use otherwise.
func (f *compileFlags) ofCompiler() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "entry-point", Destination: &f.entries, Usage: "make the top-level function `NAME` an entry point"},
		switchFlag(&f.verbose, "name each pass as it ends", "verbose", "v"),
	}
}

func (f *compileFlags) validate() error {
	if f.options.Jobs < 0 {
		return misuse("-j must not be negative")
	}
	f.options.Disabled, f.options.Entries = f.disabled.Value(), f.entries.Value()
	if start := time.Now(); f.verbose {
		f.options.After = func(pass string, _ *ir.Program) {
			fmt.Fprintf(os.Stderr, "[%8.3fs] %s\n", time.Since(start).Seconds(), pass)
		}
	}
	if err := f.options.Validate(); err != nil {
		return misuse("--disable: %w", err)
	}
	return nil
}

// load runs the front end on the command's file, and prints the warnings.
func (f *compileFlags) load(c *cli.Context) (program *ir.Program, path string, err error) {
	if path, err = theFile(c); err != nil {
		return nil, "", err
	}
	if err := f.validate(); err != nil {
		return nil, "", err
	}
	program, warnings, err := pipeline.Load(path, f.options)
	return program, path, f.diagnose(warnings, err)
}

func (f *compileFlags) diagnose(warnings diag.List, err error) error {
	switch {
	case err != nil:
		return usageError{err}
	case f.warningsFail && pipeline.FailsWerror(warnings):
		return warnings
	case !f.noWarnings && len(warnings) > 0:
		fmt.Fprint(os.Stderr, warnings.Render(diagnosticStyle()))
	}
	return nil
}
