package sink

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// withoutRepeatedReads makes a read ahead of a branch, if an arm makes it and so does the code after the branch.
// Fusion leaves such code where a stencil, with its tests for edges, meets a map over the same arrays.
func withoutRepeatedReads(body *ir.Body) *ir.Body {
	stms := body.Stms
	for at := 0; at < len(stms) && len(stms) <= mostStatements; at++ {
		branch, ok := stms[at].Exp.(*ir.If)
		if !ok {
			continue
		}
		var early []*ir.Stm
		arms := ir.Mapper{OnStm: func(stm *ir.Stm) *ir.Stm {
			if !effects.IsLoad(stm) {
				return stm
			}
			later := slices.IndexFunc(stms[at:], func(other *ir.Stm) bool { return isSameRead(stm, other) }) + at
			if later < at || slices.ContainsFunc(stms[at:later], func(def *ir.Stm) bool { return certifies(def, stms[later]) }) {
				return stm
			}
			if !slices.Contains(early, stms[later]) {
				early = append(early, stms[later])
			}
			return stm.With(&ir.Identity{Value: stms[later].Results[0].Atom()})
		}}
		if changed := stms[at].With(arms.Exp(branch)); early != nil {
			stms = slices.Concat(stms[:at], early, []*ir.Stm{changed}, list.Without(stms[at+1:], early...))
			at += len(early)
		}
	}
	if slices.Equal(stms, body.Stms) {
		return body
	}
	return &ir.Body{Stms: stms, Results: body.Results}
}

// mostStatements bounds a body whose reads are compared in pairs.
const mostStatements = 400

func isSameRead(a, b *ir.Stm) bool {
	x, ok := a.Exp.(*ir.Index)
	y, alike := b.Exp.(*ir.Index)
	return ok && alike && x.Array == y.Array && slices.Equal(x.Slice, y.Slice)
}

func certifies(def, user *ir.Stm) bool {
	return slices.ContainsFunc(user.Certs, func(cert ir.Name) bool { return ir.Binds(def.Results, cert) })
}
