package build

import "github.com/futhgo/futhgo/ir/prim"

// HighProduct returns the upper half of the product of two u64s, from the four products of
// their halves. Bind may name the one value that is used twice.
func HighProduct(x, y Value, bind func(Value) Value) Value {
	low := func(v Value) Value { return v.To(prim.U32).To(prim.U64) }
	high := func(v Value) Value { return low(v.Shr(Int(32))) }
	middle := bind(high(x).Mul(low(y)).Add(high(low(x).Mul(low(y)))))
	carry := high(low(x).Mul(high(y)).Add(low(middle)))
	return high(x).Mul(high(y)).Add(high(middle)).Add(carry)
}
