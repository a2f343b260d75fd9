package command

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/explain"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/wholefile"
)

type explainFlags struct {
	compileFlags
	page  string
	sizes cli.StringSlice
}

func explainCommand() *cli.Command {
	var f explainFlags
	return &cli.Command{
		Name: "explain", Usage: "show the versions, kernels and memory that each line became, and why", ArgsUsage: "FILE",
		Flags: append([]cli.Flag{
			textFlag(&f.page, "write one page to `OUT` instead, with drawings of shared memory", "html"),
			&cli.StringSliceFlag{Name: "size", Destination: &f.sizes,
				Usage: "count bytes at this size: `NAME=N` (default: 256, or less if that does not fit)"},
		}, f.all()...),
		Action: f.explain,
	}
}

func (f *explainFlags) explain(c *cli.Context) error {
	options := explain.Options{Sizes: map[string]int64{}, Device: devices.APIs(devices.Auto)[0].Generic()}
	for _, size := range f.sizes.Value() {
		name, value, err := host.ParseParam(size)
		if err != nil {
			return misuse("--size: %w", err)
		}
		if options.Sizes[name] = value; value > explain.MaxSize {
			return misuse("--size: %s is over the limit of %d, far beyond any shared memory", name, explain.MaxSize)
		}
	}
	program, path, err := f.load(c)
	if err != nil {
		return err
	}
	if err := checkOutput("--html", f.page); err != nil {
		return err
	}
	options.Compile = f.options
	explanation, err := explain.Program(path, program, options)
	if err != nil {
		return err
	}
	for _, name := range explanation.Unused {
		warn(fmt.Sprintf("--size: no figure depends on a size called %q", name))
	}
	if f.page == "" {
		_, err := os.Stdout.WriteString(explanation.Text())
		return err
	}
	return wholefile.Write(wholefile.File{Path: f.page, Mode: 0o666, Fill: explanation.WriteHTML})
}
