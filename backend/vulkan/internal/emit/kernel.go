package emit

import (
	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan/internal/spirv"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Options fit a module to a driver.
type Options struct {
	// Float32 and Float64 are the float controls that the device supports.
	Float32, Float64 spirv.FloatControls
	// Names keeps the source's names, for a reader. A driver does not get them, since one
	// that translates to another language may take them for its own words.
	Names bool
}

// emitter holds what the functions of a module share.
type emitter struct {
	options Options
	module  *spirv.Module
	pushed  spirv.Pointer
	// coherent is set if threads may pass data through device memory.
	coherent bool
	shuffles bool
	// productsHidden is as in backend.Specialised.
	productsHidden bool
	arena          arena
	callees        map[string]callee
}

// callee is a device function that has been emitted.
type callee struct{ id, result spirv.ID }

// function emits one function.
type function struct {
	*emitter
	code    *spirv.Function
	vars    []variable // by name
	results []imp.Decl
}

// variable is a kernel parameter, which is a value, or else a place.
type variable struct {
	decl  *imp.Decl
	value spirv.ID
	place spirv.Pointer
}

// Kernel returns the words of a module, and where it expects its arguments.
func Kernel(kernel *backend.Specialised, options Options) ([]uint32, Layout) {
	layout := layoutOf(kernel.Kernel)
	e := &emitter{options: options, module: spirv.NewModule(), callees: map[string]callee{}, productsHidden: kernel.ProductsHidden}
	e.coherent, e.shuffles = kernel.Needs.Fences || kernel.Needs.GlobalBarriers, kernel.Needs.Shuffles
	e.pushed = e.module.PushConstants(layout.members())
	e.declareArena(kernel)
	for _, fun := range kernel.Funs {
		e.deviceFunction(fun)
	}
	f := e.start(kernel.Kernel.Name, e.module.Function(e.module.Void()), kernel.Kernel.Variables())
	f.loadArguments(kernel.Kernel.Params, layout)
	f.declare(kernel.Kernel.Locals)
	f.finish(kernel.Kernel.Body)
	return e.module.Assemble(spirv.EntryPoint{
		Function:  f.code.ID,
		GroupSize: uint32(kernel.GroupSize),
		Float32:   options.Float32,
		Float64:   options.Float64,
	}), layout
}

// members lists the push constants: the first group's number, the arguments in
// the order of their slots, and the address of the spilled ones.
func (l Layout) members() []spirv.Member {
	members := []spirv.Member{{Offset: FirstGroupOffset, Width: 32}}
	for _, s := range l.slots {
		if !s.spilled {
			members = append(members, spirv.Member{Offset: s.offset, Width: 8 * s.bytes})
		}
	}
	if l.SpilledBytes > 0 {
		members = append(members, spirv.Member{Offset: spillAddressOffset, Width: 64})
	}
	return members
}

func (f *function) pushConstant(member, width int) spirv.ID {
	return f.code.Load(f.code.Element(f.pushed, f.module.Int(width), f.module.Word(uint32(member))))
}

func (f *function) loadArguments(params []imp.Decl, layout Layout) {
	var spill spirv.ID
	if layout.SpilledBytes > 0 {
		spill = f.pushConstant(len(layout.members())-1, 64)
	}
	member := 0
	for _, s := range layout.slots {
		var bits spirv.ID
		if s.spilled {
			offset := f.constant(prim.IntValue(prim.U64, int64(s.offset)))
			bits = f.code.Load(f.code.At(f.code.Op(spirv.IAdd, f.module.Int(64), spill, offset), 8*s.bytes, false))
		} else {
			member++
			bits = f.pushConstant(member, 8*s.bytes)
		}
		param := params[s.param]
		t := heldAs(param)
		if t.Size() < s.bytes {
			bits = f.convert(prim.U32, t, bits)
		}
		f.vars[param.Name].value = f.bitcast(t.Unsigned(), t, bits)
	}
}

func (e *emitter) deviceFunction(fun *imp.Fun) {
	result := e.resultType(fun.Results)
	f := e.start(fun.Name, e.module.Function(result, e.typesOf(fun.Params)...), fun.Variables())
	f.results = fun.Results
	f.declare(fun.Results)
	f.declare(fun.Locals)
	for i, param := range fun.Params {
		if param.Space == imp.Private {
			f.vars[param.Name].place = spirv.AsVariable(f.code.Params[i], e.arrayType(param))
			continue
		}
		f.declare(fun.Params[i : i+1])
		f.assign(param.Name, f.code.Params[i])
	}
	f.finish(fun.Body)
	e.callees[fun.Name] = callee{f.code.ID, result}
}

func (e *emitter) name(id spirv.ID, name string) {
	if e.options.Names {
		e.module.Name(id, name)
	}
}

func (e *emitter) start(name string, code *spirv.Function, decls []*imp.Decl) *function {
	e.name(code.ID, name)
	return &function{emitter: e, code: code, vars: list.Map(decls, func(decl *imp.Decl) variable { return variable{decl: decl} })}
}

func (f *function) finish(body []imp.Stmt) {
	f.stmts(body)
	if !f.code.Jumped() {
		f.leave()
	}
	f.code.End()
}

func (f *function) declare(decls []imp.Decl) {
	for _, decl := range decls {
		var place spirv.Pointer
		switch decl.Space {
		case imp.NoSpace, imp.Device:
			place = f.code.Variable(f.typeOf(heldAs(decl)))
		case imp.Shared:
			place = f.sharedBlock(decl)
		case imp.Private:
			place = f.code.Variable(f.arrayType(decl))
		}
		f.name(place.ID, decl.Hint)
		f.vars[decl.Name].place = place
	}
}

// heldAs is the type of a scalar variable, or that of an address for a device block.
func heldAs(decl imp.Decl) prim.Type {
	if decl.Space == imp.Device {
		return prim.U64
	}
	return decl.Type
}

func (e *emitter) typeOf(t prim.Type) spirv.ID {
	switch {
	case t == prim.Bool:
		return e.module.Bool()
	case t.IsFloat():
		return e.module.Float(t.Bits())
	default:
		return e.module.Int(t.Bits())
	}
}

func (e *emitter) typesOf(decls []imp.Decl) []spirv.ID {
	types := make([]spirv.ID, len(decls))
	for i, decl := range decls {
		if decl.Space == imp.Private {
			types[i] = e.module.VariableType(e.arrayType(decl))
		} else {
			types[i] = e.typeOf(heldAs(decl))
		}
	}
	return types
}

func (e *emitter) arrayType(decl imp.Decl) spirv.ID {
	return e.module.Array(e.module.Int(decl.Type.Bits()), countOf(decl))
}

func countOf(decl imp.Decl) uint32 { return uint32(decl.Count.(*imp.Const).Value.Bits) }

// resultType is void, the one result's type, or a structure of the results.
func (e *emitter) resultType(results []imp.Decl) spirv.ID {
	switch types := e.typesOf(results); len(types) {
	case 0:
		return e.module.Void()
	case 1:
		return types[0]
	default:
		return e.module.Struct(types...)
	}
}
