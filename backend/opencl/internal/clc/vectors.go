package clc

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// This file writes the expressions and memory accesses of a vectorised loop, in
// Clang's dialect of OpenCL C.

// laneType is the type of a vector's elements. A true lane has all its bits set.
func laneType(t prim.Type) prim.Type {
	if t == prim.Bool {
		return prim.I32
	}
	return t
}

// signedLike is the type of the lanes of a comparison on t.
func signedLike(t prim.Type) prim.Type { return laneType(t).Unsigned() - prim.U8 + prim.I8 }

func (p *Program) vectorType(t prim.Type) string {
	element := p.typeName(laneType(t))
	name := fmt.Sprint(element, lanes)
	if p.isNew(name) {
		fmt.Fprintf(&p.prototypes, "typedef %s __attribute__((ext_vector_type(%d))) %s;\n", element, lanes, name)
	}
	return name
}

func (p *plan) vectorName(name imp.Name) string { return p.vars[name].name + "_lanes" }

func (p *plan) splat(t prim.Type, scalar string) string {
	if t == prim.Bool {
		scalar = "-(int)(" + scalar + ")"
	}
	return fmt.Sprintf("(%s)(%s)", p.vectorType(t), scalar)
}

func (p *Program) laneNumbers(t prim.Type) string {
	return fmt.Sprintf("(%s)(0, 1, 2, 3, 4, 5, 6, 7)", p.vectorType(t))
}

func (p *Program) converted(x string, to prim.Type) string {
	return fmt.Sprintf("__builtin_convertvector(%s, %s)", x, p.vectorType(to))
}

func (p *Program) reinterpreted(x string, to prim.Type) string {
	return fmt.Sprintf("__builtin_astype(%s, %s)", x, p.vectorType(to))
}

// resized turns a mask with lanes as wide as one type into one for another.
func (p *Program) resized(mask string, from, to prim.Type) string {
	if signedLike(from) == signedLike(to) {
		return "(" + mask + ")"
	}
	return p.converted(mask, signedLike(to))
}

func (p *Program) blend(t prim.Type, mask, yes, no string) string {
	return fmt.Sprintf("%s ? %s : %s", p.resized(mask, prim.Bool, t), yes, no)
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

func (p *Program) anyOf(mask string) string { return p.maskBits() + "(" + mask + ")" }

// vector returns a variable that holds an expression in each lane of the mask.
func (p *plan) vector(expr imp.Expr, mask string) string {
	t := p.typeOf(expr)
	var text string
	switch p.shapeOf(expr) {
	case consecutive:
		u := t.Unsigned()
		text = p.reinterpreted(p.splat(u, fmt.Sprintf("(%s)%s", p.typeName(u), p.operand(expr)))+" + "+p.laneNumbers(u), t)
	case varying:
		switch e := expr.(type) {
		case *imp.Ref:
			return p.vectorName(e.Var)
		case *imp.Apply:
			text = p.applyLanes(e, mask)
		case *imp.Convert:
			text = p.converted(p.vector(e.Value, mask), e.To)
		case *imp.Bitcast:
			text = p.reinterpreted(p.vector(e.Value, mask), e.To)
		case *imp.Load:
			text = p.loadLanes(e.From, mask)
		default:
		}
	default:
		text = p.splat(t, p.expr(expr))
	}
	return p.temporary(p.vectorType(t), text)
}

func (f *function) typeOf(e imp.Expr) prim.Type {
	return imp.TypeOf(e, func(name imp.Name) prim.Type { return f.vars[name].Type })
}

func (p *plan) applyLanes(e *imp.Apply, mask string) string {
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = p.vector(arg, mask)
	}
	t, x, y := e.Type, args[0], args[len(args)-1]
	switch e.Op {
	case prim.Eq, prim.Ne, prim.Lt, prim.Le:
		return p.resized(x+" "+symbols[e.Op]+" "+y, t, prim.Bool)
	case prim.IsNaN:
		return p.resized(x+" != "+x, t, prim.Bool)
	case prim.IsInf:
		infinity := p.splat(t, p.constant(prim.FloatValue(t, math.Inf(1))))
		return p.resized(fmt.Sprintf("(%s == %s) | (%[1]s == -%[2]s)", x, infinity), t, prim.Bool)
	case prim.Select:
		return p.blend(t, x, args[1], y)
	case prim.Not:
		return "~" + x
	case prim.Neg:
		return "-" + x
	case prim.Add, prim.Sub, prim.Mul, prim.Div, prim.Quot, prim.Rem, prim.And, prim.Or, prim.Xor, prim.Shl, prim.Shr:
		// Vectors are not promoted, and wrap.
		if e.Op != prim.Rem || t.IsInt() {
			return x + " " + symbols[e.Op] + " " + y
		}
	default:
	}
	switch {
	case t.IsFloat() && (e.Op == prim.Sin || e.Op == prim.Cos || e.Op == prim.Tan):
		// PoCL gets the small angles wrong in a vector that also has a large one.
		limit, result := p.splat(t, "0x1p20f"), p.temporary(p.vectorType(t), "0")
		small := p.resized(fmt.Sprintf("(%s < %s) & (%[1]s > -%[2]s)", x, limit), t, prim.Bool)
		p.block(fmt.Sprintf("if (%s(%s) == 255)", p.maskBits(), small), func() { p.line("%s = %s;", result, p.callLanes(e, args)) })
		p.block("else", func() { p.line("%s = %s;", result, p.eachLane(e, args, mask)) })
		return result
	case t.IsFloat() && hasVectorForm(e.Op, t):
		return p.callLanes(e, args)
	case e.Op == prim.Abs:
		return fmt.Sprintf("%[1]s < %[2]s ? -%[1]s : %[1]s", x, p.splat(t, "0"))
	case e.Op == prim.Min:
		return fmt.Sprintf("%[1]s < %[2]s ? %[1]s : %[2]s", x, y)
	case e.Op == prim.Max:
		return fmt.Sprintf("%[1]s < %[2]s ? %[2]s : %[1]s", x, y)
	case e.Op == prim.Mad:
		return fmt.Sprintf("%s(%s)", p.mad(p.vectorType(t)), strings.Join(args, ", "))
	case e.Op == prim.MulHi && t == prim.U32:
		return p.converted(fmt.Sprintf("%s * %s >> 32", p.converted(x, prim.U64), p.converted(y, prim.U64)), t)
	}
	return p.eachLane(e, args, mask)
}

// hasVectorForm lists the float built-ins whose vector forms are trusted.
func hasVectorForm(op prim.Op, t prim.Type) bool {
	switch op {
	case prim.Pow:
		// PoCL's is wrong for f64: in half of the lanes always, and in all on denormals.
		return t == prim.F32
	case prim.Abs, prim.Min, prim.Max, prim.Floor, prim.Ceil, prim.Trunc, prim.Round, prim.Sqrt, prim.Rsqrt, prim.Fma, prim.Copysign,
		prim.Exp, prim.Log, prim.Log2, prim.Log10, prim.Sin, prim.Cos, prim.Tan, prim.Tanh, prim.Atan, prim.Atan2:
		return true
	default:
		return false
	}
}

// callLanes calls the vector form of a built-in.
func (p *plan) callLanes(e *imp.Apply, args []string) string {
	params := make([]string, len(args))
	for i := range params {
		params[i] = p.vectorType(e.Op.Operand(e.Type, i))
	}
	return fmt.Sprintf("%s(%s)", p.builtin(pure, params[0], floatBuiltin(e.Op), params...), strings.Join(args, ", "))
}

// eachLane applies the scalar form of an operator to each lane.
func (p *plan) eachLane(e *imp.Apply, args []string, mask string) string {
	result := p.temporary(p.vectorType(e.Op.Result(e.Type)), "0")
	one := &imp.Apply{Op: e.Op, Type: e.Type}
	for _, arg := range args {
		one.Args = append(one.Args, p.laneOf(arg))
	}
	p.inTurn(mask, func() { p.line("%s[lane] = %s;", result, p.expr(one)) })
	return result
}

// inTurn writes scalar code for each lane of a mask.
func (p *plan) inTurn(mask string, body func()) {
	p.block(fmt.Sprintf("for (int left = %s; left != 0; left &= left - 1)", p.anyOf(mask)), func() {
		p.line("int lane = __builtin_ctz(left);")
		body()
	})
}

// laneOf returns an expression for scalar code in a loop over the lanes.
func (p *plan) laneOf(vector string) imp.Expr {
	p.vars = append(p.vars, variable{name: vector + "[lane]"})
	return imp.Var(imp.Name(len(p.vars) - 1))
}

func (p *plan) blockName(block imp.Name) string {
	if p.ownedByLane(block) {
		return p.vectorName(block)
	}
	return p.vars[block].name
}

// access returns the arguments that say where the lanes' elements are: a pointer to
// a run of them or, if indexType is set, a pointer and a vector of indices.
func (p *plan) access(at imp.Address, mask string) (where string, indexType prim.Type) {
	block := fmt.Sprintf("(%s)%s", p.pointerType(p.vars[at.Block].Space, at.Type), p.blockName(at.Block))
	// A lane that is left out may be before the block's start.
	indexType = signedLike(p.typeOf(at.Index))
	switch s, owned := p.shapeOf(at.Index), p.ownedByLane(at.Block); {
	case owned && s == uniform:
		return fmt.Sprintf("%s + %d * %s", block, lanes, p.operand(at.Index)), 0
	case !owned && s == consecutive:
		return fmt.Sprintf("%s + (%s)%s", block, p.typeName(indexType), p.operand(at.Index)), 0
	}
	index := p.converted(p.vector(at.Index, mask), indexType)
	if p.ownedByLane(at.Block) {
		index = fmt.Sprintf("%s * %d + %s", index, lanes, p.laneNumbers(indexType))
	}
	return block + ", " + index, indexType
}

func (p *plan) loadLanes(from imp.Address, mask string) string {
	where, indexType := p.access(from, mask)
	if indexType == 0 && p.ownedByLane(from.Block) {
		return p.ownRun(from.Type, where)
	} else if indexType != 0 {
		return fmt.Sprintf("%s(%s, %s)", p.mover("gather", gatherLanes, from, indexType), where, mask)
	}
	return fmt.Sprintf("%s(%s, %s)", p.mover("load", loadLanes, from, prim.I32), where, mask)
}

func (p *plan) storeLanes(s *imp.Store, mask string) {
	value := p.vector(s.Value, mask)
	if where, indexType := p.access(s.To, mask); indexType != 0 {
		p.line("%s(%s, %s, %s);", p.mover("scatter", scatterLanes, s.To, indexType), where, mask, value)
	} else if p.ownedByLane(s.To.Block) {
		run := p.ownRun(s.To.Type, where)
		p.line("%s = %s;", run, p.blend(s.To.Type, mask, value, run))
	} else {
		p.line("%s(%s, %s, %s);", p.mover("store", storeLanes, s.To, prim.I32), where, mask, value)
	}
}

// runType is a vector in memory.
func (p *Program) runType(t prim.Type) string {
	return p.helper("run_"+t.String(), "typedef %s __attribute__((may_alias, aligned(%d))) run_%v;", p.vectorType(t), t.Size(), t)
}

// ownRun is an element of every lane's own block. It is there for those left out too.
func (p *Program) ownRun(t prim.Type, where string) string {
	return fmt.Sprintf("*(__private %s *)(%s)", p.runType(t), where)
}

// mover names a function that moves a vector from or to memory, made from a template.
func (p *plan) mover(verb, template string, at imp.Address, indexType prim.Type) string {
	t, space := at.Type, p.vars[at.Block].Space
	name := fmt.Sprintf("%s_%s_%v_%v", verb, spaceNames[space][2:], t, indexType)
	if p.defined[name] {
		return name
	}
	vector, run := p.vectorType(t), p.runType(t)
	p.maskBits()
	return p.helper(name, "%s", strings.NewReplacer(
		"NAME", name, "POINTER ", p.pointerType(space, t), "VECTOR", vector, "INDICES", p.vectorType(indexType),
		"RUN", spaceNames[space]+" "+run, "SIZE", strconv.Itoa(t.Size()),
		"WIDE_MASK", p.resized("m", prim.Bool, indexType),
		"IN_A_ROW", p.resized("at == at.s0 + "+p.laneNumbers(indexType), indexType, prim.Bool),
	).Replace(template))
}

const loadLanes = `static inline VECTOR NAME(POINTER p, int8 m) {
#if defined(__AVX2__) && SIZE == 4
  return __builtin_astype(__builtin_ia32_maskloadd256((int8 *)(size_t)p, m), VECTOR);
#else
  if (mask_bits(m) == 255) return *(RUN *)p;
  VECTOR v = 0;
  #pragma nounroll
  for (int lane = 0; lane < 8; lane++) if (m[lane]) v[lane] = p[lane];
  return v;
#endif
}`

const storeLanes = `static inline void NAME(POINTER p, int8 m, VECTOR v) {
  if (mask_bits(m) == 255) { *(RUN *)p = v; return; }
#if defined(__AVX2__) && SIZE == 4
  __builtin_ia32_maskstored256((int8 *)(size_t)p, m, __builtin_astype(v, int8));
#else
  #pragma nounroll
  for (int lane = 0; lane < 8; lane++) if (m[lane]) p[lane] = v[lane];
#endif
}`

// Indices are often in a row after all, as clamped ones are. A lane that is left out
// reads the block's first element.
const gatherLanes = `static inline VECTOR NAME(POINTER p, INDICES at, int8 m) {
  if (mask_bits(m & IN_A_ROW) == 255) return *(RUN *)(p + at.s0);
  at &= WIDE_MASK;
  return (VECTOR)(p[at.s0], p[at.s1], p[at.s2], p[at.s3], p[at.s4], p[at.s5], p[at.s6], p[at.s7]);
}`

const scatterLanes = `static inline void NAME(POINTER p, INDICES at, int8 m, VECTOR v) {
  if (mask_bits(m & IN_A_ROW) == 255) { *(RUN *)(p + at.s0) = v; return; }
  for (int left = mask_bits(m); left != 0; left &= left - 1) p[at[__builtin_ctz(left)]] = v[__builtin_ctz(left)];
}`
