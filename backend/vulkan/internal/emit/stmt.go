package emit

import (
	"fmt"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

func (f *function) stmts(body []imp.Stmt) {
	for _, stmt := range body {
		if f.code.Jumped() {
			return
		}
		f.stmt(stmt)
	}
}

func (f *function) stmt(stmt imp.Stmt) {
	switch s := stmt.(type) {
	case *imp.Assign:
		f.assign(s.Var, f.expr(s.Value))
	case *imp.Store:
		bits := f.bitcast(s.To.Type, s.To.Type.Unsigned(), f.expr(s.Value))
		f.code.Store(f.pointer(s.To), bits)
	case *imp.If:
		var otherwise func()
		if len(s.Else) > 0 {
			otherwise = func() { f.stmts(s.Else) }
		}
		f.code.If(f.expr(s.Cond), func() { f.stmts(s.Then) }, otherwise)
	case *imp.For:
		f.countedLoop(s)
	case *imp.Loop:
		f.code.Loop(nil, func() { f.stmts(s.Body) }, nil)
	case *imp.Break:
		f.code.Break()
	case *imp.Return:
		f.leave()
	case *imp.Call:
		f.call(s)
	case *imp.Barrier:
		f.code.Barrier(s.Global)
	case *imp.Fence:
		f.code.Fence()
	case *imp.Atomic:
		f.atomic(s)
	case *imp.Shuffle:
		f.shuffle(s)
	case *imp.Alloc, *imp.Release, *imp.FailureBlock, *imp.Launch, *imp.Copy, *imp.Upload, *imp.Raise, *imp.Trace, *imp.Mark, *imp.Pack:
		panic(fmt.Sprintf("spirv: %T is host code", s))
	}
}

func (f *function) assign(name imp.Name, value spirv.ID) { f.code.Store(f.vars[name].place, value) }

func (f *function) read(name imp.Name) spirv.ID {
	if v := f.vars[name]; v.value != 0 {
		return v.value
	}
	return f.code.Load(f.vars[name].place)
}

func (f *function) countedLoop(s *imp.For) {
	t := f.vars[s.Var].decl.Type
	from, to, step := f.expr(s.From), f.expr(s.To), f.expr(s.Step)
	f.assign(s.Var, from)
	f.code.Loop(
		func() spirv.ID { return f.apply(prim.Lt, t, f.read(s.Var), to) },
		func() { f.stmts(s.Body) },
		func() { f.assign(s.Var, f.apply(prim.Add, t, f.read(s.Var), step)) })
}

// leave returns what the results hold.
func (f *function) leave() {
	values := list.Map(f.results, func(result imp.Decl) spirv.ID { return f.read(result.Name) })
	switch len(values) {
	case 0:
		f.code.Return(0)
	case 1:
		f.code.Return(values[0])
	default:
		f.code.Return(f.code.Op(spirv.CompositeConstruct, f.resultType(f.results), values...))
	}
}

func (f *function) call(s *imp.Call) {
	callee := f.callees[s.Fun]
	args := make([]spirv.ID, len(s.Args))
	for i, arg := range s.Args {
		if block, ok := arg.(*imp.Ref); ok && f.vars[block.Var].decl.Space == imp.Private {
			args[i] = f.vars[block.Var].place.ID
		} else {
			args[i] = f.expr(arg)
		}
	}
	value := f.code.Call(callee.result, callee.id, args...)
	if len(s.Results) == 1 {
		f.assign(s.Results[0], value)
		return
	}
	for i, result := range s.Results {
		f.assign(result, f.code.Extract(f.typeOf(heldAs(*f.vars[result].decl)), value, i))
	}
}

// pointer points at an element, as an integer of its width.
func (f *function) pointer(a imp.Address) spirv.Pointer {
	block, width := f.vars[a.Block], a.Type.Bits()
	switch {
	case a.Block == backend.Arena:
		return f.code.Element(f.arena.views[a.Type.Size()], f.module.Int(width), f.expr(a.Index))
	case block.decl.Space != imp.Device:
		return f.code.Element(block.place, f.module.Int(width), f.index(a, prim.I32))
	default:
		return f.code.At(f.deviceAddress(a), width, f.coherent)
	}
}

func (f *function) indexType(a imp.Address) prim.Type {
	return imp.TypeOf(a.Index, func(name imp.Name) prim.Type { return f.vars[name].decl.Type })
}

func (f *function) index(a imp.Address, as prim.Type) spirv.ID {
	return f.convert(f.indexType(a), as, f.expr(a.Index))
}

// deviceAddress works out the address itself, since some drivers index arrays in 32
// bits whatever their size.
func (f *function) deviceAddress(a imp.Address) spirv.ID {
	t := prim.I64
	if f.indexType(a) == prim.U32 {
		t = prim.U32
	}
	offset := f.index(a, t)
	if a.Type.Size() > 1 {
		offset = f.apply(prim.Mul, t, offset, f.constant(prim.IntValue(t, int64(a.Type.Size()))))
	}
	return f.apply(prim.Add, prim.I64, f.read(a.Block), f.convert(t, prim.I64, offset))
}
