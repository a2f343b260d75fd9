package lanes

import (
	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/prim"
)

// arithmeticFor returns what executes an instruction that is not an escape or a jump.
func arithmeticFor(in *bytecode.Instruction) func(*Group, *step) {
	switch {
	case in.Code == bytecode.Move:
		return (*Group).move
	case in.Op == prim.Select:
		return (*Group).choose
	case in.From == prim.Bool && (in.Op == prim.And || in.Op == prim.Or):
		return (*Group).connect
	case in.From.IsInt():
		if rule := linearRule(in); rule != nil {
			return func(g *Group, s *step) {
				if (g.shapes[s.X]|g.shapes[s.Y])&varying != 0 || !rule(g, s) {
					g.compute(s)
				}
			}
		}
	}
	return (*Group).compute
}

func (g *Group) move(s *step) { g.copyFrom(s, s.X) }

// copyFrom makes a register the result of a step.
func (g *Group) copyFrom(s *step, register int32) {
	if g.shapes[register] == varying {
		g.setVector(s, &g.vectors[register])
	} else {
		g.setLinear(s, g.scalars[register], g.stride(register))
	}
}

func (g *Group) choose(s *step) {
	switch g.holding(s.X) {
	case g.active.mask:
		g.copyFrom(s, s.Y)
	case 0:
		g.copyFrom(s, s.Z)
	default:
		g.compute(s)
	}
}

// connect is And or Or on bools, which a uniform operand settles.
func (g *Group) connect(s *step) {
	known, other := s.X, s.Y
	if !g.isUniform(known) {
		known, other = other, known
	}
	switch {
	case !g.isUniform(known):
		g.compute(s)
	case (g.scalars[known] != 0) == (s.Op == prim.And):
		g.copyFrom(s, other)
	default:
		g.copyFrom(s, known)
	}
}

// operandType is that of the operand X, Y or Z, counted from 0.
func (s *step) operandType(i int) prim.Type {
	if s.Op == prim.Select || s.Op == prim.Ldexp {
		return s.Op.Operand(s.From, i)
	}
	return s.From
}

// compute executes arithmetic on operands of any shape.
func (g *Group) compute(s *step) {
	if g.active.first == g.active.last || (g.shapes[s.X]|g.shapes[s.Y]|g.shapes[s.Z])&^filled == uniform {
		g.setUniform(s, g.inLane(s, g.active.first))
		return
	}
	if s.loop == nil {
		for _, lane := range g.active.lanes() {
			g.scratch.set(int(lane), s.Result.Size(), g.inLane(s, int(lane)))
		}
		g.setVector(s, &g.scratch)
		return
	}
	o := &g.operands
	o.x, o.y, o.z = g.vector(s.X, s.operandType(0)), g.vector(s.Y, s.operandType(1)), g.vector(s.Z, s.From)
	if !g.isPartial(s) || g.active.mask == between(4*int(o.from), 4*int(o.to)) {
		o.result = g.result(s)
		s.loop(o)
		return
	}
	o.result = &g.scratch
	s.loop(o)
	g.setVector(s, &g.scratch)
}

// inLane has the register machine execute arithmetic for one lane.
func (g *Group) inLane(s *step, lane int) uint64 {
	registers := [...]uint64{g.lane(s.X, s.operandType(0), lane), g.lane(s.Y, s.operandType(1), lane), g.lane(s.Z, s.From, lane)}
	code := [...]bytecode.Instruction{*s.Instruction}
	code[0].To, code[0].X, code[0].Y, code[0].Z = 0, 0, 1, 2
	bytecode.Run(code[:], registers[:], 0, 1)
	return registers[0]
}
