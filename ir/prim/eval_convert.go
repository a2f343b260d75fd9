package prim

import (
	"math"
	"strconv"
	"strings"
)

// Convert changes v to the type to. Integers wrap, and round once to a float.
// A float is truncated towards zero, and NaN and the infinities give zero. One that does not
// fit gives the lowest i32 or i64, as C does on x86, and wraps to any other type: -3.5 is 253 as a u8.
// A bool is zero or one, and a number is true unless it is zero.
func Convert(to Type, v Value) Value {
	switch from := v.Type; {
	case to == from:
		return v
	case to == Unit:
		return Value{Type: Unit}
	case to == Bool && from.IsFloat():
		return BoolValue(v.Float() != 0)
	case to == Bool:
		return BoolValue(v.Bits != 0)
	case from.IsFloat() && to.IsFloat():
		return FloatValue(to, v.Float())
	case from.IsFloat() && (to == I32 || to == I64) && math.Abs(v.Float()) >= math.Ldexp(1, to.Bits()-1) && !math.IsInf(v.Float(), 0):
		return FromBits(to, 1<<(to.Bits()-1))
	case from.IsFloat():
		return FromBits(to, truncate(v.Float()))
	case to == F32 && from.IsSigned():
		return FloatValue(to, float64(float32(v.Int())))
	case to == F32:
		return FloatValue(to, float64(float32(v.Bits)))
	case to.IsFloat() && from.IsSigned():
		return FloatValue(to, float64(v.Int()))
	case to.IsFloat():
		return FloatValue(to, float64(v.Bits))
	default:
		return IntValue(to, v.Int())
	}
}

// truncate returns the low 64 bits of the whole part of x.
func truncate(x float64) uint64 {
	switch {
	case math.Abs(x) < 0x1p63:
		return uint64(int64(x))
	case math.IsNaN(x) || math.IsInf(x, 0):
		return 0
	case x < 0:
		return -uint64(math.Mod(-x, 0x1p64))
	default:
		return uint64(math.Mod(x, 0x1p64))
	}
}

// Bitcast reads the bits of v as the type to, which is as wide.
func Bitcast(to Type, v Value) Value { return FromBits(to, v.Bits) }

// FormatMessage puts the values in place of the "{}" of an assertion's message,
// in order and with no suffix on integers, and undoubles its other braces.
func FormatMessage(message string, values []Value) string {
	var text strings.Builder
	for message != "" {
		switch {
		case strings.HasPrefix(message, "{}") && len(values) > 0:
			text.WriteString(withoutSuffix(values[0]))
			message, values = message[2:], values[1:]
		case strings.HasPrefix(message, "{{"), strings.HasPrefix(message, "}}"):
			text.WriteByte(message[0])
			message = message[2:]
		default:
			text.WriteByte(message[0])
			message = message[1:]
		}
	}
	return text.String()
}

func withoutSuffix(v Value) string {
	switch {
	case v.Type.IsSigned():
		return strconv.FormatInt(v.Int(), 10)
	case v.Type.IsInt():
		return strconv.FormatUint(v.Bits, 10)
	default:
		return v.String()
	}
}
