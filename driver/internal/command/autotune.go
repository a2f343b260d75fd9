package command

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/autotune"
	"github.com/futhgo/futhgo/driver/internal/bench"
	"github.com/futhgo/futhgo/driver/internal/tester"
)

type autotuneFlags struct {
	timingFlags
	extension string
	verbose   bool
}

func autotuneCommand() *cli.Command {
	f := autotuneFlags{extension: "tuning"}
	flags := append(f.flags(60, "device", "platform", "param", "build-option", "no-cache"),
		textFlag(&f.extension, "write to FILE.`EXTENSION`", "tuning"),
		switchFlag(&f.verbose, "print every trial", "verbose", "v"))
	return &cli.Command{
		Name: "autotune", Usage: "find the best thresholds, group sizes and tile sizes for a program's test blocks", ArgsUsage: "FILE",
		Flags: flags, Action: f.run,
	}
}

func (f *autotuneFlags) run(c *cli.Context) error {
	path, err := theFile(c)
	if err != nil {
		return err
	}
	if err := checkBackend(f.target.backend); err != nil {
		return err
	}
	if f.extension == "" {
		return misuse("--tuning needs an extension")
	}
	target, err := f.resolve(c)
	if err != nil {
		return err
	}
	program, datasets, err := f.open(path, target)
	if err != nil {
		return err
	}
	if len(datasets) == 0 {
		return misuse("%s has no dataset to tune on; give it a test block with an input", path)
	}
	file := tester.WithExtension(path, f.extension)
	if err := cmp.Or(f.protectInputs([]string{path}), checkOutput("--tuning", file)); err != nil {
		return err
	}
	options := autotune.Options{Runs: f.runs, Timeout: seconds(f.timeout), Warnings: os.Stderr, Log: io.Discard}
	if f.verbose {
		options.Log = os.Stderr
	}
	best, before, after, err := autotune.Program(program, datasets, target, options)
	if err != nil {
		return err
	}
	if err := writeFile(file, []byte(best.File())); err != nil {
		return fmt.Errorf("%w\nIt would have held:\n%s", err, strings.TrimSpace(best.File()))
	}
	var text strings.Builder
	for i, dataset := range datasets {
		fmt.Fprintf(&text, "%s, %s: %dμs before, %dμs after\n",
			bench.Title(path, dataset.Entry), dataset.Name, before[i].Time.Microseconds(), after[i].Time.Microseconds())
	}
	if len(best) == 0 {
		fmt.Fprintf(&text, "Wrote %s, which is empty: nothing beat the defaults.\n", file)
	} else {
		fmt.Fprintf(&text, "Wrote %s:\n%s", file, best.File())
	}
	_, err = os.Stdout.WriteString(text.String())
	return err
}
