package host

import (
	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A routine is scalar code and control flow for the register machine, and a closure for all else.
type routine struct {
	code []bytecode.Instruction
	// An escape with a register To has the number of an expression in Z, and any other that of a statement.
	expressions []expression
	statements  []statement
	pace        *pace
}

// roundsPerPoll is how many rounds of plain arithmetic pass between two looks for cancellation.
const roundsPerPoll = 64

func (r *routine) run(f *frame) {
	for next, rounds := 0, roundsPerPoll; next < len(r.code); {
		switch in := &r.code[next]; {
		case in.Code != bytecode.Escape:
			if next, rounds = bytecode.Run(r.code, f.registers, next, rounds); rounds == 0 {
				r.pace.poll()
				rounds = roundsPerPoll
			}
			continue
		case in.To != 0:
			f.registers[in.To] = r.expressions[in.Z](f)
		default:
			r.statements[in.Z](f)
		}
		next, rounds = next+1, 1 // a closure may take long
	}
}

// An assembler makes a routine, as the client of the register machine's.
type assembler struct {
	compiler
	bytecode.Assembler
	routine
}

func (k compiler) assemble(emit func(*bytecode.Assembler)) *routine {
	a := &assembler{compiler: k}
	a.Client = a
	emit(&a.Assembler)
	return &routine{a.Code, a.expressions, a.statements, &k.pace}
}

func (a *assembler) NewRegister(bits uint64) int32 {
	a.function.registers = append(a.function.registers, bits)
	return int32(len(a.function.registers) - 1)
}

func (a *assembler) Holder(e imp.Expr) int32 {
	if ref, ok := e.(*imp.Ref); ok && ref.Var > 0 && a.declOf(ref.Var).Space == imp.NoSpace {
		return int32(ref.Var)
	}
	return 0
}

func (a *assembler) TypeOf(e imp.Expr) prim.Type { return a.typeOf(e) }

func (a *assembler) Expression(e imp.Expr) bytecode.Instruction {
	a.expressions = append(a.expressions, a.expression(e))
	return bytecode.Instruction{Code: bytecode.Escape, Z: int32(len(a.expressions) - 1)}
}

func (a *assembler) Statement(s imp.Stmt) { a.closure(a.statement(s)) }

func (a *assembler) closure(s statement) {
	a.Emit(bytecode.Instruction{Code: bytecode.Escape, Z: int32(len(a.statements))})
	a.statements = append(a.statements, s)
}

// Loop tells a call that can be cancelled about how many rounds it is in.
func (a *assembler) Loop(s imp.Stmt, emit func()) {
	rounds := func(*frame) float64 { return manyRounds }
	if counted, ok := s.(*imp.For); ok {
		from, to, step := a.integer(counted.From), a.integer(counted.To), a.integer(counted.Step)
		rounds = func(f *frame) float64 { return (float64(to(f)) - float64(from(f))) / float64(max(step(f), 1)) }
	}
	enter, leave := a.inRounds(rounds, a.NewRegister(0))
	a.closure(enter)
	emit()
	a.closure(leave)
}
