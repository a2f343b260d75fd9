package host

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/source"
)

// Preference forces the choice between the versions of a nest of parallelism.
type Preference uint8

const (
	// ByThreshold lets the sizes and the thresholds decide.
	ByThreshold Preference = iota
	// PreferOuter gives a thread to each point of the outermost nest.
	PreferOuter
	// PreferIntra gives it a workgroup, where there is such a version.
	PreferIntra
	// PreferFlat uses all the parallelism.
	PreferFlat
)

func (p Preference) String() string { return [...]string{"", "outer", "intra", "flat"}[p] }

// Tuning sets a program's tunables. But for a size that the source declares, zero means the default.
type Tuning struct {
	// Params are by name, as tunables.Match reads them. Other names have no effect.
	Params map[string]int64
	// The defaults serve the tunables that Params leaves out. DefaultTileSize is the side of
	// a square of threads.
	DefaultThreshold, DefaultGroupSize, DefaultTileSize int64
	Prefer                                              Preference
}

// ParseParam reads "NAME=N".
func ParseParam(text string) (name string, value int64, err error) {
	name, digits, _ := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	number, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 63)
	if err != nil || name == "" {
		return "", 0, fmt.Errorf("expected NAME=N with a non-negative integer N, found %.80q", text)
	}
	return name, int64(number), nil
}

// tuningTitle and a version may make up a line of a tuning file. Version 1 needs none, and
// none is written, since the reference compiler's tools would stop at it.
const tuningTitle = "futhgo tuning "

// ParseTuningFile reads lines of "NAME=N". Of two for one name, the later counts.
func ParseTuningFile(saved string) (map[string]int64, error) {
	text, err := source.Text(saved)
	if err != nil {
		return nil, err
	}
	params := map[string]int64{}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line == tuningTitle+"1" {
			continue
		}
		if version, titled := strings.CutPrefix(line, tuningTitle); titled {
			return nil, fmt.Errorf("line %d: the file has format version %.20s, and this futhgo reads version 1; use a later futhgo", i+1, version)
		}
		name, value, err := ParseParam(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		params[name] = value
	}
	return params, nil
}

// The thresholds that every size passes, and that none does.
const (
	always = math.MinInt64
	never  = math.MaxInt64
)

func (c *Context) tunable(name string) imp.Tunable {
	i := slices.IndexFunc(c.program.Tunables, func(t imp.Tunable) bool { return t.Name == name })
	if i < 0 {
		panic("host code asks for the undeclared tunable " + name)
	}
	return c.program.Tunables[i]
}

// Threshold returns the least parallelism at which the version that it guards is taken.
func (c *Context) Threshold(name string) int64 {
	tuning, tunable := c.config.Tuning, c.tunable(name)
	if tunable.Kind == imp.StepsThreshold {
		// A loop in one workgroup would not run its nests as they are preferred.
		if tuning.Prefer == PreferOuter || tuning.Prefer == PreferFlat || tuning.Prefer == PreferIntra && tunable.HidesIntra {
			return never
		}
		if c.info.CPU != c.info.OtherStrategies {
			return cmp.Or(tuning.Params[name], imp.DefaultSteps/cpuLaunchFactor)
		}
		return cmp.Or(tuning.Params[name], imp.DefaultSteps)
	}
	outer := tunable.Kind == imp.OuterThreshold
	switch tuning.Prefer {
	case PreferOuter:
		if outer {
			return always
		}
	case PreferIntra:
		if !outer {
			return always
		}
		if c.hasIntraVersion(tunable) {
			return never
		}
	case PreferFlat:
		return never
	case ByThreshold:
	}
	standard := c.info.Capacity
	switch {
	case tunable.Needless:
		standard = never
	case !outer:
		standard = narrowestGroup
	case c.info.CPU != c.info.OtherStrategies:
		standard = max(c.info.Capacity/cpuOversupply, 1)
	}
	return cmp.Or(tuning.Params[name], tuning.DefaultThreshold, standard)
}

// cpuOversupply is how many times fewer than its capacity a CPU needs of points that each
// hold parallel work. That leaves a core 32, and a thread needs no barriers.
const cpuOversupply = 32

// cpuLaunchFactor is how many times larger a step may be on a CPU, where a launch wakes the other
// cores and a workgroup has the vector lanes of its own.
const cpuLaunchFactor = 4

// narrowestGroup is the least inner parallelism that is worth a workgroup.
const narrowestGroup = 32

// hasIntraVersion relies on the thresholds of one nest sharing its position.
func (c *Context) hasIntraVersion(outer imp.Tunable) bool {
	return slices.ContainsFunc(c.program.Tunables, func(t imp.Tunable) bool {
		return t.Kind == imp.IntraThreshold && t.Pos.Equal(outer.Pos)
	})
}

func (k compiler) setting(e *imp.Setting) expression {
	value, set := k.config.Tuning.Params[e.Name]
	switch k.tunable(e.Name).Kind {
	case imp.GroupSizeOf:
		value = min(cmp.Or(value, k.config.Tuning.DefaultGroupSize), k.info.MaxGroupSize)
		set = value > 0
	case imp.TileSize:
		if strings.HasSuffix(e.Name, ".tile_size") {
			value = cmp.Or(value, k.config.Tuning.DefaultTileSize)
		}
		set = value > 0
	default:
	}
	if set {
		return constant(uint64(value))
	}
	return k.expression(e.Default)
}
