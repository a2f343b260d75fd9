package host

import (
	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// An expression yields the bits of a scalar, as prim.Value holds them.
type expression func(*frame) uint64

func constant(bits uint64) expression { return func(*frame) uint64 { return bits } }

func (k compiler) expression(e imp.Expr) expression {
	switch e := e.(type) {
	case *imp.Const:
		return constant(e.Value.Bits)
	case *imp.Ref:
		v := k.variable(e.Var)
		return func(f *frame) uint64 { return *v.scalar(f) }
	case *imp.Apply, *imp.Convert, *imp.Bitcast:
		var result int32
		code := k.assemble(func(a *bytecode.Assembler) { result = a.Register(e) })
		return func(f *frame) uint64 {
			code.run(f)
			return f.registers[result]
		}
	case *imp.Load:
		if k.rehearsal != nil {
			return func(*frame) uint64 { return k.rehearsal.scalar(e.From.Type) }
		}
		if k.dry != nil {
			return k.guess(e.From.Type)
		}
		from := k.address(e.From)
		return func(f *frame) uint64 {
			b, offset := from(f)
			return k.load(b, offset, e.From.Type)
		}
	case *imp.Query:
		if e.Property == imp.SerialGroups && k.config.Tuning.Prefer == PreferIntra {
			return constant(0) // whoever asks for workgroups gets real ones
		}
		if e.Property == imp.FewBuilds && k.warm {
			return constant(1)
		}
		return constant(uint64(k.info.Query(e.Property)))
	case *imp.Setting:
		return k.observed(e.Name, k.setting(e))
	case *imp.Enough:
		least, parallelism := k.Threshold(e.Threshold), k.observed(e.Threshold, k.expression(e.Parallelism))
		return func(f *frame) uint64 { return prim.BoolValue(int64(parallelism(f)) >= least && least != never).Bits }
	case *imp.Advice:
		if tuning := k.config.Tuning; tuning.Prefer != ByThreshold || tuning.DefaultThreshold != 0 || tuning.Params[e.Threshold] != 0 {
			return constant(1)
		}
		return k.expression(e.Favours)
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
