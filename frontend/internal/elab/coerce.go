package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// coercion evaluates `e :> t`. A function has no array to read a size from, so under an arrow
// the two types are compared instead. A size that depends on an argument cannot be coerced.
func (f *function) coercion(e *typed.Coerce, env *frame) value {
	v := f.coerce(f.eval(e.Value, env), f.resolve(e.Type, env))
	from, to := sizesUnderArrows(nil, e.Value.Info().Type), sizesUnderArrows(nil, e.Type)
	var certs []ir.Name
	for i := range min(len(from), len(to)) {
		have, want := sizeIn(from[i], env), sizeIn(to[i], env)
		if !f.decided(have) || !f.decided(want) {
			continue
		}
		if pair := f.forceAll([]*size{have, want}); pair[0] != pair[1] {
			message := `A function with the size {} cannot match shape of type "` + escape(typed.TypeString(e.Type)) + `", where that is {}.`
			certs = append(certs, f.check(f.op(prim.Eq, pair[0], pair[1]), message, pair...)...)
		}
	}
	return f.guarded(certs, func() value { return v })
}

func sizesUnderArrows(sizes []typed.Exp, t typed.Type) []typed.Exp {
	if _, isFunc := t.(*typed.Func); isFunc {
		typed.EachSize(t, func(size typed.Exp) { sizes = append(sizes, size) })
	} else {
		subst.EachPart(t, func(part typed.Type) { sizes = sizesUnderArrows(sizes, part) })
	}
	return sizes
}

// coerce checks that v has the sizes of s, and gives it those.
func (f *function) coerce(v value, s *shape) value {
	list, leaves := atoms(v), s.leaves()
	type pair struct{ have, want ir.Atom }
	sizes := map[*size]pair{}
	targets := make([][]ir.Atom, len(list))
	same := ir.Bool(true)
	for i, l := range leaves {
		targets[i] = slices.Clone(f.dims(list[i]))
		for d, dim := range l.dims {
			if dim.presence {
				continue
			}
			have := targets[i][d]
			p, seen := sizes[dim.unclamped()]
			if !seen {
				p.have = have
				p.want, _ = f.force(dim)
				sizes[dim.unclamped()] = p
			}
			if p.want == (ir.Atom{}) {
				continue
			}
			if targets[i][d] = p.want; !seen || p.have != have {
				same = f.and(same, f.op(prim.Eq, have, p.want))
			}
		}
	}
	var haves, wants []ir.Atom
	text := s.text(func(dim *size) string {
		p, ok := sizes[dim]
		if ok {
			haves = append(haves, p.have)
		}
		if p.want == (ir.Atom{}) {
			return ""
		}
		wants = append(wants, p.want)
		return "{}"
	})
	certs := f.checkShape(same, haves, text, wants)
	for i, a := range list {
		for d, dim := range targets[i] {
			if dim != f.dims(a)[d] {
				f.prove(dim, slices.Concat(certs, f.proof(f.dims(a)[d])))
			}
		}
		list[i] = f.conform(a, targets[i], certs...)
	}
	return withAtoms(v, list)
}

// checkShape asserts same. text is the wanted type, with a place for each of wants.
func (f *function) checkShape(same ir.Atom, haves []ir.Atom, text string, wants []ir.Atom) []ir.Name {
	return f.check(same, "Value of shape "+shapeText(len(haves))+` cannot match shape of type "`+text+`".`,
		slices.Concat(haves, wants)...)
}
