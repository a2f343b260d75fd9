package build

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
)

// A Nest writes counted loops, and branches without an else, around one call of visit.
type Nest func(visit func(index []Value))

// Either is IfElse for two nests around one body, which is written only once. That keeps
// a program small although it has a strategy for each kind of device. Cond is a constant of
// the kernel, and the body does not break out of the nest.
//
// One nest goes inside the other. Where a nest is not chosen, its loops make one iteration,
// its branches are taken and its other statements are skipped, so the specialiser removes it.
func (b *Builder) Either(cond Value, then, otherwise Nest, body func(index []Value)) {
	cond = b.Let("chosen", cond)
	b.nestIf(cond, then, func(first []Value) {
		b.nestIf(cond.Not(), otherwise, func(second []Value) {
			index := slices.Clone(first)
			for i := range index {
				if !imp.Equal(first[i].Expr, second[i].Expr) {
					index[i] = b.Let("index", cond.Select(first[i], second[i]))
				}
			}
			body(index)
		})
	})
}

// nestIf writes body, and around it a nest that has an effect only where chosen holds.
func (b *Builder) nestIf(chosen Value, nest Nest, body func(index []Value)) {
	hole := &imp.Loop{}
	b.fill(chosen, hole, b.Collect(func() {
		nest(func(index []Value) {
			hole.Body = b.Collect(func() { body(index) })
			b.Emit(hole)
		})
	}))
}

// fill emits the statements of a nest, with the body of the hole in its place.
func (b *Builder) fill(chosen Value, hole *imp.Loop, stmts []imp.Stmt) {
	at := slices.IndexFunc(stmts, func(s imp.Stmt) bool { return holds(s, hole) })
	b.If(chosen, func() { b.Emit(stmts[:at]...) })
	switch s := stmts[at].(type) { // partial
	case *imp.If:
		b.If(chosen.Not().Or(Value{Expr: s.Cond, Type: chosen.Type}), func() { b.fill(chosen, hole, s.Then) })
	case *imp.For:
		t := b.Decl(s.Var).Type
		bound := func(e imp.Expr, otherwise int64) imp.Expr {
			return chosen.Select(Value{Expr: e, Type: t}, IntOf(t, otherwise)).Expr
		}
		s.From, s.To, s.Step = bound(s.From, 0), bound(s.To, 1), bound(s.Step, 1)
		s.Body = b.Collect(func() { b.fill(chosen, hole, s.Body) })
		b.Emit(s)
	default:
		b.Emit(hole.Body...)
	}
	b.If(chosen, func() { b.Emit(stmts[at+1:]...) })
}

func holds(stmt imp.Stmt, hole *imp.Loop) (found bool) {
	w := imp.Walker{OnLoop: func(loop *imp.Loop) bool { found = found || loop == hole; return false }}
	w.Stmt(stmt)
	return found
}
