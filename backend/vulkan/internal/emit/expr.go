package emit

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Native lists what is translated beyond the core. No transcendental function is: Vulkan has none for
// f64, and allows those for f32 to be far off. Nor are Trunc and Round of f64, which lavapipe gets wrong.
func Native(op prim.Op, t prim.Type) bool { return op == prim.MulHi && t == prim.U32 }

// NativeWithFma is Native for a device whose Fma is fused in all but some widths. Vulkan does not promise that.
func NativeWithFma(unfused backend.Widths) func(prim.Op, prim.Type) bool {
	return func(op prim.Op, t prim.Type) bool { return Native(op, t) || op == prim.Fma && !unfused.Has(t) }
}

// instructions gives the operators that are one instruction, by the kind of type.
var instructions = [...]struct{ signed, unsigned, float, logical spirv.Op }{
	prim.Add:      {spirv.IAdd, spirv.IAdd, spirv.FAdd, 0},
	prim.Sub:      {spirv.ISub, spirv.ISub, spirv.FSub, 0},
	prim.Mul:      {spirv.IMul, spirv.IMul, spirv.FMul, 0},
	prim.Div:      {float: spirv.FDiv},
	prim.Quot:     {signed: spirv.SDiv, unsigned: spirv.UDiv},
	prim.Rem:      {unsigned: spirv.UMod},
	prim.Neg:      {spirv.SNegate, spirv.SNegate, spirv.FNegate, 0},
	prim.Abs:      {signed: spirv.SAbs, float: spirv.FAbs},
	prim.Min:      {signed: spirv.SMin, unsigned: spirv.UMin},
	prim.Max:      {signed: spirv.SMax, unsigned: spirv.UMax},
	prim.And:      {spirv.BitwiseAnd, spirv.BitwiseAnd, 0, spirv.LogicalAnd},
	prim.Or:       {spirv.BitwiseOr, spirv.BitwiseOr, 0, spirv.LogicalOr},
	prim.Xor:      {spirv.BitwiseXor, spirv.BitwiseXor, 0, spirv.LogicalNotEqual},
	prim.Not:      {spirv.Not, spirv.Not, 0, spirv.LogicalNot},
	prim.Shl:      {signed: spirv.ShiftLeftLogical, unsigned: spirv.ShiftLeftLogical},
	prim.Shr:      {signed: spirv.ShiftRightArithmetic, unsigned: spirv.ShiftRightLogical},
	prim.PopCount: {signed: spirv.BitCount, unsigned: spirv.BitCount},
	prim.Eq:       {spirv.IEqual, spirv.IEqual, spirv.FOrdEqual, spirv.LogicalEqual},
	prim.Ne:       {spirv.INotEqual, spirv.INotEqual, spirv.FUnordNotEqual, spirv.LogicalNotEqual},
	prim.Lt:       {spirv.SLessThan, spirv.ULessThan, spirv.FOrdLessThan, 0},
	prim.Le:       {spirv.SLessThanEqual, spirv.ULessThanEqual, spirv.FOrdLessThanEqual, 0},
	prim.Select:   {spirv.Select, spirv.Select, spirv.Select, spirv.Select},
	prim.IsNaN:    {float: spirv.IsNan},
	prim.IsInf:    {float: spirv.IsInf},
	prim.Floor:    {float: spirv.Floor},
	prim.Ceil:     {float: spirv.Ceil},
	prim.Trunc:    {float: spirv.Trunc},
	prim.Round:    {float: spirv.RoundEven},
	prim.Sqrt:     {float: spirv.Sqrt},
	prim.Fma:      {float: spirv.Fma},
	prim.Mad:      {float: spirv.Fma},
}

func instruction(op prim.Op, t prim.Type) spirv.Op {
	switch {
	case int(op) >= len(instructions):
		return 0
	case t.IsSigned():
		return instructions[op].signed
	case t.IsInt():
		return instructions[op].unsigned
	case t.IsFloat():
		return instructions[op].float
	default:
		return instructions[op].logical
	}
}

func (f *function) expr(expr imp.Expr) spirv.ID {
	switch e := expr.(type) {
	case *imp.Const:
		return f.constant(e.Value)
	case *imp.Ref:
		return f.read(e.Var)
	case *imp.Apply:
		return f.apply(e.Op, e.Type, f.exprs(e.Args)...)
	case *imp.Convert:
		return f.convert(e.From, e.To, f.expr(e.Value))
	case *imp.Bitcast:
		return f.bitcast(e.From, e.To, f.expr(e.Value))
	case *imp.Load:
		return f.bitcast(e.From.Type.Unsigned(), e.From.Type, f.code.Load(f.pointer(e.From)))
	case *imp.Where:
		if e.Coordinate == imp.LocalID {
			return f.localID()
		}
		return f.groupID()
	case *imp.SubgroupLane:
		return f.code.SubgroupBuiltIn(spirv.SubgroupLocalInvocationID)
	case *imp.Query, *imp.Setting, *imp.Enough, *imp.Advice, *imp.Ramp, *imp.MaskBits:
	}
	panic(fmt.Sprintf("spirv: %T in a specialised kernel", expr))
}

func (f *function) exprs(exprs []imp.Expr) []spirv.ID {
	return list.Map(exprs, f.expr)
}

// groupID counts through a launch that may be several dispatches of several rows.
func (f *function) groupID() spirv.ID {
	row := f.apply(prim.Mul, prim.I32, f.code.BuiltIn(spirv.WorkgroupID, 1), f.module.Word(RowGroups))
	inDispatch := f.apply(prim.Add, prim.I32, row, f.code.BuiltIn(spirv.WorkgroupID, 0))
	return f.apply(prim.Add, prim.I32, f.pushConstant(0, 32), inDispatch)
}

func (f *function) constant(v prim.Value) spirv.ID {
	if v.Type == prim.Bool {
		return f.module.Truth(v.Bool())
	}
	return f.module.Number(f.typeOf(v.Type), v.Type.Bits(), v.Bits)
}

func (f *function) apply(op prim.Op, t prim.Type, args ...spirv.ID) spirv.ID {
	if code := instruction(op, t); code != 0 {
		result := f.code.Op(code, f.typeOf(op.Result(t)), args...)
		if t.IsFloat() && slices.Contains(roundedAsWritten, op) {
			f.keepAsWritten(result)
		}
		return result
	}
	switch {
	case op == prim.Abs && t.IsInt():
		return args[0]
	case op == prim.Rem && t.IsInt():
		// Vulkan leaves OpSRem undefined on negative operands.
		return f.apply(prim.Sub, t, args[0], f.apply(prim.Mul, t, f.apply(prim.Quot, t, args...), args[1]))
	case op == prim.MulHi && Native(op, t):
		half := f.typeOf(t)
		return f.code.Extract(half, f.code.Op(spirv.UMulExtended, f.module.Struct(half, half), args...), 1)
	case op == prim.Clz:
		// The highest bit of zero is number -1.
		return f.apply(prim.Sub, t, f.module.Word(31), f.code.Op(spirv.FindUMsb, f.typeOf(t), args...))
	default:
		panic(fmt.Sprintf("spirv: %v on %v in a specialised kernel", op, t))
	}
}

func (f *function) convert(from, to prim.Type, x spirv.ID) spirv.ID {
	var op spirv.Op
	switch {
	case from.IsFloat() == to.IsFloat() && from.Size() == to.Size():
		return x
	case from.IsFloat() && to.IsFloat():
		op = spirv.FConvert
	case from.IsFloat():
		op = spirv.ConvertFToS
	case to.IsFloat() && from.IsSigned():
		op = spirv.ConvertSToF
	case to.IsFloat():
		op = spirv.ConvertUToF
	case from.IsSigned():
		op = spirv.SConvert
	default:
		op = spirv.UConvert
	}
	result := f.code.Op(op, f.typeOf(to), x)
	if op == spirv.FConvert {
		f.keepAsWritten(result)
	}
	return result
}

// roundedAsWritten are the operators on floats that a driver must neither fuse, split nor reorder.
var roundedAsWritten = []prim.Op{prim.Add, prim.Sub, prim.Mul, prim.Div, prim.Neg, prim.Sqrt, prim.Fma}

func (f *function) keepAsWritten(result spirv.ID) {
	if !f.productsHidden {
		f.module.NoContraction(result)
	}
}

func (f *function) bitcast(from, to prim.Type, x spirv.ID) spirv.ID {
	if from.IsFloat() == to.IsFloat() {
		return x
	}
	return f.code.Op(spirv.Bitcast, f.typeOf(to), x)
}
