package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// maxArenaSize is far beyond any shared memory, and keeps byte counts from overflowing.
const maxArenaSize = 1 << 20

// An estimate works out sizes from those that the user gave.
type estimate struct {
	*glossary
	collector   *collector
	defaultSize int64
	known       map[ir.Name]prim.Value
	// assumed holds the sizes that the values so far rest on.
	assumed map[string]int64
}

func (g *glossary) newEstimate(c *collector, defaultSize int64) *estimate {
	return &estimate{g, c, defaultSize, map[ir.Name]prim.Value{}, map[string]int64{}}
}

func (e *estimate) of(a ir.Atom) prim.Value {
	if !a.IsVar() {
		return a.Const
	}
	if _, done := e.known[a.Name]; !done {
		e.known[a.Name] = e.compute(a.Name)
	}
	return e.known[a.Name]
}

func (e *estimate) compute(variable ir.Name) prim.Value {
	name, t, device := e.name(variable), e.binders[variable].Type.Elem, e.collector.device
	assume := func(size int64) prim.Value {
		e.assumed[name] = size
		return prim.Convert(t, prim.IntValue(prim.I64, size))
	}
	if size, given := e.collector.sizes[name]; given {
		e.collector.used[name] = true
		return assume(min(size, maxArenaSize))
	}
	switch exp := e.exp(variable).(type) { // partial
	case *ir.Apply:
		var args []prim.Value
		for _, arg := range exp.Args {
			args = append(args, e.of(arg))
		}
		return prim.Eval(exp.Op, exp.Type, args...)
	case *ir.Convert:
		return prim.Convert(t, e.of(exp.Value))
	case *ir.Identity:
		return e.of(exp.Value)
	case *ir.Tunable:
		return e.of(exp.Default)
	case *ir.Limit:
		if name = "limit"; exp.Of == ir.Threads {
			return assume(device.MaxGroupSize)
		}
		return prim.IntValue(t, device.MaxSharedBytes)
	default:
		return assume(e.defaultSize)
	}
}

// gives continues a formula with its value: ": with n = 256 that is 1024". A formula
// without names has said it already.
func (e *estimate) gives(value int64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(e.assumed)) {
		parts = append(parts, fmt.Sprintf("%s = %d", name, e.assumed[name]))
	}
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprintf(": with %s that is %d", strings.Join(parts, ", "), value)
}
