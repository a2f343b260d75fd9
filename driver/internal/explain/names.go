package explain

import (
	"cmp"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// sourceNames holds what the source calls the array that is made at a place. A pass
// that rebuilds a statement keeps its position, but not always its names.
type sourceNames map[origin]string

// An origin is the part of a position that inlining does not change.
type origin struct {
	innermost, user source.Location
	elem            prim.Type
}

func originOf(pos source.Pos, elem prim.Type) origin {
	for innermost := range pos.Chain() {
		return origin{innermost, pos.User(), elem}
	}
	return origin{}
}

// namesIn reads the front end's output. A place that makes arrays of several names gets none.
func namesIn(program *ir.Program) sourceNames {
	names := sourceNames{}
	walker := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		for _, result := range stm.Results {
			if key := originOf(stm.Pos, result.Type.Elem); result.Type.IsArray() && stm.Pos.Known() {
				if earlier, seen := names[key]; seen && earlier != result.Hint {
					result.Hint = ""
				}
				names[key] = result.Hint
			}
		}
		return true
	}}
	walker.FunList(program.Funs)
	return names
}

func (names sourceNames) of(hint string, pos source.Pos, elem prim.Type) string {
	return cmp.Or(hint, names[originOf(pos, elem)])
}

// isFresh reports whether an expression makes arrays, and does not just pass them on.
func isFresh(e ir.Exp) bool {
	switch e.(type) { // partial
	case *ir.SegMap, *ir.SegScan, *ir.SegReduce, *ir.Concat, *ir.Iota, *ir.Replicate, *ir.ArrayLit, *ir.ArrayConst, *ir.Scratch, *ir.Manifest:
		return true
	default:
		return false
	}
}

// noteArray lets an unnamed array go by the name of what updates it in place, as the
// zeros do in "let counts = hist ...".
func (g *glossary) noteArray(array ir.Param, stm *ir.Stm) {
	tenants := g.tenants[array.Home.Block]
	if isFresh(stm.Exp) {
		g.tenants[array.Home.Block] = append(tenants, array.Name)
	} else if len(tenants) > 0 && !effects.IsView(stm) {
		if made := g.binders[tenants[len(tenants)-1]]; made.Hint == "" && made.Home.Same(array.Home) {
			made.Hint = array.Hint
			g.binders[made.Name] = made
		}
	}
}

// spoken names an array for a message, or else the one of which it is a view.
func (g *glossary) spoken(array ir.Param, otherwise string) string {
	if stm := g.definitions[array.Name]; array.Hint == "" && stm != nil && effects.IsView(stm) {
		for _, name := range ir.Free(stm.Exp) {
			if whole := g.binders[name]; whole.Type.IsArray() {
				return g.spoken(whole, otherwise)
			}
		}
	}
	return array.Spoken(otherwise)
}
