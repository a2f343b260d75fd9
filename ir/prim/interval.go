package prim

import (
	"math"
	"math/bits"
)

// Interval bounds an integer, or a bool as 0 or 1, with both ends included. It bounds
// Value.Int, so a u64 is read as the i64 with the same bits: see Ordered.
type Interval struct{ Lo, Hi int64 }

// unbounded is the interval of a 64-bit integer, and of anything that is no integer.
var unbounded = Interval{math.MinInt64, math.MaxInt64}

// Point is the interval that holds only n.
func Point(n int64) Interval { return Interval{n, n} }

// Interval holds every value of t. For a float it is that of i64, and says nothing.
func (t Type) Interval() Interval {
	switch {
	case t == Bool:
		return Interval{0, 1}
	case !t.IsInt() || t.Bits() == 64:
		return unbounded
	case t.IsSigned():
		return Interval{-1 << (t.Bits() - 1), 1<<(t.Bits()-1) - 1}
	default:
		return Interval{0, 1<<t.Bits() - 1}
	}
}

// Interval holds only v, unless v is a float.
func (v Value) Interval() Interval {
	if v.Type.IsFloat() {
		return unbounded
	}
	return Point(v.Int())
}

// IsPoint reports whether x holds one number.
func (x Interval) IsPoint() bool { return x.Lo == x.Hi }

// IsEmpty reports whether x holds no number. Only Intersect and AssumeAtMost make such
// an interval, and no arithmetic takes one.
func (x Interval) IsEmpty() bool { return x.Lo > x.Hi }

// NonNegative reports whether x holds no negative number.
func (x Interval) NonNegative() bool { return x.Lo >= 0 }

// Contains reports whether x holds n.
func (x Interval) Contains(n int64) bool { return x.Lo <= n && n <= x.Hi }

// Within reports whether outer holds all that x does.
func (x Interval) Within(outer Interval) bool { return outer.Lo <= x.Lo && x.Hi <= outer.Hi }

// Ordered reports whether values of type t in x are the numbers that x says. A u64 from
// 2^63 on is not, and compares as larger than those with a larger Int.
func (x Interval) Ordered(t Type) bool { return t != U64 || x.NonNegative() }

// Union is the least interval that holds both.
func (x Interval) Union(y Interval) Interval { return Interval{min(x.Lo, y.Lo), max(x.Hi, y.Hi)} }

// Intersect holds what both do, and may be empty.
func (x Interval) Intersect(y Interval) Interval { return Interval{max(x.Lo, y.Lo), min(x.Hi, y.Hi)} }

// Plus bounds the true sum. If that may not fit an i64, it returns false and all of i64.
func (x Interval) Plus(y Interval) (Interval, bool) {
	lo, hi := x.Lo+y.Lo, x.Hi+y.Hi
	if (lo < x.Lo) != (y.Lo < 0) || (hi < x.Hi) != (y.Hi < 0) {
		return unbounded, false
	}
	return Interval{lo, hi}, true
}

// Minus is like Plus, for the difference.
func (x Interval) Minus(y Interval) (Interval, bool) {
	lo, hi := x.Lo-y.Hi, x.Hi-y.Lo
	if (lo > x.Lo) != (y.Hi < 0) || (hi > x.Hi) != (y.Lo < 0) {
		return unbounded, false
	}
	return Interval{lo, hi}, true
}

// Times is like Plus, for the product.
func (x Interval) Times(y Interval) (Interval, bool) {
	product := Point(x.Lo * y.Lo)
	for _, a := range [...]int64{x.Lo, x.Hi} {
		for _, b := range [...]int64{y.Lo, y.Hi} {
			if high, low := bits.Mul64(magnitude(a), magnitude(b)); high != 0 || low > math.MaxInt64 {
				return unbounded, false
			}
			product = product.Union(Point(a * b))
		}
	}
	return product, true
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// AssumeAtMost tightens the intervals of two numbers a and b, given that a + gap <= b holds
// without wrapping. An empty result means that it cannot hold.
func AssumeAtMost(a, b Interval, gap int64) (Interval, Interval) {
	if highest, ok := Point(b.Hi).Minus(Point(gap)); ok {
		a.Hi = min(a.Hi, highest.Hi)
	}
	if lowest, ok := Point(a.Lo).Plus(Point(gap)); ok {
		b.Lo = max(b.Lo, lowest.Lo)
	}
	return a, b
}
