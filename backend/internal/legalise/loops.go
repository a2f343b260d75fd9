package legalise

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
)

// In a kernel with barriers, PoCL adds more to each innermost loop that all threads seem
// to take alike. It sometimes does so under a branch that they do not, and the kernel then
// runs wild. So each loop is made to depend on the thread, by a term that is always zero:
//
//	for i from 0 below n     becomes    for i from 0 + (LocalID >> 30) below n
//	loop { ... }                        loop { if LocalID >> 30 != 0 { break }; ... }

// setLoopsApart rewrites the loops of a legal body that hold no barrier.
func (f *function) setLoopsApart(body []imp.Stmt) []imp.Stmt {
	zero := build.LocalID().Shr(build.Int(30))
	m := imp.Mapper{OnExpr: func(e imp.Expr) imp.Expr { return e }}
	m.OnFor = func(s *imp.For) *imp.For {
		loop := *m.InFor(s)
		if from := f.ValueOf(s.From); !holdsBarrier(s) {
			loop.From = from.Add(zero.To(from.Type)).Expr
		}
		return &loop
	}
	m.OnLoop = func(s *imp.Loop) *imp.Loop {
		loop := m.InLoop(s)
		if holdsBarrier(s) || len(s.Body) > 0 && jumps(s.Body[len(s.Body)-1]) {
			return loop
		}
		never := &imp.If{Cond: zero.NonZero().Expr, Then: []imp.Stmt{&imp.Break{}}}
		return &imp.Loop{Body: append([]imp.Stmt{never}, loop.Body...)}
	}
	return m.StmtList(body)
}
