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
		"WIDE_X86", fmt.Sprint(u.lanes, " == 16 && defined(__AVX512DQ__) && defined(__AVX512BW__) && defined(__AVX512VL__)"),
	)...).Replace(template))
}

func (u *unit) maskBits() string {
	return u.inLanes("mask_bits", `static inline int NAME(MASK m) {
#if WIDE_X86
  return __builtin_ia32_cvtd2mask512(m);
#elif LANES == 8 && defined(__AVX2__)
  return __builtin_ia32_movmskps256(__builtin_astype(m, FLOATS));
#else
  return EACH_BIT;
#endif
}`, "FLOATS", u.vectorType(prim.F32), "EACH_BIT", u.eachLane("m[#] & 1 << #", " | "))
}

// runType is a vector in memory.
func (u *unit) runType(t prim.Type) string {
	name := fmt.Sprintf("run_%v_x%d", t, u.lanes)
	return u.helper(name, "typedef %s __attribute__((may_alias, aligned(%d))) %s;", u.vectorType(t), t.Size(), name)
}

// isFullRun reports whether an access is to consecutive elements, for all lanes.
func (f *function) isFullRun(at imp.Address, mask imp.Expr) bool {
	return !f.isVector(at.Index) && imp.Equal(mask, &imp.Ramp{Base: imp.Int(prim.Bool, 1)})
}

// place is an element or, given a mask, a full run.
func (f *function) place(at imp.Address, mask imp.Expr) string {
	if mask == nil {
		return f.element(at)
	}
	return fmt.Sprintf("(*(%s %s *)&%s)", spaceNames[f.vars[at.Block].Space], f.runType(at.Type), f.element(at))
}

// mover is the template of a function that moves some lanes of a vector from or to memory.
type mover struct{ verb, source string }

// moveLanes calls run for a scalar index, and else scattered.
func (f *function) moveLanes(run, scattered mover, at imp.Address, operands ...imp.Expr) string {
	space := f.vars[at.Block].Space
	pointer := f.pointerType(space, at.Type)
	m, separator, indexType := run, " + ", prim.I32
	if f.isVector(at.Index) {
		m, separator, indexType = scattered, ", ", f.typeOf(at.Index)
	}
	inlined := ""
	if space == imp.Shared { // see unit.function
		inlined = "__attribute__((always_inline)) "
	}
	f.maskBits()
	name := f.inLanes(fmt.Sprintf("%s_%s_%v_%v", m.verb, spaceNames[space][2:], at.Type, indexType), m.source,
		"INLINED ", inlined, "POINTER ", pointer, "VECTOR", f.vectorType(at.Type), "WORDS", f.vectorType(at.Type.Signed()), "INDICES", f.vectorType(indexType),
		"RUN", spaceNames[space]+" "+f.runType(at.Type), "SIZE", strconv.Itoa(at.Type.Size()),
		"ELEMENTS", f.eachLane("p[at[#]]", ", "), "WIDENED", f.resizeMask("m", prim.Bool, indexType),
		"IN_A_ROW", f.resizeMask("at == at.s0 + "+f.laneNumbers(indexType), indexType, prim.Bool))
	return fmt.Sprintf("%s((%s)%s%s%s, %s)", name, pointer, f.vars[at.Block].name, separator, f.operand(at.Index), f.list(operands))
}

var loadRun = mover{"load", `static inline INLINED VECTOR NAME(POINTER p, MASK m) {
#if WIDE_X86 && SIZE == 1
  return __builtin_astype(__builtin_ia32_loaddquqi128_mask((void *)(size_t)p, (WORDS)0, BITS(m)), VECTOR);
#elif WIDE_X86 && SIZE == 2
  return __builtin_astype(__builtin_ia32_loaddquhi256_mask((void *)(size_t)p, (WORDS)0, BITS(m)), VECTOR);
#elif WIDE_X86 && SIZE == 4
  return __builtin_astype(__builtin_ia32_loaddqusi512_mask((void *)(size_t)p, (WORDS)0, BITS(m)), VECTOR);
#elif WIDE_X86
  WORDS w = 0;
  w.lo = __builtin_ia32_loaddqudi512_mask((void *)(size_t)p, w.lo, BITS(m));
  w.hi = __builtin_ia32_loaddqudi512_mask((void *)(size_t)(p + 8), w.hi, BITS(m) >> 8);
  return __builtin_astype(w, VECTOR);
#elif LANES == 8 && defined(__AVX2__) && SIZE == 4
  return __builtin_astype(__builtin_ia32_maskloadd256((WORDS *)(size_t)p, m), VECTOR);
#else
  if (BITS(m) == ALL_LANES) return *(RUN *)p;
  VECTOR v = 0;
  #pragma nounroll
  for (int lane = 0; lane < LANES; lane++) if (m[lane]) v[lane] = p[lane];
  return v;
#endif
}`}

var storeRun = mover{"store", `static inline INLINED void NAME(POINTER p, MASK m, VECTOR v) {
  WORDS w = __builtin_astype(v, WORDS);
#if WIDE_X86 && SIZE == 1
  __builtin_ia32_storedquqi128_mask((void *)(size_t)p, w, BITS(m));
#elif WIDE_X86 && SIZE == 2
  __builtin_ia32_storedquhi256_mask((void *)(size_t)p, w, BITS(m));
#elif WIDE_X86 && SIZE == 4
  __builtin_ia32_storedqusi512_mask((void *)(size_t)p, w, BITS(m));
#elif WIDE_X86
  __builtin_ia32_storedqudi512_mask((void *)(size_t)p, w.lo, BITS(m));
  __builtin_ia32_storedqudi512_mask((void *)(size_t)(p + 8), w.hi, BITS(m) >> 8);
#else
  if (BITS(m) == ALL_LANES) { *(RUN *)p = v; return; }
#if LANES == 8 && defined(__AVX2__) && SIZE == 4
  __builtin_ia32_maskstored256((WORDS *)(size_t)p, m, w);
#else
  #pragma nounroll
  for (int lane = 0; lane < LANES; lane++) if (m[lane]) p[lane] = v[lane];
#endif
#endif
}`}

// Indices are often in a row after all, as clamped ones are. A lane that is left out
// reads the block's first element.
var gather = mover{"gather", `static inline INLINED VECTOR NAME(POINTER p, INDICES at, MASK m) {
  if (BITS(m & IN_A_ROW) == ALL_LANES) return *(RUN *)(p + at.s0);
  at &= WIDENED;
  return (VECTOR)(ELEMENTS);
}`}

var scatter = mover{"scatter", `static inline INLINED void NAME(POINTER p, INDICES at, MASK m, VECTOR v) {
  if (BITS(m & IN_A_ROW) == ALL_LANES) { *(RUN *)(p + at.s0) = v; return; }
  for (int left = BITS(m); left != 0; left &= left - 1) p[at[__builtin_ctz(left)]] = v[__builtin_ctz(left)];
}`}
