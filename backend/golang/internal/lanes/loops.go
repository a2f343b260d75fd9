package lanes

import (
	"math"
	"unsafe"
)

// These loops are what a varying instruction spends its time in. Go neither vectorises nor unrolls, so
// each takes four lanes at a time. It may compute on lanes that are not active, whose values mean nothing.

// operands are what a loop works on: the quads from one below another.
type operands struct {
	result, x, y, z *vector
	from, to        uint
}

// A quad is four lanes, which the compiler keeps in registers.
type quad[T number] struct{ a, b, c, d T }

func quads[T number](v *vector) *[Width / 4]quad[T] { return (*[Width / 4]quad[T])(unsafe.Pointer(v)) }

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// pick compiles to a conditional move.
func pick[T unsigned](cond uint8, x, y T) T {
	if cond != 0 {
		y = x
	}
	return y
}

func add[T number](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d}
	}
}

func subtract[T number](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d}
	}
}

func multiply[T number](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a * y.a, x.b * y.b, x.c * y.c, x.d * y.d}
	}
}

func divide[T float](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a / y.a, x.b / y.b, x.c / y.c, x.d / y.d}
	}
}

func multiplyAdd[T float](o *operands) {
	to, xs, ys, zs := quads[T](o.result), quads[T](o.x), quads[T](o.y), quads[T](o.z)
	for i := o.from; i < o.to; i++ {
		x, y, z := xs[i], ys[i], zs[i]
		to[i] = quad[T]{x.a*y.a + z.a, x.b*y.b + z.b, x.c*y.c + z.c, x.d*y.d + z.d}
	}
}

func negate[T number](o *operands) {
	to, xs := quads[T](o.result), quads[T](o.x)
	for i := o.from; i < o.to; i++ {
		x := xs[i]
		to[i] = quad[T]{-x.a, -x.b, -x.c, -x.d}
	}
}

func root[T float](o *operands) {
	to, xs := quads[T](o.result), quads[T](o.x)
	for i := o.from; i < o.to; i++ {
		x := xs[i]
		to[i] = quad[T]{T(math.Sqrt(float64(x.a))), T(math.Sqrt(float64(x.b))), T(math.Sqrt(float64(x.c))), T(math.Sqrt(float64(x.d)))}
	}
}

func and[T unsigned](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a & y.a, x.b & y.b, x.c & y.c, x.d & y.d}
	}
}

func or[T unsigned](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a | y.a, x.b | y.b, x.c | y.c, x.d | y.d}
	}
}

func xor[T unsigned](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a ^ y.a, x.b ^ y.b, x.c ^ y.c, x.d ^ y.d}
	}
}

// The count of a shift is below the width. Its mask spares the compiler a test.
func shiftLeft[T unsigned](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a << (uint8(y.a) & 63), x.b << (uint8(y.b) & 63), x.c << (uint8(y.c) & 63), x.d << (uint8(y.d) & 63)}
	}
}

func shiftRight[T integer](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{x.a >> (uint8(y.a) & 63), x.b >> (uint8(y.b) & 63), x.c >> (uint8(y.c) & 63), x.d >> (uint8(y.d) & 63)}
	}
}

func minimum[T integer](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{min(x.a, y.a), min(x.b, y.b), min(x.c, y.c), min(x.d, y.d)}
	}
}

func maximum[T integer](o *operands) {
	to, xs, ys := quads[T](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[T]{max(x.a, y.a), max(x.b, y.b), max(x.c, y.c), max(x.d, y.d)}
	}
}

func equal[T number](o *operands) {
	to, xs, ys := quads[uint8](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[uint8]{bit(x.a == y.a), bit(x.b == y.b), bit(x.c == y.c), bit(x.d == y.d)}
	}
}

func notEqual[T number](o *operands) {
	to, xs, ys := quads[uint8](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[uint8]{bit(x.a != y.a), bit(x.b != y.b), bit(x.c != y.c), bit(x.d != y.d)}
	}
}

func less[T number](o *operands) {
	to, xs, ys := quads[uint8](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[uint8]{bit(x.a < y.a), bit(x.b < y.b), bit(x.c < y.c), bit(x.d < y.d)}
	}
}

func lessOrEqual[T number](o *operands) {
	to, xs, ys := quads[uint8](o.result), quads[T](o.x), quads[T](o.y)
	for i := o.from; i < o.to; i++ {
		x, y := xs[i], ys[i]
		to[i] = quad[uint8]{bit(x.a <= y.a), bit(x.b <= y.b), bit(x.c <= y.c), bit(x.d <= y.d)}
	}
}

func choose[T unsigned](o *operands) {
	to, xs, ys, zs := quads[T](o.result), quads[uint8](o.x), quads[T](o.y), quads[T](o.z)
	for i := o.from; i < o.to; i++ {
		x, y, z := xs[i], ys[i], zs[i]
		to[i] = quad[T]{pick(x.a, y.a, z.a), pick(x.b, y.b, z.b), pick(x.c, y.c, z.c), pick(x.d, y.d, z.d)}
	}
}

// convert is given only floats that fit an integer result.
func convert[From, To number](o *operands) {
	to, xs := quads[To](o.result), quads[From](o.x)
	for i := o.from; i < o.to; i++ {
		x := xs[i]
		to[i] = quad[To]{To(x.a), To(x.b), To(x.c), To(x.d)}
	}
}

// withBits returns a loop that keeps some bits of each lane, and then flips some.
func withBits[T unsigned](keep, flip T) func(*operands) {
	return func(o *operands) {
		to, xs := quads[T](o.result), quads[T](o.x)
		for i := o.from; i < o.to; i++ {
			x := xs[i]
			to[i] = quad[T]{x.a&keep ^ flip, x.b&keep ^ flip, x.c&keep ^ flip, x.d&keep ^ flip}
		}
	}
}

// The remaining operators are slow or rare enough for a call in each lane.

func unary[T, Result number](f func(x T) Result) func(*operands) {
	return func(o *operands) {
		to, xs := elements[Result](o.result), elements[T](o.x)
		for i := 4 * o.from; i < 4*o.to; i++ {
			to[i] = f(xs[i])
		}
	}
}

func pairwise[T number](f func(x, y T) T) func(*operands) {
	return func(o *operands) {
		to, xs, ys := elements[T](o.result), elements[T](o.x), elements[T](o.y)
		for i := 4 * o.from; i < 4*o.to; i++ {
			to[i] = f(xs[i], ys[i])
		}
	}
}

// Only a lane that is not active can divide by zero.
func quotient[T integer](x, y T) T  { return x / (y | T(bit(y == 0))) }
func remainder[T integer](x, y T) T { return x % (y | T(bit(y == 0))) }

func floatMinimum[T float](x, y T) T {
	if isNaN(x) != 0 || y < x {
		return y
	}
	return x
}

func floatMaximum[T float](x, y T) T {
	if isNaN(x) != 0 || y > x {
		return y
	}
	return x
}

func isNaN[T float](x T) uint8 { return bit(math.IsNaN(float64(x))) }
func isInf[T float](x T) uint8 { return bit(math.IsInf(float64(x), 0)) }
