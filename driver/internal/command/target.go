package command

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/tunables"
)

// targetFlags say where and how a program runs.
type targetFlags struct {
	backend, device, after, prefer string
	tuning                         host.Tuning
	options                        devices.Options
	groups                         int64
	params                         cli.StringSlice
	buildOptions                   textList
	// named are the parameters that --param sets.
	named []string
}

func (f *targetFlags) all() []cli.Flag {
	return []cli.Flag{
		textFlag(&f.device, "use the `DEVICE` whose name contains this text, or \"#N\"", "device", "d"),
		textFlag(&f.options.Platform, "use only the `PLATFORM` (driver) whose name contains this text, or \"#N\"", "platform", "p"),
		textFlag(&f.prefer, "take this `VERSION` of nested parallelism wherever it exists: outer, intra or flat", "prefer"),
		&cli.StringSliceFlag{Name: "param", Destination: &f.params, Usage: "set a tuning parameter: `NAME=N`"},
		&cli.Int64Flag{Name: "default-threshold", Destination: &f.tuning.DefaultThreshold, DefaultText: "by device",
			Usage: "take an outer version from `N` parallel iterations"},
		&cli.Int64Flag{Name: "default-thread-block-size", Aliases: []string{"default-group-size"}, Destination: &f.tuning.DefaultGroupSize,
			DefaultText: "by device", Usage: "give a workgroup `N` threads"},
		&cli.Int64Flag{Name: "default-tile-size", Destination: &f.tuning.DefaultTileSize, DefaultText: "by kernel", Usage: "give a tile `N` by N threads"},
		&cli.Int64Flag{Name: "default-num-thread-blocks", Aliases: []string{"default-num-groups"}, Destination: &f.groups,
			DefaultText: "by device", Usage: "take `N` workgroups to fill the device"},
		&cli.GenericFlag{Name: "build-option", Value: &f.buildOptions, Usage: "give OpenCL's compiler an `OPTION`"},
		switchFlag(&f.options.NoCache, "neither read nor write a kernel cache", "no-cache"),
		// The reference compiler's OpenCL programs take this too, and do nothing with it.
		&cli.IntFlag{Name: "unified-memory", Hidden: true},
	}
}

// withInterpreter adds the flags of the commands that have the source at hand.
func (f *targetFlags) withInterpreter() []cli.Flag {
	f.backend = machine.Auto
	return append([]cli.Flag{
		textFlag(&f.backend, "run on `BACKEND`: auto, vulkan, opencl, go or interp", "backend"),
		textFlag(&f.after, "interpret the IR as it stands after `PASS`", "after"),
	}, f.all()...)
}

func checkBackend(name string, others ...string) error {
	known := []string{machine.Auto}
	for _, api := range devices.APIs(devices.Auto) {
		known = append(known, api.Name())
	}
	if known = append(known, others...); !slices.Contains(known, name) {
		return misuse("--backend must be one of %s, not %q", strings.Join(known, ", "), name)
	}
	return nil
}

func (f *targetFlags) target() (machine.Target, error) {
	target := machine.Target{Backend: f.backend, Device: f.device, After: f.after, Config: host.Config{Tuning: f.tuning}}
	if err := checkBackend(f.backend, machine.Interp); err != nil {
		return target, err
	}
	if f.after != "" && f.backend != machine.Interp {
		return target, misuse("--after needs --backend interp")
	}
	if err := pipeline.CheckStep(cmp.Or(f.after, pipeline.Frontend)); err != nil {
		return target, misuse("--after: %w", err)
	}
	if min(f.tuning.DefaultThreshold, f.tuning.DefaultGroupSize, f.tuning.DefaultTileSize) < 0 {
		return target, misuse("a default threshold, thread block size or tile size must not be negative")
	}
	if f.groups < 0 || f.groups > math.MaxInt32 {
		return target, misuse("--default-num-thread-blocks must be from 0 to %d", math.MaxInt32)
	}
	target.Options = f.options
	target.Options.BuildOptions = f.buildOptions
	target.Options.Capacity = devices.CapacityOf(f.groups, f.tuning.DefaultGroupSize)
	tuning := &target.Config.Tuning
	for tuning.Prefer.String() != f.prefer {
		if tuning.Prefer++; tuning.Prefer > host.PreferFlat {
			return target, misuse("--prefer must be outer, intra or flat, not %q", f.prefer)
		}
	}
	tuning.Params = map[string]int64{}
	for _, param := range f.params.Value() {
		name, value, err := host.ParseParam(param)
		if err != nil {
			return target, misuse("--param: %w", err)
		}
		tuning.Params[name] = value
		f.named = append(f.named, name)
	}
	return target, nil
}

// checkParams refuses a --param that no release could have known. Other settings may have been
// made for another compiler or an older program, so their unknown names only get a warning.
func (f *targetFlags) checkParams(program *imp.Program, tuning host.Tuning) error {
	_, unknown := tunables.Match(program, tuning.Params)
	for _, name := range unknown {
		if slices.Contains(f.named, name) && !tunables.IsMadeUp(name) {
			return misuse("--param: the program has no parameter %q; --print-params lists them", name)
		}
	}
	for _, name := range unknown {
		warn(tunables.Ignored(name))
	}
	return nil
}

func printParams(program *imp.Program) error {
	var text strings.Builder
	for _, tunable := range program.Tunables {
		fmt.Fprintf(&text, "%s (%s)\n", tunable.Name, tunable.Class())
	}
	_, err := os.Stdout.WriteString(text.String())
	return err
}
