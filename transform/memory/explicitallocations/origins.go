package explicitallocations

import (
	"github.com/futhgo/futhgo/ir"
)

// origins maps each array that is an in-place update of another, through any
// number of steps, to the first of them. They all have one place.
type origins struct {
	first       map[ir.Name]ir.Name
	conventions map[string]*convention
}

func originsIn(code ir.Node, conventions map[string]*convention) *origins {
	o := &origins{first: map[ir.Name]ir.Name{}, conventions: conventions}
	o.add(code)
	return o
}

// add leaves out what is inside the kernels with a space, which passes no place out.
func (o *origins) add(code ir.Node) {
	var w ir.Walker
	w.OnParam = func(ir.Param) bool { return false }
	w.OnStm = func(stm *ir.Stm) bool {
		if !ir.IsKernel(stm.Exp) || ir.Is[*ir.OneThread](stm) {
			w.Exp(stm.Exp)
		}
		for i, source := range o.sources(stm.Exp) {
			if source != 0 {
				o.first[stm.Results[i].Name] = o.of(source)
			}
		}
		return false
	}
	w.Node(code)
}

func (o *origins) of(array ir.Name) ir.Name {
	if first, ok := o.first[array]; ok {
		return first
	}
	return array
}

// keeps reports whether a loop's body leaves state variable i where it is.
func (o *origins) keeps(state []ir.Param, body *ir.Body, i int) bool {
	return o.of(body.Results[i].Name) == state[i].Name
}

// sources returns the operand that each result of e takes the place of, or zero.
func (o *origins) sources(e ir.Exp) (sources []ir.Name) {
	switch e := e.(type) {
	case *ir.Identity:
		return []ir.Name{e.Value.Name}
	case *ir.If:
		sources = make([]ir.Name, len(e.Then.Results))
		for i, result := range e.Then.Results {
			if o.of(result.Name) == o.of(e.Else.Results[i].Name) {
				sources[i] = result.Name
			}
		}
	case *ir.OneThread:
		for _, result := range e.Body.Results {
			sources = append(sources, result.Name)
		}
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		sources = make([]ir.Name, len(state))
		for i := range state {
			if o.keeps(state, body, i) {
				sources[i] = init[i].Name
			}
		}
	case *ir.Call:
		if c := o.conventions[e.Fun]; c != nil {
			sources = make([]ir.Name, len(c.places))
			for i, place := range c.places {
				if 0 <= place && place < len(e.Args) {
					sources[i] = e.Args[place].Name
				}
			}
		}
	default:
		return ir.AliasingOf(e, nil).Consumed
	}
	return sources
}
