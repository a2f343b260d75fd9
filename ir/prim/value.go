package prim

import (
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// Value is a scalar. Bits holds its representation, zero-extended, so == tells
// whether two values are identical. The zero Value is none.
type Value struct {
	Bits uint64
	Type Type
}

// FromBits returns the value of type t with the low bits of bits.
func FromBits(t Type, bits uint64) Value {
	if t == Bool {
		return BoolValue(uint8(bits) != 0)
	}
	return Value{bits & (1<<t.Bits() - 1), t}
}

// IntValue returns n wrapped to the integer type t.
func IntValue(t Type, n int64) Value { return FromBits(t, uint64(n)) }

// BoolValue returns b as a value.
func BoolValue(b bool) Value {
	if b {
		return Value{1, Bool}
	}
	return Value{0, Bool}
}

// FloatValue returns x rounded to the floating-point type t.
func FloatValue(t Type, x float64) Value {
	switch t {
	case F16:
		return Value{uint64(float16.Fromfloat32(roundToOdd(x)).Bits()), t}
	case F32:
		return Value{uint64(math.Float32bits(float32(x))), t}
	default:
		return Value{math.Float64bits(x), t}
	}
}

// roundToOdd narrows x so that narrowing it again rounds as if done once.
func roundToOdd(x float64) float32 {
	f := float32(x)
	if float64(f) == x || math.IsNaN(x) || math.Float32bits(f)&1 == 1 {
		return f
	}
	if float64(f) < x {
		return math.Nextafter32(f, float32(math.Inf(1)))
	}
	return math.Nextafter32(f, float32(math.Inf(-1)))
}

// Int returns an integer, sign-extended if its type is signed.
func (v Value) Int() int64 {
	if v.Type.IsSigned() {
		spare := 64 - v.Type.Bits()
		return int64(v.Bits) << spare >> spare
	}
	return int64(v.Bits)
}

// Float returns a floating-point value, exactly.
func (v Value) Float() float64 {
	switch v.Type {
	case F16:
		return float64(float16.Frombits(uint16(v.Bits)).Float32())
	case F32:
		return float64(math.Float32frombits(uint32(v.Bits)))
	default:
		return math.Float64frombits(v.Bits)
	}
}

// Bool returns a truth value.
func (v Value) Bool() bool { return v.Bits != 0 }

// Load decodes the little-endian value at the start of data.
func Load(t Type, data []byte) Value {
	var bits uint64
	for i, b := range data[:t.Size()] {
		bits |= uint64(b) << (8 * i)
	}
	return FromBits(t, bits)
}

// Append appends the little-endian encoding of v.
func (v Value) Append(data []byte) []byte {
	for i := range v.Type.Size() {
		data = append(data, byte(v.Bits>>(8*i)))
	}
	return data
}

// String writes v as Futhark does, so that it reads back exactly.
func (v Value) String() string {
	switch t := v.Type; {
	case t.IsSigned():
		return strconv.FormatInt(v.Int(), 10) + t.String()
	case t.IsInt():
		return strconv.FormatUint(v.Bits, 10) + t.String()
	case t.IsFloat():
		return formatFloat(t, v.Float())
	case t == Bool:
		return strconv.FormatBool(v.Bool())
	default:
		return t.String()
	}
}

func formatFloat(t Type, x float64) string {
	switch {
	case math.IsNaN(x):
		return t.String() + ".nan"
	case math.IsInf(x, 1):
		return t.String() + ".inf"
	case math.IsInf(x, -1):
		return "-" + t.String() + ".inf"
	}
	format := byte('f')
	if size := math.Abs(x); size != 0 && (size < 1e-5 || size >= 1e21) {
		format = 'e'
	}
	digits := strconv.FormatFloat(x, format, -1, max(32, t.Bits()))
	if !strings.ContainsAny(digits, ".e") {
		digits += ".0"
	}
	return digits + t.String()
}
