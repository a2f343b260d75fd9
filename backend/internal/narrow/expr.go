package narrow

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

func isWide(t prim.Type) bool { return t == prim.I64 || t == prim.U64 }

func convert(from, to prim.Type, x imp.Expr) imp.Expr {
	if inner, ok := x.(*imp.Convert); ok && inner.From.IsInt() && to.IsInt() && from.IsInt() && to.Bits() <= min(from.Bits(), inner.From.Bits()) {
		from, x = inner.From, inner.Value
	}
	if c, ok := x.(*imp.Const); ok && from.IsInt() && to.IsInt() {
		return &imp.Const{Value: prim.Convert(to, c.Value)}
	}
	if from == to {
		return x
	}
	return &imp.Convert{From: from, To: to, Value: x}
}

// chosen looks through a choice that is decided, whose other operand is then not needed.
func (f *function) chosen(e imp.Expr) imp.Expr {
	if choice, ok := e.(*imp.Apply); ok && choice.Op == prim.Select {
		if cond := f.rangeOf(choice.Args[0]); cond.IsPoint() {
			return f.chosen(choice.Args[2-cond.Lo])
		}
	}
	return e
}

// whole rewrites an expression, and keeps its type and value.
func (f *function) whole(e imp.Expr) imp.Expr {
	e = f.chosen(e)
	t, s := f.typeOf(e), f.rangeOf(e)
	if s.IsPoint() {
		return imp.Int(t, s.Lo)
	}
	if isWide(t) && fitsI32(s) {
		if x := f.narrowed(e); x != nil {
			return convert(prim.I32, t, x)
		}
	}
	return f.rebuilt(e)
}

// low rewrites a 64-bit integer to the i32 that is its low half.
func (f *function) low(e imp.Expr) imp.Expr {
	e = f.chosen(e)
	if s := f.rangeOf(e); s.IsPoint() {
		return imp.Int(prim.I32, s.Lo)
	}
	if x := f.narrowed(e); x != nil {
		return x
	}
	return convert(f.typeOf(e), prim.I32, f.rebuilt(e))
}

// narrowed is low where the last step needs no 64-bit operation, and is else nil.
func (f *function) narrowed(expr imp.Expr) imp.Expr {
	switch e := expr.(type) { // partial
	case *imp.Ref:
		if f.demand(e.Var, needsLow); f.isNarrow(e.Var) {
			return e
		}
		return convert(f.typeOf(e), prim.I32, e)
	case *imp.Convert:
		return f.lowOfConverted(e.From, e.Value)
	case *imp.Bitcast:
		return f.lowOfConverted(e.From, e.Value)
	case *imp.Apply:
		return f.narrowedOp(e)
	}
	return nil
}

func (f *function) lowOfConverted(from prim.Type, x imp.Expr) imp.Expr {
	switch {
	case isWide(from):
		return f.low(x)
	case from.IsFloat():
		return nil
	default:
		return convert(from, prim.I32, f.whole(x))
	}
}

// exact reports whether operands of type t mean the same as i32s.
func (f *function) exact(t prim.Type, args ...imp.Expr) bool {
	for _, arg := range args {
		if s := f.rangeOf(arg); !fitsI32(s) || !s.Ordered(t) {
			return false
		}
	}
	return true
}

func (f *function) narrowedOp(e *imp.Apply) imp.Expr {
	switch e.Op {
	case prim.Add, prim.Sub, prim.Mul, prim.Neg, prim.And, prim.Or, prim.Xor, prim.Not:
	case prim.Select:
		return imp.Op(e.Op, prim.I32, f.whole(e.Args[0]), f.low(e.Args[1]), f.low(e.Args[2]))
	case prim.Shl, prim.Shr:
		if !f.rangeOf(e.Args[1]).Within(prim.Interval{Lo: 0, Hi: 31}) || e.Op == prim.Shr && !f.exact(e.Type, e.Args[0]) {
			return nil
		}
	case prim.Min, prim.Max, prim.Abs, prim.Sgn:
		if !f.exact(e.Type, e.Args...) {
			return nil
		}
	case prim.Div, prim.Mod, prim.Quot, prim.Rem:
		return f.divideNarrow(e)
	default:
		return nil
	}
	return f.onLowHalves(e, prim.I32)
}

func (f *function) onLowHalves(e *imp.Apply, t prim.Type) imp.Expr {
	args := list.Map(e.Args, func(arg imp.Expr) imp.Expr { return convert(prim.I32, t, f.low(arg)) })
	return imp.Op(e.Op, t, args...)
}

// rebuilt is whole for an expression whose own result is computed at full width.
func (f *function) rebuilt(expr imp.Expr) imp.Expr {
	switch e := expr.(type) { // partial
	case *imp.Ref:
		f.demand(e.Var, needsAll)
	case *imp.Convert:
		if isWide(e.From) && (e.To.IsInt() && !isWide(e.To) || f.exact(e.From, e.Value)) {
			return convert(prim.I32, e.To, f.low(e.Value))
		}
	case *imp.Apply:
		if isDivision(e) {
			return f.divide(e, e.Type, f.divisor(e.Args[1], e.Type), f.whole)
		}
		if comparison := e.Op.Result(e.Type) == prim.Bool; comparison && isWide(e.Type) && f.exact(prim.I64, e.Args...) {
			// Extending the sign keeps the unsigned order too.
			if e.Type == prim.U64 {
				return f.onLowHalves(e, prim.U32)
			}
			return f.onLowHalves(e, prim.I32)
		}
	}
	return f.mapper.InExpr(expr)
}

// address computes an index modulo 2^32 where the block is small.
func (f *function) address(a imp.Address) imp.Address {
	onDevice := f.vars[a.Block].decl.Space == imp.Device
	switch wide := isWide(f.typeOf(a.Index)); {
	case !wide || f.target.WideAddresses && !f.hasLanes || onDevice && !f.guard.smallBlocks:
		a.Index = f.whole(a.Index)
	case onDevice:
		a.Index = convert(prim.I32, prim.U32, f.low(a.Index))
	default:
		a.Index = f.low(a.Index)
	}
	return a
}
