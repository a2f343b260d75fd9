package bytecode

import (
	"math"

	"github.com/futhgo/futhgo/ir/prim"
)

func f32(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }
func f64(bits uint64) float64 { return math.Float64frombits(bits) }

func truth(b bool) uint64 { return prim.BoolValue(b).Bits }

// Run executes code from the instruction next, and returns where it has stopped: at an Escape,
// which it has not executed, or at the end. It also stops once it has gone back for so many
// rounds of loops, to let the caller look for cancellation. It returns how many are left.
func Run(code []Instruction, registers []uint64, next, rounds int) (stop, left int) {
	for uint(next) < uint(len(code)) {
		in := &code[next]
		next++
		x, y := registers[in.X], registers[in.Y]
		switch in.Code {
		case Move:
		case add:
			x = (x + y) & in.mask
		case subtract:
			x = (x - y) & in.mask
		case multiply:
			x = x * y & in.mask
		case divide:
			switch {
			case y == 0 || x|y > in.mask>>1: // the kinds of division agree on the rest
				x = in.apply(x, y, 0)
			case in.Op == prim.Div || in.Op == prim.Quot:
				x /= y
			default:
				x %= y
			}
		case and:
			x &= y
		case or:
			x |= y
		case xor:
			x ^= y
		case not:
			x ^= in.mask
		case shiftLeft:
			x = x << (y & uint64(in.shiftMask) & 63) & in.mask
		case shiftRight:
			x >>= y & uint64(in.shiftMask) & 63
		case shiftRightSigned:
			x = uint64(in.signed(x)>>(y&uint64(in.shiftMask)&63)) & in.mask
		case equal:
			x = truth(x == y)
		case notEqual:
			x = truth(x != y)
		case less:
			x = truth(x^in.mask < y^in.mask)
		case lessOrEqual:
			x = truth(x^in.mask <= y^in.mask)
		case minimum:
			x = min(x^in.mask, y^in.mask) ^ in.mask
		case maximum:
			x = max(x^in.mask, y^in.mask) ^ in.mask
		case choose:
			if x == 0 {
				y = registers[in.Z]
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
			x = in.apply(x, y, registers[in.Z])
		case convertAny:
			x = prim.Convert(in.Result, prim.Value{Bits: x, Type: in.From}).Bits
		case Escape:
			return next - 1, rounds
		case Jump:
			next = int(in.To)
			continue
		case JumpUnless:
			if x == 0 {
				next = int(in.To)
			}
			continue
		case Finish:
			return len(code), rounds
		case count:
			x += registers[in.Z]
			registers[in.X] = x
			fallthrough
		case repeatIfLess:
			x = truth(x^in.mask < y^in.mask)
			fallthrough
		case Repeat:
			if x != 0 {
				if next, rounds = int(in.To), rounds-1; rounds == 0 {
					return next, 0
				}
			}
			continue
		}
		registers[in.To] = x
	}
	return next, rounds
}

func (in *Instruction) signed(bits uint64) int64 {
	return int64(bits<<(in.spare&63)) >> (in.spare & 63)
}

func (in *Instruction) apply(x, y, z uint64) uint64 {
	args := [...]prim.Value{{Bits: x, Type: in.Op.Operand(in.From, 0)}, {Bits: y, Type: in.Op.Operand(in.From, 1)}, {Bits: z, Type: in.From}}
	return prim.Eval(in.Op, in.From, args[:in.Op.Arity()]...).Bits
}
