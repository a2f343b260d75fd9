package host

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/backend/bytecode"
	"github.com/futhgo/futhgo/ir/callstack"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// maxCallersShown is how many calls an error names.
const maxCallersShown = 16

// A function is a host function, and its routine once it has been called.
type function struct {
	source *imp.Fun
	body   *routine
	// registers is how those of a frame start: the variables by name, and then constants and temporaries.
	registers []uint64
	// names is one more than the highest name.
	names int
	// blocks lists the variables that must let go of a block when the function ends.
	blocks []imp.Name
	// results is where run collects them.
	results []slot
	// spare holds finished frames for reuse.
	spare []*frame
}

// A frame is a running function.
type frame struct {
	function *function
	// registers has the scalars and slots the blocks, by name.
	registers []uint64
	slots     []slot
	caller    *frame
	// calledAt is where the caller called.
	calledAt source.Pos
	depth    int
}

// get and set are for a variable that may be a scalar or a block.
func (f *frame) get(name imp.Name) slot { return slot{f.registers[name], f.slots[name].block} }

func (f *frame) set(name imp.Name, to slot) {
	f.registers[name] = to.bits
	f.slots[name].point(to.block)
}

// callers returns the innermost calls that led to f.
func (f *frame) callers() source.Pos { return f.chain(maxCallersShown) }

func (f *frame) chain(length int) source.Pos {
	if f == nil || length == 0 {
		return source.Pos{}
	}
	return f.calledAt.CalledFrom(f.caller.chain(length - 1))
}

// enter pushes a frame for fun.
func (c *Context) enter(fun *function, calledAt source.Pos) *frame {
	if fun.body == nil {
		c.compile(fun)
	}
	c.pace.poll()
	depth := 1
	if c.top != nil {
		depth += c.top.depth
	}
	if depth > callstack.Limit {
		c.fail(calledAt, callstack.TooDeep(callstack.Limit))
	}
	var f *frame
	if last := len(fun.spare) - 1; last >= 0 {
		f, fun.spare = fun.spare[last], fun.spare[:last]
	} else {
		f = &frame{function: fun, registers: slices.Clone(fun.registers), slots: make([]slot, fun.names)}
	}
	f.caller, f.calledAt, f.depth = c.top, calledAt, depth
	c.top = f
	return f
}

// leave pops the top frame.
func (c *Context) leave() {
	f := c.top
	for _, name := range f.function.blocks {
		f.slots[name].point(nil)
	}
	f.function.spare = append(f.function.spare, f)
	c.top = f.caller
}

// run calls a function from outside the program, and lets keep take what it wants of the
// results. The device may still be at work on those.
func (c *Context) run(fun *function, args []slot, keep func(results []slot)) {
	if len(args) != len(fun.source.Params) {
		panic(fmt.Sprintf("%s takes %d parameters, but its signature makes %d", fun.source.Name, len(fun.source.Params), len(args)))
	}
	f := c.enter(fun, source.Pos{})
	for i, param := range fun.source.Params {
		f.set(param.Name, args[i])
	}
	fun.body.run(f)
	results := fun.results
	for i, result := range fun.source.Results {
		if results[i] = f.get(result.Name); results[i].block != nil {
			c.flush(results[i].block)
		}
	}
	if c.counters.queued {
		c.counters.HostSyncs++
	}
	keep(results)
	c.leave()
}

// A compiler translates one function.
type compiler struct {
	*Context
	function *function
	locals   map[imp.Name]imp.Decl
}

func (c *Context) compile(fun *function) {
	k, last := compiler{c, fun, map[imp.Name]imp.Decl{}}, imp.Name(0)
	for _, decls := range [][]imp.Decl{fun.source.Params, fun.source.Results, fun.source.Locals} {
		for _, decl := range decls {
			k.locals[decl.Name] = decl
			last = max(last, decl.Name)
			if decl.Space != imp.NoSpace {
				fun.blocks = append(fun.blocks, decl.Name)
			}
		}
	}
	fun.results = make([]slot, len(fun.source.Results))
	fun.names, fun.registers = int(last)+1, make([]uint64, last+1)
	fun.body = k.assemble(func(a *bytecode.Assembler) { a.Body(fun.source.Body, fun.source.Results) })
}

func (k compiler) declOf(name imp.Name) imp.Decl {
	if decl, ok := k.locals[name]; ok {
		return decl
	}
	if g := k.globals[name]; g != nil {
		return g.decl
	}
	panic(fmt.Sprintf("host code uses the undeclared variable %d", name))
}

// A variable finds the storage of a local or a global.
type variable struct {
	local  imp.Name
	global *slot
}

func (k compiler) variable(name imp.Name) variable {
	if k.declOf(name); name < 0 {
		return variable{global: &k.globals[name].slot}
	}
	return variable{local: name}
}

// in is for a block.
func (v variable) in(f *frame) *slot {
	if v.global != nil {
		return v.global
	}
	return &f.slots[v.local]
}

func (v variable) scalar(f *frame) *uint64 {
	if v.global != nil {
		return &v.global.bits
	}
	return &f.registers[v.local]
}

// An argument yields a scalar or a block.
type argument func(*frame) slot

func (k compiler) argument(e imp.Expr) argument {
	if ref, ok := e.(*imp.Ref); ok {
		v := k.variable(ref.Var)
		return func(f *frame) slot { return slot{*v.scalar(f), v.in(f).block} }
	}
	scalar := k.expression(e)
	return func(f *frame) slot { return slot{bits: scalar(f)} }
}

func (k compiler) call(s *imp.Call) statement {
	callee := k.functions[s.Fun]
	if callee == nil || len(s.Args) != len(callee.source.Params) || len(s.Results) != len(callee.source.Results) {
		panic("host code makes a call that fits no function: " + s.Fun)
	}
	args, results := each(s.Args, k.argument), each(s.Results, k.variable)
	return func(f *frame) {
		inner, rounds := k.enter(callee, s.Pos), k.pace.rounds
		for i, arg := range args {
			inner.set(callee.source.Params[i].Name, arg(f))
		}
		if callstack.IsFull(inner.depth) {
			callstack.Continue(func() { callee.body.run(inner) })
		} else {
			callee.body.run(inner)
		}
		for i, result := range results {
			value := inner.get(callee.source.Results[i].Name)
			*result.scalar(f) = value.bits
			result.in(f).point(value.block)
		}
		k.leave()
		k.pace.rounds = rounds // it may have returned from inside a loop
	}
}

// typed returns a closure for a scalar with its type, which messages need.
func (k compiler) typed(e imp.Expr) func(*frame) prim.Value {
	scalar, t := k.expression(e), k.typeOf(e)
	return func(f *frame) prim.Value { return prim.Value{Bits: scalar(f), Type: t} }
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
