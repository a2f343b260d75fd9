package legalise

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// shuffle computes the operands beforehand and assigns the variable afterwards.
// What is left has no effect, so it can leave a branch as a barrier does.
func (f *function) shuffle(s *imp.Shuffle) {
	legal := &imp.Shuffle{Value: f.bind(prim.U32, f.expr(s.Value)), From: f.bind(prim.I32, f.expr(s.From)), Var: f.temporary(prim.U32)}
	f.Emit(legal)
	f.assign(f.target(s.Var), imp.Var(legal.Var))
}
