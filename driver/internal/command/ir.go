package command

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
)

type irFlags struct {
	compileFlags
	after     string
	passes    cli.StringSlice
	positions bool
}

func irCommand() *cli.Command {
	f := irFlags{after: pipeline.Frontend}
	steps := strings.Join(append(pipeline.Steps(), pipeline.Lower), ", ")
	return &cli.Command{
		Name: "ir", Usage: "print the IR of a program, which may itself be a .ir file", ArgsUsage: "FILE",
		Flags: append(f.all(),
			textFlag(&f.after, "run the pipeline up to `PASS`: "+steps, "after"),
			&cli.StringSliceFlag{Name: "passes", Destination: &f.passes, Usage: "then run the passes `A,B`"},
			switchFlag(&f.positions, "print source positions too", "positions")),
		Action: func(c *cli.Context) error {
			program, _, err := f.load(c)
			if err != nil {
				return err
			}
			text, err := f.textOf(program)
			if err == nil {
				_, err = fmt.Println(text)
			}
			return err
		},
	}
}

func (f *irFlags) textOf(program *ir.Program) (string, error) {
	if f.after == pipeline.Lower {
		if len(f.passes.Value()) > 0 {
			return "", misuse("--passes: no pass follows %s", pipeline.Lower)
		}
		compiled, err := pipeline.Compile(program, f.options)
		if err != nil {
			return "", err
		}
		return imp.Print(compiled), nil
	}
	if err := pipeline.CheckStep(f.after); err != nil {
		return "", misuse("--after: %w, %s", err, pipeline.Lower)
	}
	program, err := pipeline.Until(f.after, program, f.options)
	if err != nil {
		return "", err
	}
	passes, err := pipeline.Select(f.passes.Value(), program.Stage)
	if err != nil {
		return "", misuse("--passes: %w", err)
	}
	if program, err = pipeline.Apply(passes, program, f.options); err != nil {
		return "", err
	}
	if f.positions {
		return ir.PrintWithPositions(program), nil
	}
	return ir.Print(program), nil
}
