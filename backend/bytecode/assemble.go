package bytecode

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// A Client owns the registers, and assembles what is neither arithmetic nor control flow.
type Client interface {
	// NewRegister returns one that starts with these bits. It is never register 0.
	NewRegister(bits uint64) int32
	// Holder returns the register that always has the value of an expression such as a variable, or else 0.
	Holder(e imp.Expr) int32
	TypeOf(e imp.Expr) prim.Type
	// Expression returns an instruction that yields e, after emitting what must precede it.
	Expression(e imp.Expr) Instruction
	// Statement emits s, which may also assign a variable that no register holds.
	Statement(s imp.Stmt)
	// Loop emits a loop by calling emit, with whatever it wants around that.
	Loop(s imp.Stmt, emit func())
}

// An Assembler turns statements and expressions into code.
type Assembler struct {
	Client Client
	Code   []Instruction
	// Unfused asks for loops that end in a plain Repeat, with their arithmetic before it.
	Unfused bool

	// mentions counts the reads and writes of each variable.
	mentions imp.Mentions
	// breaks are the jumps that await the end of the innermost loop.
	breaks []int
}

// Body emits the statements of a function with these results, or of a kernel.
func (a *Assembler) Body(stmts []imp.Stmt, results []imp.Decl) {
	a.mentions = imp.MentionsIn(stmts, results...)
	a.sequence(stmts)
}

// Emit appends an instruction, and returns its position.
func (a *Assembler) Emit(in Instruction) int {
	a.Code = append(a.Code, in)
	return len(a.Code) - 1
}

// land makes some jumps go to the next instruction.
func (a *Assembler) land(jumps ...int) {
	for _, at := range jumps {
		a.Code[at].To = int32(len(a.Code))
	}
}

// Register emits e, and returns the register that then has its value.
func (a *Assembler) Register(e imp.Expr) int32 {
	if holder := a.Client.Holder(e); holder != 0 {
		return holder
	}
	if constant, ok := e.(*imp.Const); ok {
		return a.Client.NewRegister(constant.Value.Bits)
	}
	temporary := a.Client.NewRegister(0)
	a.Assign(temporary, e)
	return temporary
}

// Assign emits e, for its value to end up in a register.
func (a *Assembler) Assign(to int32, e imp.Expr) {
	var in Instruction
	switch e := e.(type) { // partial
	case *imp.Apply:
		in = operation(e.Op, e.Type, list.Map(e.Args, a.Register)...)
	case *imp.Convert:
		in = conversion(e.To, e.From, a.Register(e.Value))
	case *imp.Bitcast:
		in = Instruction{Code: Move, From: e.From, Result: e.To, X: a.Register(e.Value)}
	default:
		if _, isConstant := e.(*imp.Const); isConstant || a.Client.Holder(e) != 0 {
			t := a.Client.TypeOf(e)
			in = Instruction{Code: Move, From: t, Result: t, X: a.Register(e)}
		} else {
			in = a.Client.Expression(e)
		}
	}
	in.To = to
	a.Emit(in)
}

func (a *Assembler) sequence(stmts []imp.Stmt) {
	for i, s := range stmts {
		switch s := s.(type) { // partial
		case *imp.Assign:
			switch to := a.Client.Holder(imp.Var(s.Var)); {
			case to == 0:
				a.Client.Statement(s)
			case i > 0 && a.isOnlyUseOf(stmts[i-1], s.Value):
				a.Code[len(a.Code)-1].To = to
			default:
				a.Assign(to, s.Value)
			}
		case *imp.If:
			a.branch(s)
		case *imp.For:
			a.loop(s, func() { a.countedLoop(s) })
		case *imp.Loop:
			a.loop(s, func() {
				top := int32(len(a.Code))
				a.sequence(s.Body)
				a.Emit(Instruction{Code: Repeat, To: top, X: a.Client.NewRegister(1)})
			})
		case *imp.Break:
			a.breaks = append(a.breaks, a.Emit(Instruction{Code: Jump}))
		case *imp.Return:
			a.Emit(Instruction{Code: Finish})
		default:
			a.Client.Statement(s)
		}
	}
}

// isOnlyUseOf reports whether e reads what a statement assigns, and nothing else does.
func (a *Assembler) isOnlyUseOf(s imp.Stmt, e imp.Expr) bool {
	assign, assigns := s.(*imp.Assign)
	ref, reads := e.(*imp.Ref)
	return assigns && reads && ref.Var == assign.Var && a.Client.Holder(ref) != 0 && a.mentions[ref.Var] == 2
}

func (a *Assembler) branch(s *imp.If) {
	skip := a.Emit(Instruction{Code: JumpUnless, X: a.Register(s.Cond)})
	a.sequence(s.Then)
	if len(s.Else) > 0 {
		end := a.Emit(Instruction{Code: Jump})
		a.land(skip)
		a.sequence(s.Else)
		skip = end
	}
	a.land(skip)
}

// loop has the breaks in what emit emits go to its end.
func (a *Assembler) loop(s imp.Stmt, emit func()) {
	a.Client.Loop(s, func() {
		outer := a.breaks
		a.breaks = nil
		emit()
		a.land(a.breaks...)
		a.breaks = outer
	})
}

// countedLoop has its test at the bottom, so that a round takes one jump.
func (a *Assembler) countedLoop(s *imp.For) {
	variable := imp.Var(s.Var)
	counter, t := a.Client.Holder(variable), a.Client.TypeOf(variable)
	goesOn := imp.Op(prim.Lt, t, variable, s.To)
	a.Assign(counter, s.From)
	a.breaks = append(a.breaks, a.Emit(Instruction{Code: JumpUnless, X: a.Register(goesOn)}))
	top := int32(len(a.Code))
	a.sequence(s.Body)
	var end Instruction
	switch next := imp.Op(prim.Add, t, variable, s.Step); {
	case a.Unfused:
		a.Assign(counter, next)
		end = Instruction{Code: Repeat, X: a.Register(goesOn)}
	case t == prim.I64:
		end = operation(prim.Lt, t, counter, a.Register(s.To), a.Register(s.Step))
		end.Code = count
	default:
		a.Assign(counter, next)
		end = operation(prim.Lt, t, counter, a.Register(s.To))
		end.Code = repeatIfLess
	}
	end.To = top
	a.Emit(end)
}
