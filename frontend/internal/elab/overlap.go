package elab

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/source"
)

// The language's rules of consumption go by types, and let through some programs in which an
// update in place would show:
//
//	let put = scatter (copy xs) [0] in (put [1], put [2])    -- a function that consumes twice
//	(id xs, xs with [0] = 1)                                 -- an operand that waits
//	m.update m.empty                                         -- a constant of abstract type
//
// The IR's rule is exact once functions and modules are gone. Where that is broken, and
// only there, the update gets a copy.

// separate makes the program keep the IR's rule of consumption. It also marks the results of
// an instance that are fresh, since a call evaluated in place would have shown that too.
func (p *program) separate() {
	guessed := map[*ir.Fun][]bool{}
	recursive := false
	for _, target := range p.instances {
		for i, result := range target.fun.Results {
			guessed[target.fun] = append(guessed[target.fun], !result.Unique)
			target.fun.Results[i].Unique = result.Type.IsArray()
		}
		recursive = recursive || target.recursive
	}
	finder, funs := check.NewOverlapFinder(p.out), p.out.FunsByName()
	// Callees come first, so only recursion needs more than one round.
	for again := true; again; {
		again = false
		for _, fun := range p.out.Funs {
			for overlaps := finder.In(fun); len(overlaps) > 0; overlaps = finder.In(fun) {
				overlaps = slices.DeleteFunc(overlaps, func(o check.Overlap) bool {
					wrongGuess := o.Body == fun.Body && guessed[fun] != nil && guessed[fun][o.Result]
					if wrongGuess {
						fun.Results[o.Result].Unique, again = false, recursive
					}
					return wrongGuess
				})
				if len(overlaps) == 0 {
					break
				}
				copyAt(fun, overlaps, funs)
			}
		}
	}
}

// copyAt gives each of these places a copy of its array.
func copyAt(fun *ir.Fun, overlaps []check.Overlap, funs map[string]*ir.Fun) {
	consumers, yielders := map[*ir.Stm][]check.Overlap{}, map[*ir.Body][]check.Overlap{}
	for _, o := range overlaps {
		if o.Stm != nil {
			consumers[o.Stm] = append(consumers[o.Stm], o)
		} else {
			yielders[o.Body] = append(yielders[o.Body], o)
		}
	}
	walker := ir.Walker{OnBody: func(body *ir.Body) bool {
		var stms []*ir.Stm
		// replace copies an array to stand in a slot, unless it has done so already.
		replace := func(slot *ir.Name, array *ir.Param, at source.Pos) {
			if *slot == array.Name {
				fun.Names++
				*slot = ir.Name(fun.Names)
				result := ir.Param{Name: *slot, Type: array.Type, Hint: array.Hint}
				stms = append(stms, &ir.Stm{Exp: &ir.Manifest{Array: array.Name}, Results: []ir.Param{result}, Pos: at})
			}
		}
		for _, stm := range body.Stms {
			for _, o := range consumers[stm] {
				for _, slot := range consumedSlots(stm.Exp, funs) {
					replace(slot, o.Array, stm.Pos)
				}
			}
			stms = append(stms, stm)
		}
		for _, o := range yielders[body] {
			replace(&body.Results[o.Result].Name, o.Array, fun.Pos)
		}
		body.Stms = stms
		return true
	}}
	walker.Body(fun.Body)
}

// consumedSlots lists the operands that an expression from this package may consume.
func consumedSlots(e ir.Exp, funs map[string]*ir.Fun) (slots []*ir.Name) {
	switch e := e.(type) { // partial
	case *ir.Update:
		slots = append(slots, &e.Array)
	case *ir.FlatUpdate:
		slots = append(slots, &e.Array)
	case *ir.OpenAcc:
		slots = append(slots, &e.Array)
	case *ir.Scatter:
		for i := range e.Targets[0].Dests {
			slots = append(slots, &e.Targets[0].Dests[i])
		}
	case *ir.For, *ir.While:
		init, _, _ := ir.LoopOf(e)
		for i := range init {
			slots = append(slots, &init[i].Name)
		}
	case *ir.Call:
		for i, param := range funs[e.Fun].Params {
			if param.Unique {
				slots = append(slots, &e.Args[i].Name)
			}
		}
	default:
		panic("elab: an array overlaps where it cannot be copied")
	}
	return slots
}
