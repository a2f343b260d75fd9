package bytecode

import (
	"math"

	"github.com/futhgo/futhgo/ir/prim"
)

// Opcode says what an instruction does.
type Opcode uint8

// With the opcodes before Escape, the register To gets a function of the registers X, Y and Z.
// Those without a name here are short cuts to what the instruction's Op or types say.
const (
	Move Opcode = iota
	add
	subtract
	multiply
	divide
	and
	or
	xor
	not
	shiftLeft
	shiftRight
	shiftRightSigned
	equal
	notEqual
	less
	lessOrEqual
	minimum
	maximum
	choose
	resize
	addF32
	subtractF32
	multiplyF32
	addF64
	subtractF64
	multiplyF64
	// applyAny and convertAny leave all other cases to package prim.
	applyAny
	convertAny

	// Escape is the client's. Its value, if it has one, belongs in the register To.
	Escape

	// Jump goes forward to the instruction To, and JumpUnless does so unless X holds.
	Jump
	JumpUnless
	// Finish leaves the code.
	Finish
	// Repeat goes back to the instruction To if X holds.
	Repeat
	// repeatIfLess does so if X is below Y. Count first adds Z to X, and is for an i64 only.
	repeatIfLess
	count
)

// An Instruction works on registers, which hold bits as a prim.Value does. An operand that it lacks is register 0.
type Instruction struct {
	Code Opcode
	// Op works on the type From. Without one, the instruction converts From to Result.
	Op           prim.Op
	From, Result prim.Type
	// spare counts the bits of a register that a signed operand lacks.
	spare uint8
	// shiftMask has the bits of a shift's count that matter.
	shiftMask   uint8
	To, X, Y, Z int32
	// mask has the bits of the result. Where operands are compared it has the sign bit of signed
	// ones, flipping which makes their order that of unsigned ones.
	mask uint64
}

var floatOpcodes = map[prim.Type]map[prim.Op]Opcode{
	prim.F32: {prim.Add: addF32, prim.Sub: subtractF32, prim.Mul: multiplyF32},
	prim.F64: {prim.Add: addF64, prim.Sub: subtractF64, prim.Mul: multiplyF64},
	prim.F16: {},
}

var integerOpcodes = map[prim.Op]Opcode{
	prim.Add: add, prim.Sub: subtract, prim.Mul: multiply, prim.Div: divide, prim.Mod: divide, prim.Quot: divide, prim.Rem: divide,
	prim.And: and, prim.Or: or, prim.Xor: xor, prim.Not: not, prim.Shl: shiftLeft, prim.Shr: shiftRight,
	prim.Eq: equal, prim.Ne: notEqual, prim.Lt: less, prim.Le: lessOrEqual, prim.Min: minimum, prim.Max: maximum,
}

// operation returns the instruction that applies op, working on t, to these registers.
func operation(op prim.Op, t prim.Type, args ...int32) Instruction {
	args = append(args, 0, 0)
	in := conversion(t, t, args[0])
	in.Op, in.Result, in.Y, in.Z, in.shiftMask = op, op.Result(t), args[1], args[2], uint8(t.Bits()-1)
	choices, isFloat := floatOpcodes[t]
	if !isFloat {
		choices = integerOpcodes
	}
	var known bool
	switch in.Code, known = choices[op]; {
	case op == prim.Select:
		in.Code = choose
	case !known:
		in.Code = applyAny
	case op == prim.Lt || op == prim.Le || op == prim.Min || op == prim.Max:
		if in.mask = 0; t.IsSigned() {
			in.mask = 1 << (t.Bits() - 1)
		}
	case op == prim.Shr && t.IsSigned():
		in.Code = shiftRightSigned
	}
	return in
}

// conversion returns the instruction that converts register x.
func conversion(to, from prim.Type, x int32) Instruction {
	in := Instruction{Code: convertAny, From: from, Result: to, X: x, mask: prim.FromBits(to, math.MaxUint64).Bits}
	if from.IsSigned() {
		in.spare = uint8(64 - from.Bits())
	}
	if to.IsInt() && !from.IsFloat() {
		in.Code = resize
	}
	return in
}
