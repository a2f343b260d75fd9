package host

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// An expression yields the bits of a scalar, as prim.Value holds them.
type expression func(*frame) uint64

func constant(bits uint64) expression { return func(*frame) uint64 { return bits } }

func truth(b bool) uint64 { return prim.BoolValue(b).Bits }

func (k compiler) expression(e imp.Expr) expression {
	switch e := e.(type) {
	case *imp.Const:
		return constant(e.Value.Bits)
	case *imp.Ref:
		v := k.variable(e.Var)
		return func(f *frame) uint64 { return v.in(f).bits }
	case *imp.Apply:
		return apply(e.Op, e.Type, each(e.Args, k.expression))
	case *imp.Convert:
		x := k.expression(e.Value)
		return func(f *frame) uint64 { return prim.Convert(e.To, prim.Value{Bits: x(f), Type: e.From}).Bits }
	case *imp.Bitcast:
		return k.expression(e.Value)
	case *imp.Load:
		from := k.address(e.From)
		return func(f *frame) uint64 {
			b, offset := from(f)
			return k.load(b, offset, e.From.Type)
		}
	case *imp.Query:
		if e.Property == imp.SerialGroups && k.config.Tuning.Prefer == PreferIntra {
			return constant(0) // whoever asks for workgroups gets real ones
		}
		return constant(uint64(k.info.Query(e.Property)))
	case *imp.Setting:
		return k.observed(e.Name, k.setting(e))
	case *imp.Enough:
		least, parallelism := k.Threshold(e.Threshold), k.observed(e.Threshold, k.expression(e.Parallelism))
		return func(f *frame) uint64 { return truth(int64(parallelism(f)) >= least && least != never) }
	case *imp.Where, *imp.SubgroupLane, *imp.Ramp, *imp.MaskBits:
	}
	panic("host code holds an expression that only a kernel may: " + imp.Print(e))
}

func (k compiler) typeOf(e imp.Expr) prim.Type {
	return imp.TypeOf(e, func(name imp.Name) prim.Type { return k.declOf(name).Type })
}

// integer compiles an expression of any integer type.
func (k compiler) integer(e imp.Expr) func(*frame) int64 {
	x, t := k.expression(e), k.typeOf(e)
	return func(f *frame) int64 { return prim.Value{Bits: x(f), Type: t}.Int() }
}

// address compiles to a block and an offset in bytes.
func (k compiler) address(a imp.Address) func(*frame) (*block, int64) {
	v, index, size := k.variable(a.Block), k.integer(a.Index), int64(a.Type.Size())
	return func(f *frame) (*block, int64) { return v.in(f).block, index(f) * size }
}

func apply(op prim.Op, t prim.Type, args []expression) expression {
	first, second := op.Operand(t, 0), op.Operand(t, 1)
	x := args[0]
	switch len(args) {
	case 1:
		return func(f *frame) uint64 { return prim.Eval(op, t, prim.Value{Bits: x(f), Type: first}).Bits }
	case 2:
		y := args[1]
		if fast := applyToIntegers(op, t, x, y); fast != nil {
			return fast
		}
		return func(f *frame) uint64 {
			return prim.Eval(op, t, prim.Value{Bits: x(f), Type: first}, prim.Value{Bits: y(f), Type: second}).Bits
		}
	}
	y, z := args[1], args[2]
	return func(f *frame) uint64 {
		return prim.Eval(op, t, prim.Value{Bits: x(f), Type: first}, prim.Value{Bits: y(f), Type: t}, prim.Value{Bits: z(f), Type: t}).Bits
	}
}

// applyToIntegers spares the operators of sizes and bounds checks, which are most of
// host code, the dispatch in prim.Eval. It returns nil for the others.
func applyToIntegers(op prim.Op, t prim.Type, x, y expression) expression {
	if t.IsFloat() {
		return nil
	}
	mask, sign := prim.FromBits(t, ^uint64(0)).Bits, uint64(0)
	if t.IsSigned() {
		sign = 1 << (t.Bits() - 1) // flipping it makes the signed order the unsigned one
	}
	switch op {
	case prim.Add:
		return func(f *frame) uint64 { return (x(f) + y(f)) & mask }
	case prim.Sub:
		return func(f *frame) uint64 { return (x(f) - y(f)) & mask }
	case prim.Mul:
		return func(f *frame) uint64 { return (x(f) * y(f)) & mask }
	case prim.And:
		return func(f *frame) uint64 { return x(f) & y(f) }
	case prim.Or:
		return func(f *frame) uint64 { return x(f) | y(f) }
	case prim.Eq:
		return func(f *frame) uint64 { return truth(x(f) == y(f)) }
	case prim.Lt:
		return func(f *frame) uint64 { return truth(x(f)^sign < y(f)^sign) }
	case prim.Le:
		return func(f *frame) uint64 { return truth(x(f)^sign <= y(f)^sign) }
	default:
		return nil
	}
}
