package code

import (
	"github.com/futhgo/futhgo/ir/imp"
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
	// block is the failure block, once it is needed.
	block Value
	// status is zero while the thread runs, one more than the site's index while
	// its failure is not yet recorded, and negative once it has stopped.
	status Value
	// values hold what the message of the site shows.
	values []Value
	// guarded is set inside a region, in which exits breaks have been written.
	guarded bool
	exits   int
	// unrecorded is set once the region has an assertion of its own.
	unrecorded bool
	// possible is set once any region can fail.
	possible bool
}

// site is an assertion, and the constant that Link sets to its number.
type site struct {
	imp.Site
	number *imp.Const
}

// LinkSites appends the unit's sites to those of the program, and numbers them.
func (u *Unit) LinkSites(sites []imp.Site) []imp.Site {
	for _, s := range u.sites {
		sites = append(sites, s.Site)
		s.number.Value = prim.IntValue(prim.I32, int64(len(sites)))
	}
	return sites
}

// MakeFallible gives a device function the failure block as one more parameter,
// and one more result that is not zero after a failure. See CallFallible.
func (b *Builder) MakeFallible() {
	b.failure.block = b.Param("failure", prim.I32, imp.Device)
	b.failure.status = b.Var("status", Int32(0))
	b.Result(b.failure.status)
}

// inheritFailure starts a kernel from the failure of an earlier one, if any.
func (b *Builder) inheritFailure() {
	if f := &b.failure; f.status.Exists() {
		b.Set(f.status, Int32(0).Sub(b.Load(f.block.At(Int32(0)))))
	}
}

// Guard writes the program's own code, which has no barrier. A thread skips it
// after a failure, and leaves it at one, so whatever it assigns for later use
// needs a sound value beforehand.
func (b *Builder) Guard(body func()) {
	f := &b.failure
	if b.InKernel() && b.options.KernelsFail && !f.status.Exists() {
		b.BeforeLaunch(func() {
			f.block = b.Declare("failure", prim.I32, imp.Device)
			b.Emit(&imp.FailureBlock{Var: f.block.Name()})
		})
		f.status = b.Declare("status", prim.I32, imp.NoSpace)
	}
	if f.guarded || !f.status.Exists() {
		body()
		return
	}
	b.If(f.status.Eq(Int32(0)), func() {
		f.guarded = true
		stmts := b.collect(body)
		if f.exits > 0 {
			stmts = []imp.Stmt{&imp.Loop{Body: append(stmts, &imp.Break{})}}
		}
		b.stmts = append(b.stmts, stmts...)
		if f.unrecorded {
			b.recordFailure()
		}
		f.guarded, f.exits, f.unrecorded, f.values = false, 0, false, nil
	})
}

func (b *Builder) recordFailure() {
	f := &b.failure
	b.If(f.status.Gt(Int32(0)), func() {
		first := b.CompareExchange(f.block.At(Int32(0)), Int32(0), f.status).Eq(Int32(0))
		b.If(first, func() {
			for i, v := range f.values {
				b.Store(f.block.As(prim.I64).At(Int32(int64(i+1))), v)
			}
		})
		b.Set(f.status, Int32(-1))
	})
}

// loop emits a loop, and passes on any failure that breaks out of it.
func (b *Builder) loop(write func() imp.Stmt) {
	before := b.failure.exits
	b.Emit(write())
	if b.failure.exits > before {
		b.BreakIf(b.failure.status.Ne(Int32(0)))
	}
}

func (b *Builder) noteExit() {
	if !b.failure.guarded {
		panic(b.Pos.String() + ": device code can fail outside a guarded region")
	}
	b.failure.exits++
	b.failure.possible = true
}

// Assert fails the program unless cond holds. The values are integers.
func (b *Builder) Assert(cond Value, message string, values []Value) {
	if cond.Is(1) {
		return
	}
	fail := b.collect(func() {
		if !b.OnDevice() {
			b.Emit(&imp.Raise{Message: message, Values: Exprs(values), Pos: b.Pos})
			return
		}
		b.noteExit()
		f := &b.failure
		f.unrecorded = true
		s := site{imp.Site{Message: message, Pos: b.Pos}, &imp.Const{}}
		for i, v := range values {
			if i == len(f.values) {
				f.values = append(f.values, b.Declare("shown", prim.I64, imp.NoSpace))
			}
			b.Set(f.values[i], v.To(prim.I64))
			s.Values = append(s.Values, v.Type)
		}
		b.unit.sites = append(b.unit.sites, s)
		b.Set(f.status, Value{Expr: s.number, Type: prim.I32})
		b.Emit(&imp.Break{})
	})
	b.Emit(&imp.If{Cond: cond.Not().Expr, Then: fail})
}

// CallFallible runs a device function that was given MakeFallible.
func (b *Builder) CallFallible(fun string, args, results []Value) {
	b.noteExit()
	b.Call(fun, append(args, b.failure.block), append(results, b.failure.status))
	b.BreakIf(b.failure.status.Ne(Int32(0)))
}
