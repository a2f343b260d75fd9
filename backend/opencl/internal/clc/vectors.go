package clc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Vectors are written in Clang's dialect of OpenCL C. A vector of bools is one of ints, in which a
// true lane has all its bits set.

func (f *function) isVector(e imp.Expr) bool {
	return imp.IsVector(e, func(name imp.Name) bool { return f.vars[name].Vector })
}

func (f *function) typeOf(e imp.Expr) prim.Type {
	return imp.TypeOf(e, func(name imp.Name) prim.Type { return f.vars[name].Type })
}

func laneType(t prim.Type) prim.Type {
	if t == prim.Bool {
		return prim.I32
	}
	return t
}

func (u *unit) valueType(t prim.Type, vector bool) string {
	if vector {
		return u.vectorType(t)
	}
	return u.typeName(t)
}

func (u *unit) vectorType(t prim.Type) string {
	element := u.typeName(laneType(t))
	name := fmt.Sprint(element, u.lanes)
	return u.define(&u.prototypes, name, "typedef %s __attribute__((ext_vector_type(%d))) %s;", element, u.lanes, name)
}

// eachLane joins a text for each lane, in which # stands for its number.
func (u *unit) eachLane(text, separator string) string {
	texts := make([]string, u.lanes)
	for lane := range texts {
		texts[lane] = strings.ReplaceAll(text, "#", strconv.Itoa(lane))
	}
	return strings.Join(texts, separator)
}

func (u *unit) laneNumbers(t prim.Type) string {
	return fmt.Sprintf("(%s)(%s)", u.vectorType(t), u.eachLane("#", ", "))
}

func (f *function) ramp(e *imp.Ramp) string {
	switch t := f.typeOf(e); {
	case t == prim.Bool:
		return fmt.Sprintf("(%s)(-(int)%s)", f.vectorType(t), f.operand(e.Base))
	case e.Ascending:
		return fmt.Sprintf("(%s)(%s) + %s", f.vectorType(t), f.expr(e.Base), f.laneNumbers(t))
	default:
		return fmt.Sprintf("(%s)(%s)", f.vectorType(t), f.expr(e.Base))
	}
}

func (u *unit) convertLanes(x string, to prim.Type) string {
	return fmt.Sprintf("__builtin_convertvector(%s, %s)", x, u.vectorType(to))
}

// resizeMask changes the width of a mask's lanes: a comparison yields, and a choice takes, lanes as wide as its operands.
func (u *unit) resizeMask(mask string, from, to prim.Type) string {
	if laneType(from).Size() == laneType(to).Size() {
		return "(" + mask + ")"
	}
	return u.convertLanes(mask, laneType(to).Signed())
}

// applyLanes needs no care for overflow, as vectors are not promoted, and wrap.
func (f *function) applyLanes(e *imp.Apply) (text string, infix bool) {
	switch {
	case e.Op == prim.Eq, e.Op == prim.Ne, e.Op == prim.Lt, e.Op == prim.Le:
		return f.resizeMask(f.infix(e), e.Type, prim.Bool), false
	case e.Op == prim.Select:
		return fmt.Sprintf("%s ? %s : %s", f.resizeMask(f.expr(e.Args[0]), prim.Bool, e.Type), f.operand(e.Args[1]), f.operand(e.Args[2])), true
	case e.Op == prim.Not:
		return "~" + f.operand(e.Args[0]), false
	case elementwise[e.Op] != "":
		return f.applyElementwise(e), false
	case e.Op == prim.Neg, e.Type.IsFloat():
		return f.applyFloat(e)
	default:
		return f.infix(e), true
	}
}

// elementwise names the float operators that Clang has instructions for, from version 14 on. The
// driver's own functions take a wide vector apart, and are not always inlined.
var elementwise = map[prim.Op]string{
	prim.Abs: "abs", prim.Min: "min", prim.Max: "max", prim.Floor: "floor", prim.Ceil: "ceil", prim.Trunc: "trunc", prim.Round: "roundeven",
}

func (f *function) applyElementwise(e *imp.Apply) string {
	own := f.overload(floatBuiltin(e.Op), e)
	return f.invoke(f.helper(own+"_lanes", `#if __has_builtin(__builtin_elementwise_%[2]s)
#define %[1]s_lanes __builtin_elementwise_%[2]s
#else
#define %[1]s_lanes %[1]s
#endif`, own, elementwise[e.Op]), e.Args)
}

// inLanes defines a function from a template, under a name with the width of its vectors.
func (u *unit) inLanes(name, template string, replacements ...string) string {
	name = fmt.Sprintf("%s_x%d", name, u.lanes)
	if u.defined[name] {
		return name
	}
	return u.helper(name, "%s", strings.NewReplacer(append(replacements,
		"NAME", name, "ALL_LANES", strconv.Itoa(1<<u.lanes-1), "LANES", strconv.Itoa(u.lanes),
		"MASK", u.vectorType(prim.Bool), "BITS", fmt.Sprint("mask_bits_x", u.lanes),
		"HAS_AVX512", "defined(__AVX512DQ__) && defined(__AVX512BW__) && defined(__AVX512VL__)",
	)...).Replace(template))
}

func (u *unit) maskBits() string {
	return u.inLanes("mask_bits", `static inline int NAME(MASK m) {
#if HAS_AVX512 && LANES == 16
  return __builtin_ia32_cvtd2mask512(m);
#elif HAS_AVX512
  return __builtin_ia32_cvtd2mask256(m);
#elif LANES == 8 && defined(__AVX2__)
  return __builtin_ia32_movmskps256(__builtin_astype(m, FLOATS));
#else
  return EACH_BIT;
#endif
}`, "FLOATS", u.vectorType(prim.F32), "EACH_BIT", u.eachLane("m[#] & 1 << #", " | "))
}
