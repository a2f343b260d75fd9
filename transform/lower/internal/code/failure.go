package code

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// failure is how device code stops the program's code without leaving the
// kernel, whose barriers and locks the other threads depend on. A guarded region
// with two assertions, one of them in a loop, is:
//
//	if status == 0 {
//		loop {
//			if !ok { status = 1; value = i; break }
//			for ... { if !ok { status = 2; value = j; break } }
//			if status != 0 { break }
//			break
//		}
//		if status > 0 { record status and value in the block; status = -1 }
//	}
//
// The atomic operation is thus written once, however many assertions there are.
type failure struct {
	// block is the failure block, once it is needed, and turn is the index of the word
	// in which earlier kernels have reported; see imp.FailureBlock.
	block, turn Value
	// status is zero while the thread runs, one more than the site's index while
	// its failure is not yet recorded, and negative once it has stopped.
	status Value
	// values hold what the message of the site shows.
	values []Value
	// guarded is set inside a region, and exits counts the breaks out of it so far.
	guarded bool
	exits   int
	// unrecorded is set once the region has an assertion of its own.
	unrecorded bool
	// totalExits counts the exits of all regions.
	totalExits int
	// flags are two shared words by which a group learns that a thread has failed, and flag is
	// the one to use next.
	flags, flag Value
}

// site is an assertion, and the constant that Link sets to its number.
type site struct {
	imp.Site
	number *imp.Const
}

// MakeFallible gives a device function the failure block and its turn as more
// parameters, and one more result that is not zero after a failure. See CallFallible.
func (b *Builder) MakeFallible() {
	b.failure.block = b.forFailure(b.Param("failure", prim.I32, imp.Device))
	b.failure.turn = b.forFailure(b.Param("turn", prim.I32, imp.NoSpace))
	b.failure.status = b.forFailure(b.Var("status", build.Int32(0)))
	b.Result(b.failure.status)
}

// forFailure marks a variable as imp.Decl.ForFailure, and returns it.
func (b *Builder) forFailure(variable Value) Value {
	b.Decl(variable.Name()).ForFailure = true
	return variable
}

// outcome is the word of the block that this kernel writes.
func (f *failure) outcome() build.Element { return f.block.At(build.Int32(1).Sub(f.turn)) }

// inheritFailure starts a kernel from the failure of an earlier one, if any.
func (b *Builder) inheritFailure() {
	f := &b.failure
	if !f.status.Exists() {
		return
	}
	earlier := b.Load(f.block.At(f.turn))
	b.Set(f.status, build.Int32(0).Sub(earlier))
	if f.totalExits > 0 {
		b.If(earlier.Ne(build.Int32(0)).And(build.GlobalID().Eq(build.Int(0))), func() { b.Store(f.outcome(), earlier) })
	}
	if f.flags.Exists() {
		b.Set(f.flag, build.Int32(0))
		b.If(build.LocalID().Eq(build.Int32(0)), func() {
			b.Store(f.flags.At(build.Int32(0)), build.Int32(0))
			b.Store(f.flags.At(build.Int32(1)), build.Int32(0))
		})
		b.Barrier()
	}
}

// Running returns whether the thread has not stopped for a failure.
func (b *Builder) Running() Value {
	f := &b.failure
	if b.InKernel() && b.options.KernelsFail && !f.status.Exists() {
		b.BeforeLaunch(func() {
			f.block, f.turn = b.forFailure(b.Declare("failure", prim.I32, imp.Device)), b.forFailure(b.Declare("turn", prim.I32, imp.NoSpace))
			b.Emit(&imp.FailureBlock{Var: f.block.Name(), Turn: f.turn.Name()})
		})
		f.status = b.forFailure(b.Declare("status", prim.I32, imp.NoSpace))
	}
	if !f.status.Exists() {
		return build.Bool(true)
	}
	return f.status.Eq(build.Int32(0))
}

// FailureExits counts the places so far where this device code can fail.
func (b *Builder) FailureExits() int { return b.failure.totalExits }

// AbortFlagBytes is the shared memory of a kernel that uses BarrierOrAbort.
const AbortFlagBytes = 8

// BarrierOrAbort runs barrier, after which the whole group has stopped if any thread had.
// It uses two flags in turn, since a fast thread may fail again before a slow one
// has looked.
func (b *Builder) BarrierOrAbort(barrier func()) {
	if !b.options.KernelsFail {
		barrier()
		return
	}
	f := &b.failure
	if !f.flags.Exists() {
		f.flags, f.flag = b.Shared("failed", prim.I32, build.Int(2)), b.Declare("flag", prim.I32, imp.NoSpace)
	}
	b.If(b.Running().Not(), func() { b.Atomic(imp.AtomicExchange, f.flags.At(f.flag), build.Int32(-1)) })
	barrier()
	b.Set(f.status, b.Load(f.flags.At(f.flag)))
	b.Set(f.flag, build.Int32(1).Sub(f.flag))
}

// Guard writes the program's own code, which has no barrier. A thread skips it
// after a failure, and leaves it at one, so whatever it assigns for later use
// needs a sound value beforehand.
func (b *Builder) Guard(body func()) {
	f, running := &b.failure, b.Running()
	if f.guarded || running.Is(1) {
		body()
		return
	}
	b.If(running, func() {
		f.guarded = true
		stmts := b.Collect(body)
		if f.exits > 0 {
			stmts = []imp.Stmt{&imp.Loop{Body: append(stmts, &imp.Break{})}}
		}
		b.Emit(stmts...)
		if f.unrecorded {
			b.recordFailure()
		}
		f.guarded, f.exits, f.unrecorded, f.values = false, 0, false, nil
	})
}

func (b *Builder) recordFailure() {
	f := &b.failure
	b.If(f.status.Gt(build.Int32(0)), func() {
		first := b.forFailure(b.CompareExchange(f.outcome(), build.Int32(0), f.status)).Eq(build.Int32(0))
		b.If(first, func() {
			for i, v := range f.values {
				b.Store(f.block.As(prim.I64).At(build.Int32(int64(i+1))), v)
			}
		})
		b.Set(f.status, build.Int32(-1))
	})
}

// propagateFailure writes a loop, and passes on any failure that breaks out of it.
func (f *frame) propagateFailure(writeLoop func()) {
	before := f.failure.exits
	writeLoop()
	if f.failure.exits > before {
		f.BreakIf(f.failure.status.NonZero())
	}
}

func (b *Builder) noteExit() {
	if !b.failure.guarded {
		panic(b.Pos.String() + ": device code can fail outside a guarded region")
	}
	b.failure.exits++
	b.failure.totalExits++
}

// Assert fails the program unless cond holds. The values are integers.
func (b *Builder) Assert(cond Value, message string, values []Value) {
	if cond.Is(1) {
		return
	}
	fail := b.Collect(func() {
		if !b.OnDevice() {
			b.Emit(&imp.Raise{Message: message, Values: build.Exprs(values), Pos: b.Pos})
			return
		}
		b.noteExit()
		f := &b.failure
		f.unrecorded = true
		s := site{imp.Site{Message: message, Pos: b.Pos}, &imp.Const{}}
		for i, v := range values {
			if i == len(f.values) {
				f.values = append(f.values, b.forFailure(b.Declare("shown", prim.I64, imp.NoSpace)))
			}
			b.Set(f.values[i], v.To(prim.I64))
			s.Values = append(s.Values, v.Type)
		}
		b.out.sites = append(b.out.sites, s)
		b.Set(f.status, Value{Expr: s.number, Type: prim.I32})
		b.Break()
	})
	b.Emit(&imp.If{Cond: cond.Not().Expr, Then: fail})
}

// CallFallible runs a device function that was given MakeFallible.
func (b *Builder) CallFallible(fun string, args, results []Value) {
	b.noteExit()
	b.Call(fun, append(args, b.failure.block, b.failure.turn), append(results, b.failure.status))
	b.BreakIf(b.failure.status.Ne(build.Int32(0)))
}
