package host

import (
	"fmt"
	"slices"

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
	// slots is how a frame starts: the variables by name, and then constants and temporaries.
	slots []slot
	// blocks lists the variables that must let go of a block when the function ends.
	blocks []imp.Name
	// results is where run collects them.
	results []slot
	// spare holds finished frames for reuse.
	spare []*frame
}

// newSlot adds a register to the frames, which starts with these bits.
func (fun *function) newSlot(bits uint64) int32 {
	fun.slots = append(fun.slots, slot{bits: bits})
	return int32(len(fun.slots) - 1)
}

// A frame is a running function.
type frame struct {
	function *function
	// slots is indexed by name.
	slots  []slot
	caller *frame
	// calledAt is where the caller called.
	calledAt source.Pos
	depth    int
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
		f = &frame{function: fun, slots: slices.Clone(fun.slots)}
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
		f.slots[param.Name].assign(args[i])
	}
	fun.body.run(f)
	results := fun.results
	for i, result := range fun.source.Results {
		if results[i] = f.slots[result.Name]; results[i].block != nil {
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
	// mentions counts the reads and writes of each variable.
	mentions map[imp.Name]int
}

func (c *Context) compile(fun *function) {
	k, last := compiler{c, fun, map[imp.Name]imp.Decl{}, map[imp.Name]int{}}, imp.Name(0)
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
	fun.slots = make([]slot, last+1)
	mentions := imp.Walker{OnUse: func(name imp.Name) { k.mentions[name]++ }}
	mentions.StmtList(fun.source.Body)
	for _, result := range fun.source.Results {
		k.mentions[result.Name]++
	}
	a := k.assembler()
	a.sequence(fun.source.Body)
	fun.body = a.routine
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

// A variable finds the slot of a local or a global.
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

func (v variable) in(f *frame) *slot {
	if v.global != nil {
		return v.global
	}
	return &f.slots[v.local]
}

// An argument yields a scalar or a block.
type argument func(*frame) slot

func (k compiler) argument(e imp.Expr) argument {
	if ref, ok := e.(*imp.Ref); ok {
		v := k.variable(ref.Var)
		return func(f *frame) slot { return *v.in(f) }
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
			inner.slots[callee.source.Params[i].Name].assign(arg(f))
		}
		if callstack.IsFull(inner.depth) {
			callstack.Continue(func() { callee.body.run(inner) })
		} else {
			callee.body.run(inner)
		}
		for i, result := range results {
			result.in(f).assign(inner.slots[callee.source.Results[i].Name])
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
