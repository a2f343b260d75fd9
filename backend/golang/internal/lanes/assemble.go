package lanes

import (
	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A Kernel is code for groups of one size. No function is recursive, so each has registers of its own
// among the kernel's. A block variable is a register too, which holds an index into a Group's blocks.
type Kernel struct {
	threads int
	body    routine
	// registers is how they start.
	registers []uint64
	params    []param
	// locals are the blocks outside device memory. Together they take localBytes.
	locals     []localBlock
	localBytes int
}

// These registers are the same in every kernel.
const (
	localID = iota + 1
	groupID
	// expected has the fourth operand of an atomic.
	expected
	reservedRegisters
)

type param struct {
	register int32
	decl     imp.Decl
}

type localBlock struct {
	register      int32
	offset, bytes int
	private       bool
}

// A routine is the body of a kernel or function, with a step for each instruction.
type routine struct {
	code  []bytecode.Instruction
	steps []step
}

// A step is an instruction, with what it takes to execute that for many lanes.
type step struct {
	*bytecode.Instruction
	// liveUntil is the last position from which a thread may go on to read the register To.
	liveUntil int
	// execute is for an escape, or for arithmetic that is not uniform.
	execute func(*Group, *step)
	// loop is nil unless a typed loop is written for the arithmetic.
	loop func(*operands)
}

// A function is the registers and code of a device function, or of the kernel.
type function struct {
	source *imp.Fun
	// Its variables are the registers from base on, by name.
	base  int32
	decls []*imp.Decl
	body  routine
}

// An assembler makes a routine, as the client of the register machine's.
type assembler struct {
	bytecode.Assembler
	*function
	kernel    *Kernel
	functions map[string]*function
	arena     int32
	// escapes has what executes each, by position.
	escapes map[int]func(*Group, *step)
}

// Assemble takes a kernel without vectors, for groups of at most Width threads.
func Assemble(source *backend.Specialised) *Kernel {
	k := &Kernel{threads: int(source.GroupSize), registers: make([]uint64, reservedRegisters)}
	a := &assembler{kernel: k, functions: map[string]*function{}}
	a.Client, a.Unfused = a, k.threads > 1
	a.arena = a.NewRegister(0)
	k.addLocal(a.arena, int(source.ArenaBytes()), false)
	for _, fun := range source.Funs {
		a.functions[fun.Name] = a.assemble(fun)
	}
	main := a.assemble(&imp.Fun{Params: source.Kernel.Params, Locals: source.Kernel.Locals, Body: source.Kernel.Body})
	k.body = main.body
	for _, decl := range source.Kernel.Params {
		k.params = append(k.params, param{main.register(decl.Name), decl})
	}
	return k
}

func (k *Kernel) addLocal(register int32, bytes int, private bool) {
	k.locals = append(k.locals, localBlock{register, k.localBytes, bytes, private})
	k.localBytes += (bytes + 7) &^ 7
}

func (f *function) register(name imp.Name) int32 { return f.base + int32(name) }

func (a *assembler) assemble(source *imp.Fun) *function {
	k := a.kernel
	f := &function{source: source, base: int32(len(k.registers)), decls: source.Variables()}
	k.registers = append(k.registers, make([]uint64, len(f.decls))...)
	for _, decl := range source.Locals {
		if count, ok := decl.Count.(*imp.Const); ok {
			bytes := int(count.Value.Int()) * decl.Type.Size()
			if decl.Space == imp.Private {
				bytes *= k.threads
			}
			k.addLocal(f.register(decl.Name), bytes, decl.Space == imp.Private)
		}
	}
	a.function, a.Code, a.escapes = f, nil, map[int]func(*Group, *step){}
	a.Body(source.Body, source.Results)

	f.body = routine{a.Code, make([]step, len(a.Code))}
	liveUntil := f.liveness(len(k.registers))
	for at := range a.Code {
		s := &f.body.steps[at]
		switch s.Instruction = &a.Code[at]; {
		case s.Code < bytecode.Escape:
			s.execute, s.loop = arithmeticFor(s.Instruction), loopFor(s.Instruction)
		case s.Code == bytecode.Escape:
			s.execute = a.escapes[at]
		default:
			continue
		}
		// The other registers carry operands to a callee or an atomic, and matter to no other lane.
		if s.liveUntil = -1; s.To >= f.base {
			s.liveUntil = liveUntil[s.To-f.base]
		}
	}
	return f
}

func (a *assembler) NewRegister(bits uint64) int32 {
	a.kernel.registers = append(a.kernel.registers, bits)
	return int32(len(a.kernel.registers) - 1)
}

func (a *assembler) Holder(e imp.Expr) int32 {
	switch e := e.(type) { // partial
	case *imp.Ref:
		return a.register(e.Var)
	case *imp.Where:
		if e.Coordinate == imp.GroupID {
			return groupID
		}
		return localID
	case *imp.SubgroupLane:
		return localID
	}
	return 0
}

func (a *assembler) TypeOf(e imp.Expr) prim.Type {
	return imp.TypeOf(e, func(name imp.Name) prim.Type {
		if a.decls[name].Space != imp.NoSpace {
			return blockType
		}
		return a.decls[name].Type
	})
}

func (a *assembler) Loop(_ imp.Stmt, emit func()) { emit() }

// escape notes what executes the next instruction, and returns that.
func (a *assembler) escape(in bytecode.Instruction, execute func(*Group, *step)) bytecode.Instruction {
	in.Code, a.escapes[len(a.Code)] = bytecode.Escape, execute
	return in
}

// access returns an instruction whose X is a block, and whose Y of type From is the index of a Result in it.
func (a *assembler) access(at imp.Address) bytecode.Instruction {
	block := a.arena
	if at.Block != backend.Arena {
		block = a.register(at.Block)
	}
	return bytecode.Instruction{X: block, Y: a.Register(at.Index), From: a.TypeOf(at.Index), Result: at.Type}
}

func (a *assembler) Expression(e imp.Expr) bytecode.Instruction {
	in := a.access(e.(*imp.Load).From) // the specialiser has left no other
	return a.escape(in, accessorsFor(in).load)
}

func (a *assembler) Statement(s imp.Stmt) {
	switch s := s.(type) {
	case *imp.Store:
		in := a.access(s.To)
		in.Z = a.Register(s.Value)
		a.Emit(a.escape(in, accessorsFor(in).store))
	case *imp.Atomic:
		in := a.access(s.At)
		if s.Value != nil {
			in.Z = a.Register(s.Value)
		}
		if s.Expected != nil {
			a.Assign(expected, s.Expected)
		}
		if s.Old != 0 {
			in.To = a.register(s.Old)
		}
		a.Emit(a.escape(in, atomicFor(s.Op, in.Result)))
	case *imp.Shuffle:
		in := bytecode.Instruction{To: a.register(s.Var), X: a.Register(s.Value), Y: a.Register(s.From), Result: prim.U32}
		a.Emit(a.escape(in, (*Group).shuffle))
	case *imp.Call:
		a.call(s)
	case *imp.Barrier: // the lanes are in step already
	case *imp.Fence: // it goes with an atomic, and Go's order all accesses
	case *imp.Assign, *imp.If, *imp.For, *imp.Loop, *imp.Break, *imp.Return,
		*imp.Alloc, *imp.Release, *imp.FailureBlock, *imp.Launch, *imp.Copy, *imp.Upload, *imp.Raise, *imp.Trace, *imp.Mark, *imp.Pack:
		panic("a kernel holds a statement that only host code may: " + imp.Print(s))
	}
}

func (a *assembler) call(s *imp.Call) {
	callee := a.functions[s.Fun]
	for i, param := range callee.source.Params {
		a.Assign(callee.register(param.Name), s.Args[i])
	}
	a.Emit(a.escape(bytecode.Instruction{}, func(g *Group, _ *step) { g.run(&callee.body) }))
	for i, result := range callee.source.Results {
		t := a.TypeOf(imp.Var(s.Results[i]))
		a.Emit(bytecode.Instruction{Code: bytecode.Move, From: t, Result: t, To: a.register(s.Results[i]), X: callee.register(result.Name)})
	}
}
