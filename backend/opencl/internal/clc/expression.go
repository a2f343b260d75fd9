package clc

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// maxDepth keeps an expression within the nesting of brackets that compilers take.
const maxDepth = 24

// expr may first write statements, for parts that are nested too deeply.
func (f *function) expr(expr imp.Expr) string {
	text, _ := f.term(expr)
	return text
}

// operand is expr for use next to an operator.
func (f *function) operand(expr imp.Expr) string {
	text, infix := f.term(expr)
	if infix {
		return "(" + text + ")"
	}
	return text
}

func (f *function) term(expr imp.Expr) (text string, infix bool) {
	switch e := expr.(type) {
	case *imp.Const:
		text = f.constant(e.Value)
		return text, text[0] == '-'
	case *imp.Ref:
		return f.vars[e.Var].name, false
	case *imp.Apply:
		depth := f.depth
		f.depth = (depth + 1) % maxDepth
		text, infix = f.apply(e)
		if f.depth = depth; depth == maxDepth-1 {
			return f.temporary(f.valueType(e.Op.Result(e.Type), f.isVector(e)), text), false
		}
		return text, infix
	case *imp.Convert:
		if f.isVector(e) {
			return f.convertLanes(f.expr(e.Value), e.To), false
		}
		return fmt.Sprintf("(%s)%s", f.typeName(e.To), f.operand(e.Value)), false
	case *imp.Bitcast:
		return fmt.Sprintf("%s(%s)", f.bitcast(f.valueType(e.To, f.isVector(e))), f.expr(e.Value)), false
	case *imp.Load:
		if e.Mask != nil && !f.isFullRun(e.From, e.Mask) {
			return f.moveLanes(e.From, e.Mask), false
		}
		return f.place(e.From, e.Mask), false
	case *imp.Ramp:
		return f.ramp(e), e.Ascending
	case *imp.MaskBits:
		return fmt.Sprintf("%s(%s)", f.maskBits(), f.expr(e.Mask)), false
	case *imp.Where:
		return f.where(e.Coordinate), false
	case *imp.Query, *imp.Setting, *imp.Enough, *imp.Advice, *imp.SubgroupLane:
	}
	panic(fmt.Sprintf("clc: a specialised kernel holds a %T", expr))
}

func (f *function) where(coordinate imp.Coordinate) string {
	switch coordinate {
	case imp.LocalID:
		if f.shuffles {
			f.shuffleHelper()
			return "shuffling_id()"
		}
		f.builtin(pure, "size_t", "get_local_id", "uint")
		return f.helper("local_id", "#define local_id() ((int)get_local_id(0))") + "()"
	case imp.GroupID:
		f.builtin(pure, "size_t", "get_group_id", "uint")
		f.builtin(pure, "size_t", "get_global_offset", "uint")
		f.helper("group_id", "// A large grid is launched in parts, each at an offset.\n"+
			"#define group_id(size) ((int)(get_group_id(0) + get_global_offset(0) / size))")
		return fmt.Sprintf("group_id(%d)", f.groupSize)
	default:
		return strconv.FormatInt(f.groupSize, 10)
	}
}

func (p *Program) constant(v prim.Value) string {
	switch t := v.Type; {
	case t == prim.Bool:
		return "(bool)" + strconv.FormatUint(v.Bits, 10)
	case t.IsFloat():
		return p.floatConstant(v)
	case t.Bits() < 32:
		return fmt.Sprintf("(%s)%d", p.typeName(t), v.Int())
	case t.IsSigned() && v.Bits == 1<<(t.Bits()-1):
		return strings.ToUpper(p.typeName(t)) + "_MIN"
	case t.IsSigned():
		return strconv.FormatInt(v.Int(), 10) + suffixes[t]
	default:
		return strconv.FormatUint(v.Bits, 10) + suffixes[t]
	}
}

var suffixes = [prim.F64 + 1]string{prim.I64: "L", prim.U32: "U", prim.U64: "UL", prim.F32: "f"}

func (p *Program) floatConstant(v prim.Value) string {
	x, bitcast := v.Float(), p.bitcast(p.typeName(v.Type))
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Sprintf("%s(%#x%s)", bitcast, v.Bits, suffixes[v.Type.Unsigned()])
	}
	digits := strconv.FormatFloat(x, 'g', -1, v.Type.Bits())
	if !strings.ContainsAny(digits, ".e") {
		digits += ".0"
	}
	return digits + suffixes[v.Type]
}
