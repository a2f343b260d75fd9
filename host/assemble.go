package host

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// An assembler turns statements and expressions into a routine. What is not arithmetic or
// control flow it leaves to closures.
type assembler struct {
	compiler
	*routine
	// breaks are the jumps that await the end of the innermost loop.
	breaks []int
}

func (k compiler) assembler() *assembler {
	return &assembler{compiler: k, routine: &routine{pace: &k.pace}}
}

// emit appends an instruction, and returns its position.
func (a *assembler) emit(in instruction) int {
	a.instructions = append(a.instructions, in)
	return len(a.instructions) - 1
}

// land makes some jumps go to the next instruction.
func (a *assembler) land(jumps ...int) {
	for _, at := range jumps {
		a.instructions[at].to = int32(len(a.instructions))
	}
}

func (a *assembler) closure(s statement) {
	a.emit(instruction{code: runClosure, z: int32(len(a.statements))})
	a.statements = append(a.statements, s)
}

// register emits e, and returns the register that then has its value.
func (a *assembler) register(e imp.Expr) int32 {
	if ref, ok := e.(*imp.Ref); ok && a.isRegister(ref.Var) {
		return int32(ref.Var)
	}
	if constant, ok := e.(*imp.Const); ok {
		return a.function.newSlot(constant.Value.Bits)
	}
	temporary := a.function.newSlot(0)
	a.assign(temporary, e)
	return temporary
}

func (a *assembler) assign(to int32, e imp.Expr) {
	var in instruction
	switch e := e.(type) { // partial
	case *imp.Apply:
		in = operation(e.Op, e.Type, each(e.Args, a.register)...)
	case *imp.Convert:
		in = conversion(e.To, e.From, a.register(e.Value))
	case *imp.Bitcast:
		in = instruction{code: move, x: a.register(e.Value)}
	default:
		if ref, ok := e.(*imp.Ref); ok && a.isRegister(ref.Var) {
			in = instruction{code: move, x: int32(ref.Var)}
		} else {
			in = instruction{code: evaluateClosure, z: int32(len(a.expressions))}
			a.expressions = append(a.expressions, a.expression(e))
		}
	}
	in.to = to
	a.emit(in)
}

func (a *assembler) sequence(stmts []imp.Stmt) {
	for i, s := range stmts {
		switch s := s.(type) { // partial
		case *imp.Assign:
			switch {
			case !a.isRegister(s.Var):
				a.closure(a.statement(s))
			case i > 0 && a.isOnlyUseOf(stmts[i-1], s.Value):
				a.instructions[len(a.instructions)-1].to = int32(s.Var)
			default:
				a.assign(int32(s.Var), s.Value)
			}
		case *imp.If:
			a.branch(s)
		case *imp.For:
			a.countedLoop(s)
		case *imp.Loop:
			a.loop(func(*frame) float64 { return manyRounds }, func() {
				top := int32(len(a.instructions))
				a.sequence(s.Body)
				a.emit(instruction{code: repeat, to: top})
			})
		case *imp.Break:
			a.breaks = append(a.breaks, a.emit(instruction{code: jump}))
		case *imp.Return:
			a.emit(instruction{code: finish})
		default:
			a.closure(a.statement(s))
		}
	}
}

func (a *assembler) isRegister(name imp.Name) bool {
	return name > 0 && a.declOf(name).Space == imp.NoSpace
}

// isOnlyUseOf reports whether e reads what a statement assigns, and nothing else does.
func (a *assembler) isOnlyUseOf(s imp.Stmt, e imp.Expr) bool {
	assign, assigns := s.(*imp.Assign)
	ref, reads := e.(*imp.Ref)
	return assigns && reads && ref.Var == assign.Var && a.isRegister(ref.Var) && a.mentions[ref.Var] == 2
}

func (a *assembler) branch(s *imp.If) {
	skip := a.emit(instruction{code: jumpUnless, x: a.register(s.Cond)})
	a.sequence(s.Then)
	if len(s.Else) > 0 {
		end := a.emit(instruction{code: jump})
		a.land(skip)
		a.sequence(s.Else)
		skip = end
	}
	a.land(skip)
}

// loop surrounds what build emits, which makes about so many rounds.
func (a *assembler) loop(rounds func(*frame) float64, build func()) {
	enter, leave := a.inRounds(rounds, a.function.newSlot(0))
	outer := a.breaks
	a.breaks = nil
	a.closure(enter)
	build()
	a.land(a.breaks...)
	a.closure(leave)
	a.breaks = outer
}

// countedLoop has its test at the bottom, so that a round takes one jump.
func (a *assembler) countedLoop(s *imp.For) {
	from, to, step := a.integer(s.From), a.integer(s.To), a.integer(s.Step)
	a.loop(func(f *frame) float64 { return (float64(to(f)) - float64(from(f))) / float64(max(step(f), 1)) }, func() {
		counter, t := int32(s.Var), a.declOf(s.Var).Type
		test := func(code opcode, top int) instruction {
			in := operation(prim.Lt, t, counter, a.register(s.To))
			in.code, in.to = code, int32(top)
			return in
		}
		a.assign(counter, s.From)
		starts := a.register(&imp.Apply{Op: prim.Lt, Type: t, Args: []imp.Expr{imp.Var(s.Var), s.To}})
		a.breaks = append(a.breaks, a.emit(instruction{code: jumpUnless, x: starts}))
		top := len(a.instructions)
		a.sequence(s.Body)
		if t == prim.I64 {
			next := test(count, top)
			next.z = a.register(s.Step)
			a.emit(next)
		} else {
			a.assign(counter, &imp.Apply{Op: prim.Add, Type: t, Args: []imp.Expr{imp.Var(s.Var), s.Step}})
			a.emit(test(repeatIfLess, top))
		}
	})
}
