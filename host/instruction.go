package host

import (
	"math"

	"github.com/futhgo/futhgo/ir/prim"
)

// Scalar code and control flow run on a small register machine, whose registers are the slots
// of a frame. A closure for each operator would take several times as long.

type opcode uint8

const (
	// The register to gets a function of the registers x, y and z. The z of a shift is no
	// register, but the mask of its count.
	move opcode = iota
	add
	subtract
	multiply
	and
	or
	xor
	shiftLeft
	shiftRight
	shiftRightSigned
	equal
	notEqual
	less
	lessOrEqual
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

	// The register to gets the value of expression z.
	evaluateClosure
	// Statement z runs.
	runClosure

	// Control goes on at the instruction to. A repeat jumps back, and polls for cancellation.
	jump
	jumpUnless
	repeat
	repeatIfLess
	// count adds the register z to x, and then is like repeatIfLess. It is for an i64 only.
	count
	finish
)

type instruction struct {
	code opcode
	// op works on the type from. A conversion is to the type result.
	op           prim.Op
	from, result prim.Type
	// spare counts the bits of a register that a signed operand lacks.
	spare       uint8
	to, x, y, z int32
	// mask has the bits of the result. For a comparison it has the sign bit of signed operands,
	// flipping which makes their order that of unsigned ones.
	mask uint64
}

// A routine is instructions, and the closures that they refer to.
type routine struct {
	instructions []instruction
	expressions  []expression
	statements   []statement
	pace         *pace
}

func f32(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }
func f64(bits uint64) float64 { return math.Float64frombits(bits) }

func truth(b bool) uint64 { return prim.BoolValue(b).Bits }

func (r *routine) run(f *frame) {
	instructions, slots := r.instructions, f.slots
	for next := 0; next < len(instructions); {
		in := &instructions[next]
		next++
		x, y := slots[in.x].bits, slots[in.y].bits
		switch in.code {
		case move:
		case add:
			x = (x + y) & in.mask
		case subtract:
			x = (x - y) & in.mask
		case multiply:
			x = x * y & in.mask
		case and:
			x &= y
		case or:
			x |= y
		case xor:
			x ^= y
		case shiftLeft:
			x = x << (y & uint64(in.z) & 63) & in.mask
		case shiftRight:
			x >>= y & uint64(in.z) & 63
		case shiftRightSigned:
			x = uint64(in.signed(x)>>(y&uint64(in.z)&63)) & in.mask
		case equal:
			x = truth(x == y)
		case notEqual:
			x = truth(x != y)
		case less:
			x = truth(x^in.mask < y^in.mask)
		case lessOrEqual:
			x = truth(x^in.mask <= y^in.mask)
		case choose:
			if x == 0 {
				y = slots[in.z].bits
			}
			x = y
		case resize:
			x = uint64(in.signed(x)) & in.mask
		case addF32:
			x = uint64(math.Float32bits(f32(x) + f32(y)))
		case subtractF32:
			x = uint64(math.Float32bits(f32(x) - f32(y)))
		case multiplyF32:
			x = uint64(math.Float32bits(f32(x) * f32(y)))
		case addF64:
			x = math.Float64bits(f64(x) + f64(y))
		case subtractF64:
			x = math.Float64bits(f64(x) - f64(y))
		case multiplyF64:
			x = math.Float64bits(f64(x) * f64(y))
		case applyAny:
			x = in.apply(x, y, slots[in.z].bits)
		case convertAny:
			x = prim.Convert(in.result, prim.Value{Bits: x, Type: in.from}).Bits
		case evaluateClosure:
			x = r.expressions[in.z](f)
		case runClosure:
			r.statements[in.z](f)
			continue
		case jump:
			next = int(in.to)
			continue
		case jumpUnless:
			if x == 0 {
				next = int(in.to)
			}
			continue
		case count:
			x += slots[in.z].bits
			slots[in.x].bits = x
			fallthrough
		case repeatIfLess:
			if x^in.mask >= y^in.mask {
				continue
			}
			fallthrough
		case repeat:
			r.pace.poll()
			next = int(in.to)
			continue
		case finish:
			return
		}
		slots[in.to].bits = x
	}
}

func (in *instruction) signed(bits uint64) int64 {
	return int64(bits<<(in.spare&63)) >> (in.spare & 63)
}

func (in *instruction) apply(x, y, z uint64) uint64 {
	args := [...]prim.Value{{Bits: x, Type: in.op.Operand(in.from, 0)}, {Bits: y, Type: in.op.Operand(in.from, 1)}, {Bits: z, Type: in.from}}
	return prim.Eval(in.op, in.from, args[:in.op.Arity()]...).Bits
}

var floatOpcodes = map[prim.Type]map[prim.Op]opcode{
	prim.F32: {prim.Add: addF32, prim.Sub: subtractF32, prim.Mul: multiplyF32},
	prim.F64: {prim.Add: addF64, prim.Sub: subtractF64, prim.Mul: multiplyF64},
	prim.F16: {},
}

var integerOpcodes = map[prim.Op]opcode{
	prim.Add: add, prim.Sub: subtract, prim.Mul: multiply, prim.And: and, prim.Or: or, prim.Xor: xor,
	prim.Shl: shiftLeft, prim.Shr: shiftRight, prim.Eq: equal, prim.Ne: notEqual, prim.Lt: less, prim.Le: lessOrEqual,
}

// operation returns the instruction that applies op, working on t, to these registers.
func operation(op prim.Op, t prim.Type, args ...int32) instruction {
	args = append(args, 0, 0)
	in := conversion(t, t, args[0])
	in.op, in.y, in.z = op, args[1], args[2]
	choices, isFloat := floatOpcodes[t]
	if !isFloat {
		choices = integerOpcodes
	}
	var known bool
	switch in.code, known = choices[op]; {
	case op == prim.Select:
		in.code = choose
	case !known:
		in.code = applyAny
	case in.code == less || in.code == lessOrEqual:
		if in.mask = 0; t.IsSigned() {
			in.mask = 1 << (t.Bits() - 1)
		}
	case op == prim.Shl || op == prim.Shr:
		if in.z = int32(t.Bits() - 1); op == prim.Shr && t.IsSigned() {
			in.code = shiftRightSigned
		}
	}
	return in
}

// conversion returns the instruction that converts register x.
func conversion(to, from prim.Type, x int32) instruction {
	in := instruction{code: convertAny, from: from, result: to, x: x, mask: prim.FromBits(to, math.MaxUint64).Bits}
	if from.IsSigned() {
		in.spare = uint8(64 - from.Bits())
	}
	if to.IsInt() && !from.IsFloat() {
		in.code = resize
	}
	return in
}
