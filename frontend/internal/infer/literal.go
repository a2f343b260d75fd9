package infer

import (
	"math"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// literal is a number whose range can be checked once its type is known.
type literal struct {
	node     typed.Exp
	integer  *syntax.IntLit // nil for a float
	negative bool
	suffixed bool // then it may overflow
}

// number checks a numeric literal, with its sign. It returns nil for any other expression.
func (in *inferrer) number(span diag.Span, e syntax.Exp, negative bool) typed.Exp {
	l := literal{negative: negative}
	suffix, among := "", numbers
	switch e := e.(type) { // partial
	case *syntax.IntLit:
		l.node, l.integer, suffix = &typed.IntLit{}, e, e.Suffix
	case *syntax.FloatLit:
		l.node, suffix, among = &typed.FloatLit{Value: withSign(e.Value, negative)}, e.Suffix, floats
	default:
		return nil
	}
	node := l.node.Info()
	node.Span = span
	if node.Type, l.suffixed = typed.PrimNamed(suffix); !l.suffixed {
		node.Type = in.freshPrim(span, among)
	}
	in.literals = append(in.literals, l)
	return l.node
}

func withSign(x float64, negative bool) float64 {
	if negative {
		return -x
	}
	return x
}

func (in *inferrer) finishLiteral(l literal) {
	node := l.node.Info()
	solved, _ := in.head(node.Type)
	prim := solved.(typed.Prim)
	node.Type = prim
	var fits bool
	if float, ok := l.node.(*typed.FloatLit); ok {
		fits = floatFits(float.Value, prim)
	} else if integer := l.node.(*typed.IntLit); prim.IsFloat() {
		in.Floats[integer] = withSign(l.integer.Float, l.negative)
		fits = floatFits(l.integer.Float, prim)
	} else {
		integer.Value, fits = wrap(l.integer.Value, l.negative, prim)
		fits = fits && !l.integer.Huge
	}
	if !fits && !l.suffixed {
		in.Diagnostics.Add(diag.Errorf(node.Span, "the literal `%s` is out of bounds for its type, `%s`", node.Span.Source(), prim).
			Hintf("use a wider type"))
		scope.Abandon()
	}
}

// floatFits lets an f16 literal overflow to infinity as long as it would fit an f32.
func floatFits(x float64, prim typed.Prim) bool {
	if prim != typed.F64 {
		x = float64(float32(x))
	}
	return !math.IsInf(x, 0)
}

// wrap reduces a number to the range of an integer type, and tells whether it was in it.
func wrap(magnitude uint64, negative bool, prim typed.Prim) (value int64, fits bool) {
	bits, unused := magnitude, 64-prim.Bits()
	if negative {
		bits = -magnitude
	}
	if !prim.IsSigned() {
		wrapped := bits << unused >> unused
		return int64(wrapped), wrapped == magnitude && (!negative || magnitude == 0)
	}
	limit := uint64(1) << (prim.Bits() - 1)
	return int64(bits) << unused >> unused, magnitude < limit || negative && magnitude == limit
}
