package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Whatever a module asks for, lavapipe takes x+0 to be x, and x/0 and 0/x to be 0. It also
// finds such zeros by inlining, unrolling and folding. So floats are hidden from it where they
// arise, which is rarer than where they are added:
//
//	sum = 0.0    becomes    sum = bitcast(0 | GroupID >> 31)
//
// Only a constant other than zero that is an operand of arithmetic stays, since the other
// operand is then unknown.

// hideConstants returns a legal body in which the driver knows the value of no float variable.
func (f *function) hideConstants(body []imp.Stmt) []imp.Stmt {
	if !f.HideConstants {
		return body
	}
	var m imp.Mapper
	m.OnExpr = func(expr imp.Expr) imp.Expr {
		switch e := expr.(type) { // partial
		case *imp.Const, *imp.Convert, *imp.Bitcast:
			return hide(f.ValueOf(m.InExpr(e))).Expr
		case *imp.Apply:
			args := slices.Clone(e.Args)
			for i, arg := range args {
				if c, known := arg.(*imp.Const); !known || !mayStayVisible(e.Op, c.Value) {
					args[i] = m.Expr(arg)
				}
			}
			return imp.Op(e.Op, e.Type, args...)
		default:
			return m.InExpr(e)
		}
	}
	return m.StmtList(body)
}

func mayStayVisible(op prim.Op, operand prim.Value) bool {
	return op.Result(operand.Type) == prim.Bool || op != prim.Select && operand.Float() != 0
}

// hide returns x, if it is a float, in a form that the driver cannot take for a constant.
func hide(x Value) Value {
	if !x.Type.IsFloat() {
		return x
	}
	return x.Bits().Or(hiddenZero().To(x.Type.Unsigned())).FromBits(x.Type)
}

// hideProducts passes each product of floats through an integer operation, so that it must be rounded.
func (f *function) hideProducts(body []imp.Stmt) []imp.Stmt {
	if !f.HideProducts {
		return body
	}
	var m imp.Mapper
	m.OnExpr = func(expr imp.Expr) imp.Expr {
		if e, is := expr.(*imp.Apply); is && e.Op == prim.Mul {
			return hide(f.ValueOf(m.InExpr(e))).Expr
		}
		return m.InExpr(expr)
	}
	return m.StmtList(body)
}

// hiddenZero is an i32 that the driver cannot know to be zero.
func hiddenZero() Value { return build.Where(imp.GroupID).Shr(build.Int(31)) }

// loadByLane makes the index of each load seem to differ between threads. From 25.1 on, lavapipe
// makes a load whose address does not even where no thread is active, as after a loop's last test.
func (f *function) loadByLane(body []imp.Stmt) []imp.Stmt {
	if !f.LoadByLane {
		return body
	}
	var m imp.Mapper
	m.OnLoad = func(e *imp.Load) *imp.Load {
		from := m.InLoad(e).From
		if index := f.ValueOf(from.Index); !f.isPrivate(from.Block) {
			from.Index = index.Add(f.ValueOf(&imp.SubgroupLane{}).And(hiddenZero()).To(index.Type)).Expr
		}
		return &imp.Load{From: from}
	}
	return m.StmtList(body)
}
