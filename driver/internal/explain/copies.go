package explain

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

const transposition = "transposition"

// copied returns the array that a statement copies, or the first of those, or else zero.
func (g *glossary) copied(stm *ir.Stm) ir.Name {
	if g.clock.Written(stm) == nil {
		return 0
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Manifest:
		return e.Array
	case *ir.Update:
		return e.Value.Name
	case *ir.Concat:
		return e.Arrays[0]
	}
	return 0
}

// copyKind returns "" for a statement that copies no array.
func (g *glossary) copyKind(stm *ir.Stm) string {
	switch from := g.copied(stm); {
	case from == 0:
		return ""
	case ir.Is[*ir.Concat](stm):
		return "concatenation"
	case ir.Is[*ir.Manifest](stm) && isTransposed(g.binders[from], stm.Results[0]):
		return transposition
	}
	return "copy"
}

// copiesIn finds the places at which the front end's output copies, as the source says.
func copiesIn(program *ir.Program) map[origin]bool {
	places := map[origin]bool{}
	for _, fun := range program.Funs {
		ir.Each(fun, func(stm *ir.Stm) {
			if ir.Is[*ir.Manifest](stm) {
				places[originOf(stm.Pos, 0)] = true
			}
		})
	}
	return places
}

func (g *glossary) bytesWritten(stm *ir.Stm) ir.Poly {
	return cost.Bytes(ir.Type{Elem: stm.Results[0].Type.Elem, Shape: g.clock.Written(stm)})
}

func (s *site) suspectCopy() {
	if s.copied(s.stm) == 0 {
		return
	}
	bytes := s.count(s.bytesWritten(s.stm))
	s.suspect(func() Finding {
		how := fmt.Sprintf("is copied, which moves %s.", sayBytes(bytes.sum))
		isRepeated := s.runs > 1 && s.loop != nil
		if isRepeated {
			how = fmt.Sprintf("is copied %s times by the loop at line %d, which moves %s.", sayCount(float64(s.runs)), s.loop.pos.User().Line, sayBytes(bytes.sum))
		}
		return s.copyFinding(s.stm, s.all.work, isRepeated, how)
	})
}

// suspectCopiesWithin looks in the loops of a kernel, for arrays that are too large for registers.
func (s *site) suspectCopiesWithin() {
	var copies []*ir.Stm
	var loop *ir.Stm
	var moved ir.Poly
	eachWithin(s.stm, nil, func(stm *ir.Stm, around []*ir.Stm) {
		at := slices.IndexFunc(around, isLoop)
		if at < 0 || s.copied(stm) == 0 || cost.FitsPrivate(s.binders[s.copied(stm)].Type) {
			return
		}
		bytes := s.bytesWritten(stm)
		for _, outer := range around {
			bytes = bytes.Mul(ir.Product(cost.TripsOf(outer.Exp)...))
		}
		if copies, moved = append(copies, stm), moved.Add(bytes); loop == nil {
			loop = around[at]
		}
	})
	if loop == nil {
		return
	}
	part, bytes := s.partOf(copies), s.count(moved)
	s.suspect(func() Finding {
		how := fmt.Sprintf("is copied in each trip of the loop at line %d, within the kernel %s, which moves up to %s.", loop.Pos.User().Line, s.name(), sayBytes(bytes.sum))
		return s.copyFinding(copies[0], s.claim(part()), true, how)
	})
}

func (s *site) copyFinding(stm *ir.Stm, cycles float64, isRepeated bool, how string) Finding {
	kind := s.copyKind(stm)
	title, cause := "a "+kind, s.spoken(s.binders[s.copied(stm)], "An array")+" "+how
	why := reasons(s.notesAt(stm.Pos, transform.Copies))
	if isRepeated {
		title += " in a loop"
	}
	var advice string
	switch {
	case kind == transposition:
		cause += " The copy has another layout, in which neighbouring threads use neighbouring addresses."
		advice = "Keep the array transposed from the start, so that the innermost `map` runs along its rows."
	case ir.Is[*ir.Concat](stm) && isRepeated:
		advice = "`++` copies both of its arrays. Make the result with `filter` or `scatter`, or make room for all of it once and fill that in with `with`."
	case ir.Is[*ir.Concat](stm):
		cause += why
		advice = "Use the parts as they are, or compute them just before they are joined and use them for nothing else."
	case ir.Is[*ir.Update](stm):
		cause += why
		advice = "Compute the value just before the update, and use it for nothing else; or write its elements with `scatter`."
	case s.copies[originOf(stm.Pos, 0)]:
		advice = "Update the array in place, with `with` or `scatter`. Read what you need of the old values first, so that no `copy` is needed."
	default:
		cause += why
		advice = "Yield a whole array that was made or updated here, and not a view or one of several; `copy` a view once, before any loop."
	}
	return s.finding(stm.Pos, cycles, title, cause, advice)
}
