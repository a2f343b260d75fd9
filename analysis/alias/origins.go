package alias

import (
	"cmp"

	"github.com/futhgo/futhgo/ir"
)

// Origins maps each array that is an in-place update of another, through any
// number of steps, to the first of them. They all have one place.
type Origins struct {
	first    map[ir.Name]ir.Name
	takenFor func(*ir.Call) []ir.Name
	// ThroughReshapes lets an array take the place of one with another shape. It is then either
	// in that place, element for element, or in a copy.
	ThroughReshapes bool
}

// NewOrigins asks takenFor which argument each result of a call takes the place of, if any.
func NewOrigins(takenFor func(*ir.Call) []ir.Name) *Origins {
	return &Origins{first: map[ir.Name]ir.Name{}, takenFor: takenFor}
}

// Add leaves out what is inside the kernels with a space, which passes no place out.
func (o *Origins) Add(code ir.Node) {
	var w ir.Walker
	w.OnParam = func(ir.Param) bool { return false }
	w.OnStm = func(stm *ir.Stm) bool {
		if !ir.IsKernel(stm.Exp) || ir.ArmsOf(stm.Exp) != nil {
			w.Exp(stm.Exp)
		}
		for i, source := range o.sources(stm.Exp) {
			if source != 0 {
				o.first[stm.Results[i].Name] = o.Of(source)
			}
		}
		return false
	}
	w.Node(code)
}

// Of returns the first array in the place of this one, which may be itself.
func (o *Origins) Of(array ir.Name) ir.Name { return cmp.Or(o.first[array], array) }

// Keeps reports whether a loop's body leaves state variable i where it is.
func (o *Origins) Keeps(state []ir.Param, body *ir.Body, i int) bool {
	return o.Of(body.Results[i].Name) == state[i].Name
}

// sources returns the operand that each result of e takes the place of, or zero.
func (o *Origins) sources(e ir.Exp) (sources []ir.Name) {
	switch e := e.(type) { // partial
	case *ir.Identity:
		return []ir.Name{e.Value.Name}
	case *ir.Reshape:
		if o.ThroughReshapes {
			return []ir.Name{e.Array}
		}
	case *ir.If:
		sources = make([]ir.Name, len(e.Then.Results))
		for i, result := range e.Then.Results {
			if o.Of(result.Name) == o.Of(e.Else.Results[i].Name) {
				sources[i] = result.Name
			}
		}
	case *ir.OneThread, *ir.OneGroup:
		return ir.NamesOf(ir.ParallelOf(e).Body.Results)
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		sources = make([]ir.Name, len(state))
		for i := range state {
			if o.Keeps(state, body, i) {
				sources[i] = init[i].Name
			}
		}
	case *ir.Call:
		return o.takenFor(e)
	default:
		return ir.AliasingOf(e, nil).Consumed
	}
	return sources
}
