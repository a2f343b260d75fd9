package prim

import "math"

// These stand in where package math lacks a function or is off by many ulp.

// nearOverflow is where package math's exponential starts to overflow early on
// some processors, and its hyperbolic functions on all.
const nearOverflow = 709

func exp(x float64) float64 {
	if x > nearOverflow {
		half := math.Exp(x / 2)
		return half * half
	}
	return math.Exp(x)
}

func sinh(x float64) float64 {
	if math.Abs(x) > nearOverflow {
		return math.Copysign(cosh(x), x)
	}
	return math.Sinh(x)
}

func cosh(x float64) float64 {
	if math.Abs(x) > nearOverflow {
		half := math.Exp(math.Abs(x) / 2)
		return half / 2 * half
	}
	return math.Cosh(x)
}

// log scales subnormal numbers, which math.Log misreads on some processors.
func log(x float64) float64 {
	if 0 < x && x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

// log2 avoids the cancellation that math.Log2 suffers just above one.
func log2(x float64) float64 {
	if 1 < x && x < 2 {
		return math.Log(x) / math.Ln2
	}
	return math.Log2(x)
}

// log10 is exact at powers of ten.
func log10(x float64) float64 {
	r := log(x) / math.Ln10
	if n := math.Round(r); math.Abs(n) <= 308 && math.Pow10(int(n)) == x {
		return n
	}
	return r
}

// asin and acos keep their digits near one, where package math's lose them.
func asin(x float64) float64 { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }
func acos(x float64) float64 { return math.Atan2(math.Sqrt((1-x)*(1+x)), x) }

// sinPi and cosPi reduce their argument before they multiply by pi, so that
// the reduction is exact.
func sinPi(x float64) float64 {
	r := math.Remainder(x, 2)
	turn := math.Abs(r)
	switch turn = min(turn, 1-turn); {
	case turn == 0:
		return math.Copysign(0, x)
	case turn > 0.25:
		return math.Copysign(math.Cos(math.Pi*(0.5-turn)), r)
	default:
		return math.Copysign(math.Sin(math.Pi*turn), r)
	}
}

func cosPi(x float64) float64 {
	turn := math.Abs(math.Remainder(x, 2))
	if turn < 0.25 {
		return math.Cos(math.Pi * turn)
	}
	return sinPi(0.5 - turn)
}

func logGamma(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Inf(1)
	}
	if math.Abs(x) < 0x1p-1022 {
		return -log(math.Abs(x))
	}
	r, _ := math.Lgamma(x)
	return r
}

// atan2 keeps the sign of y where y/x underflows.
func atan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

// pow leaves to math.Pow the special cases and those that it gets exactly. Its
// repeated squaring loses an ulp for each unit of a large exponent.
func pow(x, y float64) float64 {
	fraction, _ := math.Frexp(math.Abs(x))
	whole := y == math.Trunc(y)
	if x == 0 || x == 1 || math.IsInf(x, 0) || math.IsNaN(x) || math.IsNaN(y) || math.Abs(y) == 0.5 ||
		whole && (math.Abs(y) <= 34 || fraction == 0.5) || !whole && x < 0 {
		return math.Pow(x, y)
	}
	high, low := preciseLog(math.Abs(x))
	product := float64(y * high)
	result := exp(product)
	if result != 0 && !math.IsInf(result, 0) {
		result += result * (math.FMA(y, high, -product) + y*low)
	}
	if x < 0 && math.Abs(math.Mod(y, 2)) == 1 {
		return -result
	}
	return result
}

// preciseLog returns the logarithm of a positive number as a sum of two. With x
// as m times a power of two and s = (m-1)/(m+1), log m is 2(s + s^3/3 + s^5/5 + ...).
func preciseLog(x float64) (high, low float64) {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	divisor, divisorLow := exactSum(m, 1)
	s := (m - 1) / divisor
	sLow := (math.FMA(-s, divisor, m-1) - s*divisorLow) / divisor
	var series float64
	for n := 27.0; n > 1; n -= 2 {
		series = (series + 1/n) * s * s
	}
	// ln2High has so few digits that its product with an exponent is exact.
	const ln2High = 0x1.62e42fep-1
	high, low = exactSum(float64(exponent)*ln2High, 2*s)
	return exactSum(high, low+2*sLow/(1-s*s)+2*s*series+float64(exponent)*(math.Ln2-ln2High))
}

// exactSum returns the rounded sum and what the rounding lost.
func exactSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}
