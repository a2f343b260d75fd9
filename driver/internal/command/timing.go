package command

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/tester"
)

// timingFlags are those of the commands that time test blocks.
type timingFlags struct {
	blockFlags
	runs    int
	timeout float64
}

// flags includes the target's flags of the given names, or else all of them.
func (f *timingFlags) flags(timeout float64, ofTarget ...string) []cli.Flag {
	f.target.backend = machine.Auto
	return slices.Concat(
		[]cli.Flag{textFlag(&f.target.backend, "run on `BACKEND`: auto, vulkan, opencl or go", "backend")},
		slices.DeleteFunc(f.target.all(), func(flag cli.Flag) bool { return len(ofTarget) > 0 && !slices.Contains(ofTarget, flag.Names()[0]) }),
		f.compiling(),
		[]cli.Flag{
			&cli.IntFlag{Name: "runs", Aliases: []string{"r"}, Destination: &f.runs, Value: 10, Usage: "time at least `N` runs of a dataset"},
			&cli.Float64Flag{Name: "timeout", Destination: &f.timeout, Value: timeout, Usage: "start no run of a dataset after `SECONDS`, if that is positive"},
			textFlag(&f.options.Entry, "take only the datasets of the entry point `NAME`", "entry-point", "e"),
			&cli.StringSliceFlag{Name: "exclude-case", Destination: &f.excluded, Usage: "skip datasets with this `TAG`"},
			textFlag(&f.options.SpecFile, "read the test blocks from `FILE`, where they have no comment marks", "spec-file"),
			// The reference compiler's tools take this, since compiling is slow there.
			&cli.BoolFlag{Name: "skip-compilation", Hidden: true},
		})
}

// resolve checks the flags, and settles the backend, on which the tags of datasets depend.
func (f *timingFlags) resolve(c *cli.Context) (machine.Target, error) {
	if f.runs < 1 {
		return machine.Target{}, misuse("--runs must be at least 1")
	}
	target, err := f.validate(c)
	if err != nil || target.Backend != machine.Auto {
		return target, err
	}
	target.Notices = os.Stderr
	return machine.Resolve(target)
}

func (f *timingFlags) open(path string, target machine.Target) (*tester.Program, []*tester.Dataset, error) {
	program, datasets, err := tester.OpenDatasets(path, f.options, target.Backend)
	if err != nil {
		return nil, nil, usageError{fmt.Errorf("%s: %w", path, err)}
	}
	return program, datasets, nil
}

// seconds saturates at some thirty years.
func seconds(count float64) time.Duration {
	return time.Duration(max(min(count, 1e9), 0) * float64(time.Second))
}
