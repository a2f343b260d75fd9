package legalise

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// arithmetic builds legal expressions on one type, so that an expansion reads
// like its formula. Expressions are trees: keep one before using it twice.
type arithmetic struct {
	f *function
	t prim.Type
}

func (f *function) on(t prim.Type) arithmetic { return arithmetic{f, t} }

func (a arithmetic) int(n int64) imp.Expr     { return constant(prim.IntValue(a.t, n)) }
func (a arithmetic) float(x float64) imp.Expr { return constant(prim.FloatValue(a.t, x)) }
func (a arithmetic) keep(e imp.Expr) imp.Expr { return a.f.bind(a.t, e) }

func (a arithmetic) op(op prim.Op, args ...imp.Expr) imp.Expr { return a.f.apply(op, a.t, args...) }

func (a arithmetic) add(x, y imp.Expr) imp.Expr { return a.op(prim.Add, x, y) }
func (a arithmetic) sub(x, y imp.Expr) imp.Expr { return a.op(prim.Sub, x, y) }
func (a arithmetic) mul(x, y imp.Expr) imp.Expr { return a.op(prim.Mul, x, y) }
func (a arithmetic) and(x, y imp.Expr) imp.Expr { return a.op(prim.And, x, y) }
func (a arithmetic) or(x, y imp.Expr) imp.Expr  { return a.op(prim.Or, x, y) }
func (a arithmetic) xor(x, y imp.Expr) imp.Expr { return a.op(prim.Xor, x, y) }
func (a arithmetic) not(x imp.Expr) imp.Expr    { return a.op(prim.Not, x) }
func (a arithmetic) eq(x, y imp.Expr) imp.Expr  { return a.op(prim.Eq, x, y) }
func (a arithmetic) ne(x, y imp.Expr) imp.Expr  { return a.op(prim.Ne, x, y) }
func (a arithmetic) lt(x, y imp.Expr) imp.Expr  { return a.op(prim.Lt, x, y) }

func (a arithmetic) shl(x imp.Expr, n int) imp.Expr { return a.op(prim.Shl, x, a.int(int64(n))) }
func (a arithmetic) shr(x imp.Expr, n int) imp.Expr { return a.op(prim.Shr, x, a.int(int64(n))) }

func (a arithmetic) choose(cond, x, y imp.Expr) imp.Expr { return a.op(prim.Select, cond, x, y) }
func (a arithmetic) both(p, q imp.Expr) imp.Expr         { return a.f.on(prim.Bool).and(p, q) }
func (a arithmetic) either(p, q imp.Expr) imp.Expr       { return a.f.on(prim.Bool).or(p, q) }

func (a arithmetic) clamp(x imp.Expr, low, high int64) imp.Expr {
	return a.op(prim.Min, a.op(prim.Max, x, a.int(low)), a.int(high))
}

// from converts x, which is of b's type, to a's.
func (a arithmetic) from(b arithmetic, x imp.Expr) imp.Expr { return a.f.convert(b.t, a.t, x) }

// unsigned is the arithmetic on a value's bits, which bits and fromBits lead to and from.
func (a arithmetic) unsigned() arithmetic         { return a.f.on(a.t.Unsigned()) }
func (a arithmetic) bits(x imp.Expr) imp.Expr     { return a.f.bitcast(a.t, a.t.Unsigned(), x) }
func (a arithmetic) fromBits(x imp.Expr) imp.Expr { return a.f.bitcast(a.t.Unsigned(), a.t, x) }

// topBit is the constant with only the highest bit set.
func (a arithmetic) topBit() imp.Expr { return a.int(-1 << (a.t.Bits() - 1)) }
