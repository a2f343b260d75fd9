package legalise

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Several of LLVM's passes take time that is quadratic in the size of a function. For a driver that
// keeps calls, a body beyond its OutlineLimit is therefore cut into functions of about pieceWeight:
//
//	t = x * x; if t > n { break }; y = t + 1
//	    y, broke = piece(x, n, y);  if broke { break }
const pieceWeight = 800

// outliner cuts up one function.
type outliner struct {
	*function
	mentions imp.Mentions
	pieces   []*imp.Fun
}

// outline shortens the function's body, and returns the functions that it then calls, callees first.
func (f *function) outline() []*imp.Fun {
	if f.OutlineLimit == 0 || f.unrolled || f.ownWeight(f.Stmts...) <= f.OutlineLimit {
		return nil
	}
	o := &outliner{function: f, mentions: f.mentions()}
	f.Stmts = o.shorten(f.Stmts)
	return o.pieces
}

func (o *outliner) shorten(body []imp.Stmt) []imp.Stmt {
	return o.Collect(func() {
		var run []imp.Stmt
		var weight int64
		for _, stmt := range body {
			if stmt = imp.MapBodies(stmt, o.shorten); holdsBarrier(stmt) || holdsReturn(stmt) {
				o.Emit(append(run, stmt)...)
				run, weight = nil, 0
			} else if run, weight = append(run, stmt), weight+o.ownWeight(stmt); weight >= pieceWeight {
				o.callInstead(run)
				run, weight = nil, 0
			}
		}
		o.Emit(run...)
	})
}

func holdsReturn(stmts ...imp.Stmt) bool {
	return imp.ContainsStmt(stmts, imp.Is[*imp.Return])
}

// callInstead emits a call of a new function that does what some statements do.
func (o *outliner) callInstead(run []imp.Stmt) {
	piece := o.newFunction(false, nil)
	names := map[imp.Name]imp.Name{}
	var args, results []Value
	for _, u := range surveyOf(run, never).all {
		decl := *o.Decl(u.name)
		if u.isTemporary(o.mentions) {
			names[u.name] = piece.DeclareAs(decl).Name()
			continue
		}
		own := piece.ParamAs(decl)
		if args = append(args, build.Variable(decl)); u.assigned {
			own = piece.Var(decl.Hint, own)
			piece.Result(own)
			results = append(results, build.Variable(decl))
		}
		names[u.name] = own.Name()
	}
	// A vectorised loop gives each lane a copy of its private blocks, which it cannot do to a parameter.
	var inOrder imp.Mapper
	inOrder.OnFor = func(s *imp.For) *imp.For {
		loop := *inOrder.InFor(s)
		loop.Independent = nil
		return &loop
	}
	body, broke := inOrder.StmtList(renamed(run, names)), build.Bool(false)
	if breaks(&imp.If{Then: run}) {
		ownBroke := piece.Var("broke", build.Bool(false))
		piece.Result(ownBroke)
		body = piece.beforeBreaks(body, func() { piece.Set(ownBroke, build.Bool(true)) })
		body = []imp.Stmt{&imp.Loop{Body: append(body, &imp.Break{})}}
		broke = o.Declare("broke", prim.Bool, imp.NoSpace)
		results = append(results, broke)
	}
	piece.Emit(body...)
	o.register(piece, callee{name: fmt.Sprint("piece_", len(o.byName))})
	fun := piece.Fun(piece.name)
	fun.NeverInline, o.pieces = true, append(o.pieces, fun)

	call := o.Collect(func() {
		o.Call(fun.Name, args, results)
		o.BreakIf(broke)
	})
	o.mentions.Add(run, -1)
	o.mentions.Add(call, 1)
	o.Emit(call...)
}
