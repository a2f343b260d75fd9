package explain

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// A fate is what the host does with an array that a map has made.
type fate struct {
	// names are those of the array and its views, and readers the kernels that use one.
	names   map[ir.Name]bool
	readers []*ir.Stm
	// barrier is an `opaque` or a call that it goes into.
	barrier *ir.Stm
	// isKept is set if it must be in memory anyway.
	isKept, isReturned bool
}

func (g *glossary) fateOf(array ir.Name) *fate {
	f := &fate{names: map[ir.Name]bool{array: true}}
	f.follow(g.fun.Body)
	f.isReturned = slices.ContainsFunc(g.fun.Body.Results, func(a ir.Atom) bool { return f.names[a.Name] })
	return f
}

func (f *fate) follow(host *ir.Body) {
	for _, stm := range host.Stms {
		if ir.IsControl(stm.Exp) {
			w := ir.Walker{OnBody: func(body *ir.Body) bool { f.follow(body); return false }}
			w.Exp(stm.Exp)
			ir.EachPassed(stm, func(to ir.Param, from ir.Atom) {
				if f.names[from.Name] {
					f.names[to.Name], f.isKept = true, f.isKept || isLoop(stm)
				}
			})
			continue
		}
		switch {
		case !slices.ContainsFunc(ir.Free(stm.Exp), func(name ir.Name) bool { return f.names[name] }), ir.Is[*ir.LayoutOf](stm):
		case ir.Is[*ir.Opaque](stm) || ir.Is[*ir.Call](stm):
			f.barrier = stm
		case effects.IsView(stm):
			f.names[stm.Results[0].Name] = true
		case ir.IsKernel(stm.Exp) && !effects.Of(stm).Has(effects.Consumes):
			f.readers = append(f.readers, stm)
		default:
			f.isKept = true
		}
	}
}

// suspectFusion looks for a map whose result is stored only to be read again.
func (s *site) suspectFusion() {
	if !ir.Is[*ir.SegMap](s.stm) || len(s.stm.Results) == 0 || !s.stm.Results[0].Type.IsArray() || ir.Any(s.stm, isLoop) {
		return
	}
	array := s.binders[s.stm.Results[0].Name]
	f, bytes := s.fateOf(array.Name), s.count(cost.Bytes(array.Type))
	if f.isKept || f.isReturned && s.entries[s.fun.Name] {
		return
	}
	s.suspect(func() Finding {
		why, advice := s.obstacleToFusion(f)
		if why == "" {
			return Finding{}
		}
		cause := fmt.Sprintf("%s (%s) is stored by the kernel %s only to be read again, since %s.", s.spoken(array, "An array"), sayBytes(bytes.most), s.name(), why)
		return s.finding(s.pos, s.claim(s.traffic.sum/max(s.traffic.sum+s.cycles.sum, 1)), "a missed fusion", cause, advice)
	})
}

// obstacleToFusion returns nothing where it is the compiler's own choice, as between the kernels of a flat version.
func (s *site) obstacleToFusion(f *fate) (why, advice string) {
	const inline = "Remove `#[noinline]` from the function, or mark it `#[inline]`."
	readers := list.Filter(f.readers, func(stm *ir.Stm) bool { return s.siteOf[stm] != nil && s.siteOf[stm].runs > 0 })
	switch {
	case f.barrier != nil && ir.Is[*ir.Opaque](f.barrier):
		return "`opaque` hides it from the optimiser", "Remove the `opaque`."
	case f.barrier != nil:
		return fmt.Sprintf("the call at line %d is not inlined", f.barrier.Pos.User().Line), inline
	case f.isReturned:
		return "its function is not inlined", inline
	case len(readers) == 0 || s.version != "" || s.siteOf[readers[0]].runs > s.runs:
		return "", ""
	}
	const recompute = "If an element is cheap, write a function of its index, and call that where the array is read."
	if line := s.siteOf[readers[0]].pos.User().Line; len(readers) == 1 {
		return fmt.Sprintf("the kernel at line %d cannot take its elements one by one, in their order", line), recompute
	}
	return fmt.Sprintf("%d kernels need it", len(readers)), recompute
}
