package command

import (
	"cmp"
	"flag"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/tester"
	"github.com/futhgo/futhgo/host/wholefile"
)

// blockFlags are those of the commands that run test blocks. The reference compiler's hand flags
// on to a compiler and an executable, where a name may mean something else: --entry-point
// selects cases, but --pass-compiler-option=--entry-point makes an entry point.
type blockFlags struct {
	compile                 compileFlags
	target                  processFlags
	options                 tester.Options
	excluded                cli.StringSlice
	forCompiler, forProgram textList
}

func (f *blockFlags) compiling() []cli.Flag {
	return append(f.compile.all(),
		&cli.GenericFlag{Name: "pass-compiler-option", Value: &f.forCompiler, Usage: "compile with this `FLAG` of compile"},
		&cli.GenericFlag{Name: "pass-option", Value: &f.forProgram, Usage: "run with this `FLAG` of a server"},
		&cli.StringFlag{Name: "futhark", Hidden: true})
}

// validate returns the target, and completes the options.
func (f *blockFlags) validate(c *cli.Context) (target machine.Target, err error) {
	if c.IsSet("futhark") {
		return target, misuse("--futhark is not supported, since programs are compiled and run in this process")
	}
	if err := pass(c, f.forCompiler, new(compileFlags).all(), f.compile.ofCompiler()); err != nil {
		return target, misuse("--pass-compiler-option: %w", err)
	}
	if err := pass(c, f.forProgram, new(targetFlags).all(), f.target.running()); err != nil {
		return target, misuse("--pass-option: %w", err)
	}
	if err := f.compile.validate(); err != nil {
		return target, err
	}
	f.options.Compile, f.options.Excluded, f.options.WarningsFail = f.compile.options, f.excluded.Value(), f.compile.warningsFail
	return f.target.configured()
}

// protectInputs keeps every output, and the kernel caches, from replacing what the programs read.
func (f *blockFlags) protectInputs(paths []string) error {
	return cmp.Or(
		blame("--cache-extension", tester.ProtectInputs(paths, f.options)),
		blame("--cache-file", wholefile.ProtectCache(f.target.options.CacheFile)))
}

// pass sets the flags in args. It sets the shared ones in the command, if that has them too.
func pass(c *cli.Context, args []string, shared, own []cli.Flag) error {
	shared = slices.DeleteFunc(shared, func(f cli.Flag) bool { return flagNamed(c.Command.Flags, f.Names()[0]) == nil })
	settings, others, err := scan(slices.Concat(shared, own), args)
	if err != nil {
		return err
	} else if len(others) > 0 {
		return fmt.Errorf("%q is not a flag", others[0])
	}
	var ownSet flag.FlagSet
	for _, f := range own {
		if err := f.Apply(&ownSet); err != nil {
			return err
		}
	}
	for _, s := range settings {
		set := c.Set
		if slices.Contains(own, s.flag) {
			set = ownSet.Set
		}
		if err := set(s.name(), s.value); err != nil {
			return fmt.Errorf("invalid value %q for %s: %w", s.value, spellings(s.flag)[0], err)
		}
	}
	return nil
}
