package alias

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
)

// Origins maps each array that is an in-place update of another, through any
// number of steps, to the first of them. They all have one place.
type Origins struct {
	first    map[ir.Name]ir.Name
	takenFor func(*ir.Call) []ir.Name
	shapes   map[ir.Name][]ir.Atom
	// onlyRow has, for each view of an array as the one row of another, that array.
	onlyRow map[ir.Name]ir.Name
	// ThroughReshapes lets an array take the place of one with another shape. It is then either
	// in that place, element for element, or in a copy.
	ThroughReshapes bool
}

// NewOrigins asks takenFor which argument each result of a call takes the place of, if any.
func NewOrigins(takenFor func(*ir.Call) []ir.Name) *Origins {
	return &Origins{first: map[ir.Name]ir.Name{}, takenFor: takenFor, shapes: map[ir.Name][]ir.Atom{}, onlyRow: map[ir.Name]ir.Name{}}
}

// OriginsIn returns those of some code, in which no call's result takes the place of an argument.
func OriginsIn(code ir.Node, throughReshapes bool) *Origins {
	o := NewOrigins(func(*ir.Call) []ir.Name { return nil })
	o.ThroughReshapes = throughReshapes
	o.Add(code)
	return o
}

// Add leaves out what is inside the kernels with a space, which passes no place out.
func (o *Origins) Add(code ir.Node) {
	var w ir.Walker
	w.OnParam = func(p ir.Param) bool {
		if p.Type.IsArray() {
			o.shapes[p.Name] = p.Type.Shape
		}
		return false
	}
	w.OnStm = func(stm *ir.Stm) bool {
		if !ir.IsKernel(stm.Exp) || ir.ArmsOf(stm.Exp) != nil {
			w.Exp(stm.Exp)
		}
		w.ParamList(stm.Results)
		for i, source := range o.sources(stm) {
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

// sources returns the operand that each result of a statement takes the place of, or zero.
func (o *Origins) sources(stm *ir.Stm) (sources []ir.Name) {
	switch e := stm.Exp.(type) { // partial
	case *ir.Identity:
		return []ir.Name{e.Value.Name}
	case *ir.Reshape:
		from, to := o.shapes[e.Array], stm.Results[0].Type.Shape
		if o.ThroughReshapes || renamesOneSize(from, to) {
			return []ir.Name{e.Array}
		}
		if len(to) > 1 && to[0].Is(1) && slices.Equal(from, to[1:]) {
			o.onlyRow[stm.Results[0].Name] = e.Array
		}
	case *ir.Index:
		if len(e.Slice) == 1 && e.Slice[0] == ir.At(ir.Int(0)) {
			return []ir.Name{o.onlyRow[o.Of(e.Array)]}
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

// renamesOneSize reports whether two shapes of one array differ in one name at most, and so have the same layouts.
func renamesOneSize(from, to []ir.Atom) bool {
	leading, trailing := lmad.Regrouped(from, to)
	return len(from) == len(to) && len(from)-leading-trailing <= 1
}
