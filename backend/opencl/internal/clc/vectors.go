package clc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Vectors are written in Clang's dialect of OpenCL C. A vector of bools is an int8, in which a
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

func (p *Program) valueType(t prim.Type, vector bool) string {
	if vector {
		return p.vectorType(t)
	}
	return p.typeName(t)
}

func (p *Program) vectorType(t prim.Type) string {
	element := p.typeName(laneType(t))
	name := fmt.Sprint(element, imp.Lanes)
	return p.define(&p.prototypes, name, "typedef %s __attribute__((ext_vector_type(%d))) %s;", element, imp.Lanes, name)
}

func (p *Program) laneNumbers(t prim.Type) string {
	return fmt.Sprintf("(%s)(0, 1, 2, 3, 4, 5, 6, 7)", p.vectorType(t))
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

func (p *Program) convertLanes(x string, to prim.Type) string {
	return fmt.Sprintf("__builtin_convertvector(%s, %s)", x, p.vectorType(to))
}

// resizeMask changes the width of a mask's lanes: a comparison yields, and a choice takes, lanes as wide as its operands.
func (p *Program) resizeMask(mask string, from, to prim.Type) string {
	if laneType(from).Size() == laneType(to).Size() {
		return "(" + mask + ")"
	}
	return p.convertLanes(mask, laneType(to).Signed())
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
	case e.Op == prim.Neg, e.Type.IsFloat():
		return f.applyFloat(e)
	default:
		return f.infix(e), true
	}
}

func (p *Program) maskBits() string {
	return p.helper("mask_bits", `static inline int mask_bits(%s m) {
#ifdef __AVX2__
  return __builtin_ia32_movmskps256(__builtin_astype(m, %s));
#else
  m &= (int8)(1, 2, 4, 8, 16, 32, 64, 128);
  return m.s0 | m.s1 | m.s2 | m.s3 | m.s4 | m.s5 | m.s6 | m.s7;
#endif
}`, p.vectorType(prim.Bool), p.vectorType(prim.F32))
}

// runType is a vector in memory.
func (p *Program) runType(t prim.Type) string {
	return p.helper("run_"+t.String(), "typedef %s __attribute__((may_alias, aligned(%d))) run_%v;", p.vectorType(t), t.Size(), t)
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
	name := fmt.Sprintf("%s_%s_%v_%v", m.verb, spaceNames[space][2:], at.Type, indexType)
	if f.maskBits(); !f.defined[name] {
		f.helper(name, "%s", strings.NewReplacer(
			"NAME", name, "POINTER ", pointer, "VECTOR", f.vectorType(at.Type), "INDICES", f.vectorType(indexType),
			"RUN", spaceNames[space]+" "+f.runType(at.Type), "SIZE", strconv.Itoa(at.Type.Size()),
			"WIDE_MASK", f.resizeMask("m", prim.Bool, indexType),
			"IN_A_ROW", f.resizeMask("at == at.s0 + "+f.laneNumbers(indexType), indexType, prim.Bool),
		).Replace(m.source))
	}
	return fmt.Sprintf("%s((%s)%s%s%s, %s)", name, pointer, f.vars[at.Block].name, separator, f.operand(at.Index), f.list(operands))
}

var loadRun = mover{"load", `static inline VECTOR NAME(POINTER p, int8 m) {
#if defined(__AVX2__) && SIZE == 4
  return __builtin_astype(__builtin_ia32_maskloadd256((int8 *)(size_t)p, m), VECTOR);
#else
  if (mask_bits(m) == 255) return *(RUN *)p;
  VECTOR v = 0;
  #pragma nounroll
  for (int lane = 0; lane < 8; lane++) if (m[lane]) v[lane] = p[lane];
  return v;
#endif
}`}

var storeRun = mover{"store", `static inline void NAME(POINTER p, int8 m, VECTOR v) {
  if (mask_bits(m) == 255) { *(RUN *)p = v; return; }
#if defined(__AVX2__) && SIZE == 4
  __builtin_ia32_maskstored256((int8 *)(size_t)p, m, __builtin_astype(v, int8));
#else
  #pragma nounroll
  for (int lane = 0; lane < 8; lane++) if (m[lane]) p[lane] = v[lane];
#endif
}`}

// Indices are often in a row after all, as clamped ones are. A lane that is left out
// reads the block's first element.
var gather = mover{"gather", `static inline VECTOR NAME(POINTER p, INDICES at, int8 m) {
  if (mask_bits(m & IN_A_ROW) == 255) return *(RUN *)(p + at.s0);
  at &= WIDE_MASK;
  return (VECTOR)(p[at.s0], p[at.s1], p[at.s2], p[at.s3], p[at.s4], p[at.s5], p[at.s6], p[at.s7]);
}`}

var scatter = mover{"scatter", `static inline void NAME(POINTER p, INDICES at, int8 m, VECTOR v) {
  if (mask_bits(m & IN_A_ROW) == 255) { *(RUN *)(p + at.s0) = v; return; }
  for (int left = mask_bits(m); left != 0; left &= left - 1) p[at[__builtin_ctz(left)]] = v[__builtin_ctz(left)];
}`}
