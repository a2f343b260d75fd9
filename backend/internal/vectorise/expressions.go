package vectorise

import (
	"math"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// A build.Value may be a vector here. Its Type is then that of the lanes.

func broadcast(x build.Value) build.Value {
	return build.Value{Expr: &imp.Ramp{Base: x.Expr}, Type: x.Type}
}

func ascending(first build.Value) build.Value {
	return build.Value{Expr: &imp.Ramp{Base: first.Expr, Ascending: true}, Type: first.Type}
}

// ramp returns the vector of a linear shape whose first lane is given.
func ramp(first build.Value, s shape) build.Value {
	switch s {
	case uniform:
		return broadcast(first)
	case consecutive:
		return ascending(first)
	default:
		return build.Value{Expr: imp.StridedFrom(first.Type, first.Expr, s.step), Type: first.Type}
	}
}

func maskBits(mask build.Value) build.Value {
	return build.Value{Expr: &imp.MaskBits{Mask: mask.Expr}, Type: prim.I32}
}

func anyLane(mask build.Value) build.Value { return maskBits(mask).NonZero() }

// lowestBit is the position of the lowest bit that is set in an i32 variable. OpenCL C 1.2 has no Ctz.
func lowestBit(x build.Value) build.Value {
	return build.Int32(31).Sub(build.Op(prim.Clz, prim.I32, x.And(x.Neg())))
}

// newVector and letVector are Builder.Var and Builder.Let for vectors.
func (p *plan) newVector(hint string, x build.Value) build.Value {
	variable := p.Var(hint, x)
	p.Decl(variable.Name()).Vector = true
	return variable
}

func (p *plan) letVector(hint string, x build.Value) build.Value {
	if _, isVariable := x.Expr.(*imp.Ref); isVariable {
		return x
	}
	return p.newVector(hint, x)
}

// held is the variable that stands for one of the input: a vector if it varies.
func (p *plan) held(name imp.Name) build.Value {
	if v := p.facts[name]; v.shape == varying {
		return v.vector
	}
	return p.ValueOf(imp.Var(name))
}

// valueFor rewrites an expression so that it can be assigned to what held returns.
func (p *plan) valueFor(name imp.Name, e imp.Expr, active build.Value) build.Value {
	if p.facts[name].shape == varying {
		return p.vector(e, active)
	} else if p.Decl(name).ForFailure {
		return p.ofFirstLane(e, active)
	}
	return p.ValueOf(e)
}

// vector returns an expression's value in each active lane, and emits what must run before it.
func (p *plan) vector(expr imp.Expr, active build.Value) build.Value {
	if s := p.shapeOf(expr); s != varying {
		return ramp(p.ValueOf(expr), s)
	}
	switch e := expr.(type) { // partial
	case *imp.Apply:
		return p.apply(e, active)
	case *imp.Convert:
		return p.vector(e.Value, active).To(e.To)
	case *imp.Bitcast:
		return p.vector(e.Value, active).Bitcast(e.To)
	case *imp.Load:
		from, mask := p.access(e.From, active)
		return p.ValueOf(&imp.Load{From: from, Mask: mask.Expr})
	default: // nothing else can vary
		return p.held(e.(*imp.Ref).Var)
	}
}

func (p *plan) vectors(exprs []imp.Expr, active build.Value) []build.Value {
	return list.Map(exprs, func(e imp.Expr) build.Value { return p.vector(e, active) })
}

func (p *plan) apply(e *imp.Apply, active build.Value) build.Value {
	if e.Op == prim.MulHi && e.Type == prim.U64 { // no processor has it on vectors
		product := build.HighProduct(p.ValueOf(e.Args[0]), p.ValueOf(e.Args[1]), func(v build.Value) build.Value { return v })
		return p.vector(product.Expr, active)
	}
	op, t, args := e.Op, e.Type, p.vectors(e.Args, active)
	let := func(i int) build.Value { args[i] = p.letVector("", args[i]); return args[i] }
	switch {
	case op == prim.IsNaN:
		return let(0).Ne(let(0))
	case op == prim.IsInf:
		return args[0].Abs().Eq(broadcast(build.Float(t, math.Inf(1))))
	case op == prim.Abs && t.IsInt():
		return let(0).Lt(broadcast(build.Zero(t))).Select(let(0).Neg(), let(0))
	case op == prim.Min && t.IsInt():
		return let(0).Lt(let(1)).Select(let(0), let(1))
	case op == prim.Max && t.IsInt():
		return let(0).Lt(let(1)).Select(let(1), let(0))
	case dividesAsFloats(e):
		// No quotient of such small integers is near enough to a whole number to be rounded to it.
		quotient := let(0).To(prim.F64).Div(let(1).To(prim.F64)).To(prim.I64).To(t)
		if op == prim.Rem {
			return let(0).Sub(quotient.Mul(let(1)))
		}
		return quotient
	case op != prim.MulHi && op != prim.PopCount && op != prim.Clz:
		return build.Op(op, t, args...)
	}
	result := p.newVector("", broadcast(build.Zero(op.Result(t))))
	p.eachLane(args, active, func(lane build.Value, scalars []build.Value) { p.Store(result.At(lane), build.Op(op, t, scalars...)) })
	return result
}

// dividesAsFloats reports whether an operation is a division of integers that an f64 holds. Processors
// have none on vectors, though a compiler makes a product of one by a constant.
func dividesAsFloats(e *imp.Apply) bool {
	_, byConstant := e.Args[len(e.Args)-1].(*imp.Const)
	return isSmallDivision(e) && !byConstant
}

func isSmallDivision(e *imp.Apply) bool {
	return e.Type.IsInt() && e.Type.Bits() <= 32 && (e.Op == prim.Quot || e.Op == prim.Rem)
}

// eachLane writes scalar code for each active lane, which is given that lane of the operands.
func (p *plan) eachLane(operands []build.Value, active build.Value, body func(lane build.Value, scalars []build.Value)) {
	left, lane := p.Var("left", maskBits(active)), p.Declare("lane", prim.I32, imp.NoSpace)
	scalars := list.Map(operands, func(operand build.Value) build.Value { return p.letVector("", operand).At(lane).Value() })
	p.Loop(func() {
		p.BreakIf(left.Equals(0))
		p.Set(lane, lowestBit(left))
		body(lane, scalars)
		p.Set(left, left.And(left.Plus(-1)))
	})
}

// access returns the address and mask of a vector load or store. The lanes' own blocks are
// interleaved, so one element of each is a run that can be accessed whole.
func (p *plan) access(at imp.Address, active build.Value) (imp.Address, build.Value) {
	index := p.ValueOf(at.Index)
	// A lane that is not active may be before the block's start.
	signed := index.Type.Signed()
	switch s, owned := p.shapeOf(at.Index), p.ownedByLane(at.Block); {
	case owned && s == uniform:
		index, active = index.Times(p.lanes), broadcast(build.Bool(true))
	case owned:
		index = p.vector(at.Index, active).To(signed).Mul(broadcast(build.IntOf(signed, p.lanes))).Add(ascending(build.Zero(signed)))
	case s == consecutive:
		index = index.To(signed)
	case s != varying:
		index = ramp(index.To(signed), s)
	default:
		index = p.vector(at.Index, active).To(signed)
	}
	at.Index = index.Expr
	return at, active
}

func (p *plan) store(s *imp.Store, r *region, active build.Value) {
	value := p.vector(s.Value, active)
	to, mask := p.access(s.To, active)
	if mask != active && p.partial(s.To.Block, r) {
		value = active.Select(value, p.ValueOf(&imp.Load{From: to, Mask: mask.Expr}))
	}
	p.Emit(&imp.Store{To: to, Value: value.Expr, Mask: mask.Expr})
}
