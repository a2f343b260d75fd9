package prim

import (
	"math"
	"testing"
)

func TestEval(t *testing.T) {
	i8 := func(n int64) Value { return IntValue(I8, n) }
	i64 := func(n int64) Value { return IntValue(I64, n) }
	u32 := func(n int64) Value { return IntValue(U32, n) }
	f16 := func(x float64) Value { return FloatValue(F16, x) }
	f32 := func(x float64) Value { return FloatValue(F32, x) }
	f64 := func(x float64) Value { return FloatValue(F64, x) }
	for _, c := range []struct {
		op   Op
		args []Value
		want string
	}{
		{Add, []Value{i8(127), i8(1)}, "-128i8"},
		{Div, []Value{i8(-7), i8(2)}, "-4i8"},
		{Mod, []Value{i8(7), i8(-2)}, "-1i8"},
		{Quot, []Value{i8(-7), i8(2)}, "-3i8"},
		{Rem, []Value{i8(-7), i8(2)}, "-1i8"},
		{Div, []Value{i8(5), i8(0)}, "0i8"},
		{Div, []Value{i64(math.MinInt64), i64(-1)}, "-9223372036854775808i64"},
		{Div, []Value{u32(-1), u32(2)}, "2147483647u32"},
		{Pow, []Value{i8(3), i8(5)}, "-13i8"},
		{Pow, []Value{i8(3), i8(-1)}, "0i8"},
		{Sgn, []Value{u32(-1)}, "1u32"},
		{Shl, []Value{i8(1), i8(9)}, "2i8"},
		{Shr, []Value{i8(-128), i8(7)}, "-1i8"},
		{MulHi, []Value{u32(-1), u32(-1)}, "4294967294u32"},
		{MulHi, []Value{i8(-128), i8(3)}, "-2i8"},
		{MulHi, []Value{i64(-2), i64(3)}, "-1i64"},
		{Clz, []Value{i8(1)}, "7i32"},
		{Ctz, []Value{i8(0)}, "8i32"},
		{Lt, []Value{u32(1), u32(-1)}, "true"},
		{Lt, []Value{BoolValue(false), BoolValue(true)}, "true"},
		{Add, []Value{f16(2048), f16(1)}, "2048.0f16"},
		{Rem, []Value{f32(-1), f32(3)}, "-1.0f32"},
		{Min, []Value{f32(math.NaN()), f32(3)}, "3.0f32"},
		{Max, []Value{f32(3), f32(math.NaN())}, "3.0f32"},
		{Round, []Value{f64(2.5)}, "2.0f64"},
		{Log10, []Value{f64(1000)}, "3.0f64"},
		{SinPi, []Value{f64(1e15 + 1.5)}, "-1.0f64"},
		{CosPi, []Value{f64(1.5)}, "0.0f64"},
		{TanPi, []Value{f64(0.5)}, "f64.inf"},
		{Pow, []Value{f64(-3), f64(33)}, "-5559060566555523.0f64"},
		{Pow, []Value{f32(1 + 0x1p-11), f32(-65520)}, f32(1.2863539908557858e-14).String()},
		{Pow, []Value{f64(-3), f64(math.Inf(1))}, "f64.inf"},
		{Atan2Pi, []Value{f64(-5e-324), f64(-1e308)}, "-1.0f64"},
		{Acos, []Value{f64(2)}, "f64.nan"},
		{Fma, []Value{f32(1 + 0x1p-12), f32(1 + 0x1p-12), f32(0x1p-80)}, f32(1 + 0x1p-11 + 0x1p-23).String()},
		{Nextafter, []Value{f16(0), f16(-1)}, f16(-0x1p-24).String()},
		{Ldexp, []Value{f32(3), IntValue(I32, -1)}, "1.5f32"},
	} {
		if got := Eval(c.op, c.args[0].Type, c.args...).String(); got != c.want {
			t.Errorf("%v%v = %s, want %s", c.op, c.args, got, c.want)
		}
	}
}

func TestEvalIsTotalAndAllocatesNothing(t *testing.T) {
	for _, op := range Ops() {
		for typ := Unit; typ <= F64; typ++ {
			if !op.Accepts(typ) {
				continue
			}
			args := make([]Value, op.Arity())
			for i := range args {
				args[i] = Convert(op.Operand(typ, i), IntValue(I32, 1))
			}
			var got Value
			if n := testing.AllocsPerRun(2, func() { got = Eval(op, typ, args...) }); n != 0 {
				t.Errorf("%v on %v allocates", op, typ)
			}
			if got.Type != op.Result(typ) {
				t.Errorf("%v on %v yields %v", op, typ, got)
			}
		}
	}
}

func TestConvert(t *testing.T) {
	for _, c := range []struct{ from, want Value }{
		{IntValue(I8, -1), IntValue(U16, 65535)},
		{IntValue(U8, 255), IntValue(I16, 255)},
		{FloatValue(F32, -2.9), IntValue(I32, -2)},
		{FloatValue(F64, math.Inf(1)), IntValue(I32, 0)},
		{FloatValue(F32, 3e9), IntValue(I32, math.MinInt32)},
		{FloatValue(F64, 1e30), IntValue(I64, math.MinInt64)},
		{FloatValue(F64, 5e9), IntValue(U32, 5e9-1<<32)},
		{FloatValue(F16, -3.5), IntValue(U8, 253)},
		{FloatValue(F64, -0x1p64-0x1p12), IntValue(I16, -1<<12)},
		{FloatValue(F64, 0x1p63), FromBits(U64, 1<<63)},
		{FloatValue(F32, math.NaN()), BoolValue(true)},
		{BoolValue(true), FloatValue(F16, 1)},
		{IntValue(I64, 1<<60+1<<36+1), FloatValue(F32, 1<<60+1<<37)},
		{FromBits(U64, 1<<63+1<<39+1), FloatValue(F32, 1<<63+1<<40)},
	} {
		if got := Convert(c.want.Type, c.from); got != c.want {
			t.Errorf("%v became %v, want %v", c.from, got, c.want)
		}
	}
}

func TestFormatMessage(t *testing.T) {
	got := FormatMessage("{{}} [{}:{}] {{{}}}", []Value{IntValue(I64, -1), IntValue(U8, 200), IntValue(I8, 3)})
	if want := "{} [-1:200] {3}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
