package build

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Value is a scalar expression or, given a Space, a block variable. It is
// evaluated wherever it is used; Builder.Let evaluates it once. The zero Value
// is none.
type Value struct {
	Expr  imp.Expr
	Type  prim.Type
	Space imp.Space
}

// Const returns a constant.
func Const(v prim.Value) Value { return Value{Expr: &imp.Const{Value: v}, Type: v.Type} }

// Int returns an i64 constant.
func Int(n int64) Value { return IntOf(prim.I64, n) }

// Int32 returns an i32 constant.
func Int32(n int64) Value { return IntOf(prim.I32, n) }

// IntOf returns a constant of an integer type.
func IntOf(t prim.Type, n int64) Value { return Const(prim.IntValue(t, n)) }

// Uint32 returns a u32 constant.
func Uint32(n int64) Value { return IntOf(prim.U32, n) }

// Float returns a constant of a float type.
func Float(t prim.Type, x float64) Value { return Const(prim.FloatValue(t, x)) }

// Zero returns the constant of any type whose bits are all clear.
func Zero(t prim.Type) Value { return Const(prim.FromBits(t, 0)) }

// Bool returns a truth value.
func Bool(b bool) Value { return Const(prim.BoolValue(b)) }

// Query returns a fact about the device, as an i64.
func Query(p imp.Property) Value { return Value{Expr: &imp.Query{Property: p}, Type: prim.I64} }

// Has returns whether a yes-or-no property of the device holds.
func Has(p imp.Property) Value { return Query(p).Ne(Int(0)) }

// Exists reports whether v is not the zero Value.
func (v Value) Exists() bool { return v.Expr != nil }

// Constant returns v's value if it is known.
func (v Value) Constant() (prim.Value, bool) {
	if c, ok := v.Expr.(*imp.Const); ok {
		return c.Value, true
	}
	return prim.Value{}, false
}

// Is reports whether v is the integer constant n, or the truth value n != 0.
func (v Value) Is(n int64) bool {
	c, ok := v.Constant()
	return ok && !c.Type.IsFloat() && c.Int() == n
}

// Name returns the variable that v is.
func (v Value) Name() imp.Name { return v.Expr.(*imp.Ref).Var }

// Op applies an operator that works on t.
func Op(op prim.Op, t prim.Type, args ...Value) Value {
	for i, arg := range args {
		if arg.Type != op.Operand(t, i) {
			panic(fmt.Sprintf("operand %d of %v on %v is %v", i, op, t, arg.Type))
		}
	}
	if folded, ok := Fold(op, t, args...); ok {
		return folded
	}
	return Value{Expr: &imp.Apply{Op: op, Type: t, Args: Exprs(args)}, Type: op.Result(t)}
}

// Exprs strips values of their types.
func Exprs(values []Value) []imp.Expr {
	if len(values) == 0 {
		return nil
	}
	exprs := make([]imp.Expr, len(values))
	for i, v := range values {
		exprs[i] = v.Expr
	}
	return exprs
}

// The operators take operands of one type, and mean what package prim says.

func (v Value) Add(w Value) Value  { return Op(prim.Add, v.Type, v, w) }
func (v Value) Sub(w Value) Value  { return Op(prim.Sub, v.Type, v, w) }
func (v Value) Mul(w Value) Value  { return Op(prim.Mul, v.Type, v, w) }
func (v Value) Div(w Value) Value  { return Op(prim.Div, v.Type, v, w) }
func (v Value) Mod(w Value) Value  { return Op(prim.Mod, v.Type, v, w) }
func (v Value) Quot(w Value) Value { return Op(prim.Quot, v.Type, v, w) }
func (v Value) Rem(w Value) Value  { return Op(prim.Rem, v.Type, v, w) }
func (v Value) Min(w Value) Value  { return Op(prim.Min, v.Type, v, w) }
func (v Value) Max(w Value) Value  { return Op(prim.Max, v.Type, v, w) }
func (v Value) And(w Value) Value  { return Op(prim.And, v.Type, v, w) }
func (v Value) Or(w Value) Value   { return Op(prim.Or, v.Type, v, w) }
func (v Value) Xor(w Value) Value  { return Op(prim.Xor, v.Type, v, w) }
func (v Value) Not() Value         { return Op(prim.Not, v.Type, v) }
func (v Value) Neg() Value         { return Op(prim.Neg, v.Type, v) }
func (v Value) Abs() Value         { return Op(prim.Abs, v.Type, v) }
func (v Value) IsNaN() Value       { return Op(prim.IsNaN, v.Type, v) }
func (v Value) Eq(w Value) Value   { return Op(prim.Eq, v.Type, v, w) }
func (v Value) Ne(w Value) Value   { return Op(prim.Ne, v.Type, v, w) }
func (v Value) Lt(w Value) Value   { return Op(prim.Lt, v.Type, v, w) }
func (v Value) Le(w Value) Value   { return Op(prim.Le, v.Type, v, w) }
func (v Value) Gt(w Value) Value   { return w.Lt(v) }
func (v Value) Ge(w Value) Value   { return w.Le(v) }

// Shl shifts left by a count of any integer type.
func (v Value) Shl(count Value) Value { return Op(prim.Shl, v.Type, v, count.To(v.Type)) }

// Shr shifts right by a count of any integer type.
func (v Value) Shr(count Value) Value { return Op(prim.Shr, v.Type, v, count.To(v.Type)) }

// Plus adds a constant to an integer.
func (v Value) Plus(n int64) Value { return v.Add(IntOf(v.Type, n)) }

// Times multiplies an integer by a constant.
func (v Value) Times(n int64) Value { return v.Mul(IntOf(v.Type, n)) }

// Mask keeps the bits of an integer that are set in a constant.
func (v Value) Mask(bits int64) Value { return v.And(IntOf(v.Type, bits)) }

// Equals compares an integer with a constant.
func (v Value) Equals(n int64) Value { return v.Eq(IntOf(v.Type, n)) }

// Exceeds returns whether an integer is greater than a constant.
func (v Value) Exceeds(n int64) Value { return v.Gt(IntOf(v.Type, n)) }

// NonZero compares a number with zero.
func (v Value) NonZero() Value { return v.Ne(Zero(v.Type)) }

// Negative returns whether a number is below zero.
func (v Value) Negative() Value { return v.Lt(Zero(v.Type)) }

// AtLeast returns the larger of an integer and a constant.
func (v Value) AtLeast(n int64) Value { return v.Max(IntOf(v.Type, n)) }

// AtMost returns the smaller of an integer and a constant.
func (v Value) AtMost(n int64) Value { return v.Min(IntOf(v.Type, n)) }

// CeilDiv divides a natural number by a positive one, rounding up.
func (v Value) CeilDiv(w Value) Value { return v.Add(w.Plus(-1)).Quot(w) }

// Log2Floor returns the logarithm of a positive i64, rounded down.
func (v Value) Log2Floor() Value { return Int(63).Sub(Op(prim.Clz, prim.I64, v).To(prim.I64)) }

// Log2Ceil returns the logarithm of a positive i64, rounded up.
func (v Value) Log2Ceil() Value { return v.Plus(-1).Log2Floor().Plus(1) }

// FloorPow2 returns the largest power of two that is at most an i64, or else 1.
func (v Value) FloorPow2() Value { return Int(1).Shl(v.AtLeast(1).Log2Floor()) }

// CeilPow2 returns the smallest power of two that is at least an i64.
func (v Value) CeilPow2() Value { return Int(1).Shl(v.AtLeast(1).Log2Ceil()) }

// Below returns whether 0 <= v < limit, for a limit that is not negative.
func (v Value) Below(limit Value) Value { return v.Bits().Lt(limit.Bits()) }

// Select returns yes where v holds, and else no.
func (v Value) Select(yes, no Value) Value { return Op(prim.Select, yes.Type, v, yes, no) }

// To converts v, as prim.Convert does.
func (v Value) To(t prim.Type) Value {
	if v.Type == t {
		return v
	}
	if c, ok := v.Constant(); ok {
		return Const(prim.Convert(t, c))
	}
	return Value{Expr: &imp.Convert{From: v.Type, To: t, Value: v.Expr}, Type: t}
}

// Bitcast reads v's bits as a type of the same width.
func (v Value) Bitcast(t prim.Type) Value {
	if v.Type == t {
		return v
	}
	if c, ok := v.Constant(); ok {
		return Const(prim.Bitcast(t, c))
	}
	return Value{Expr: &imp.Bitcast{From: v.Type, To: t, Value: v.Expr}, Type: t}
}

// Bits returns the unsigned integer that v is in device memory.
func (v Value) Bits() Value {
	if v.Type.IsFloat() {
		return v.Bitcast(v.Type.Unsigned())
	}
	return v.To(v.Type.Unsigned())
}

// FromBits is the inverse of Bits.
func (v Value) FromBits(t prim.Type) Value {
	switch {
	case t.IsFloat():
		return v.Bitcast(t)
	case t == prim.Bool:
		return v.Ne(IntOf(v.Type, 0))
	}
	return v.To(t)
}

// Product multiplies i64 values.
func Product(factors ...Value) Value {
	product := Int(1)
	for _, factor := range factors {
		product = product.Mul(factor)
	}
	return product
}
