package explicitallocations

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A thread function is given every array where it is, as a block, an offset and
// strides. After its own parameters come those for its memory: an unwritten array
// for each result that it makes, and for each device block that it would allocate.
// To the caller these are ordinary arrays, so they are merged and expanded like any.

// convention is how to call a thread function.
type convention struct {
	fun *ir.Fun
	// params are those of the gpu stage, which the types of memory name.
	params []ir.Param
	memory []loan
	// places has, for each result, the position among params and then memory of the
	// array whose place it takes, or -1 for a scalar.
	places []int
}

// loan is memory that the caller provides in place of one of the function's blocks.
type loan struct {
	block ir.Param
	shape []ir.Atom
	// isResult lets it be in any space. Scratch is in device memory.
	isResult bool
}

// takenFor returns the argument whose place each result of a call takes, or zero.
func (a *allocator) takenFor(call *ir.Call) (args []ir.Name) {
	if c := a.conventions[call.Fun]; c != nil {
		args = make([]ir.Name, len(c.places))
		for i, place := range c.places {
			if 0 <= place && place < len(call.Args) {
				args[i] = call.Args[place].Name
			}
		}
	}
	return args
}

func (a *allocator) threadFunction(fun *ir.Fun) *convention {
	a.kernel = &kernel{inside: variance.BoundIn(fun.Body), usesPrivate: true, passedBlocks: map[ir.Name]bool{}}
	placed := *fun
	placed.Params = a.receiveAll(fun.Params, strided)
	a.kernel.givenBlocks, a.kernel.passedBlocks = a.kernel.passedBlocks, map[ir.Name]bool{}
	c := &convention{fun: &placed, params: fun.Params}

	placed.Results = slices.Clone(fun.Results)
	placed.Body = a.b.Body(func() []ir.Atom {
		stms := a.b.Collect(func() { a.statements(fun.Body) })
		own := ownBlocks(stms)
		a.b.Emit(stms...)
		values := slices.Clone(fun.Body.Results)
		for i, value := range values {
			place := -1
			if fun.Results[i].Type.IsArray() {
				values[i], place = a.placeResult(c, value, own)
				placed.Results[i].Home = a.home(values[i])
			}
			c.places = append(c.places, place)
		}
		return values
	})
	ir.Each(placed.Body, func(stm *ir.Stm) {
		alloc, ok := stm.Exp.(*ir.Alloc)
		if ok && stm.Results[0].Type.Space == ir.Device && !c.borrows(stm.Results[0].Name) {
			c.memory = append(c.memory, loan{block: stm.Results[0], shape: cost.ShapeOf(alloc.Count)})
		}
	})
	a.borrow(c)
	placed.Names = a.b.Names()
	return c
}

func (c *convention) borrows(block ir.Name) bool {
	return slices.ContainsFunc(c.memory, func(l loan) bool { return l.block.Name == block })
}

// ownBlocks returns the sizes of the blocks that stms allocate, except for those
// that a branch passes on, which must stay in device memory.
func ownBlocks(stms []*ir.Stm) map[ir.Name]ir.Poly {
	own := map[ir.Name]ir.Poly{}
	passing := ir.Walker{OnBody: func(body *ir.Body) bool {
		for _, value := range body.Results {
			delete(own, value.Name)
		}
		return true
	}}
	for _, stm := range stms {
		if alloc, ok := stm.Exp.(*ir.Alloc); ok {
			own[stm.Results[0].Name] = alloc.Count
		}
		passing.Exp(stm.Exp)
		init, _, _ := ir.LoopOf(stm.Exp)
		passing.Body(&ir.Body{Results: init})
	}
	return own
}

// placeResult leaves an updated parameter where it is. Any other result needs a
// block to itself for the caller to provide, and is copied unless it has one.
func (a *allocator) placeResult(c *convention, value ir.Atom, own map[ir.Name]ir.Poly) (ir.Atom, int) {
	home, t := a.home(value), a.b.TypeOf(value)
	for i, p := range c.params {
		if p.Unique && p.Type.IsArray() && a.home(p.Atom()).Same(home) {
			return value, i
		}
	}
	count, isOwn := own[home.Block]
	if !isOwn || c.borrows(home.Block) || !count.Same(ir.Product(t.Shape...)) || !home.Same(ir.RowMajor(home.Block, t.Shape)) {
		value = a.copyOf(value)
	}
	c.memory = append(c.memory, loan{block: a.b.Lookup(a.home(value).Block), shape: t.Shape, isResult: true})
	return value, len(c.params) + len(c.memory) - 1
}

// spacing says where in a borrowed block the function's elements are.
type spacing struct{ first, step ir.Poly }

// borrow turns the allocations of c.memory into parameters. The caller's elements
// are evenly spaced, though not adjacent once threads' memory is interleaved.
func (a *allocator) borrow(c *convention) {
	borrowed := map[ir.Name]spacing{}
	for _, l := range c.memory {
		block := l.block
		block.Type.Space = ir.Device
		first, step := a.b.Param("offset", ir.Scalar(prim.I64)), a.b.Param("stride", ir.Scalar(prim.I64))
		s := spacing{ir.PolyOf(first.Atom()), ir.PolyOf(step.Atom())}
		array := a.b.Param(block.Hint, ir.Type{Elem: block.Type.Elem, Shape: l.shape})
		array.Unique, array.Home = true, ir.RowMajor(block.Name, l.shape).Spread(s.first, s.step)
		c.fun.Params, borrowed[block.Name] = append(c.fun.Params, block, first, step, array), s
	}
	m := ir.Mapper{OnPlace: func(home *ir.Place) *ir.Place {
		if s, ok := borrowed[home.Block]; ok {
			return home.Spread(s.first, s.step)
		}
		return home
	}}
	_, body := ir.WithoutAllocations(c.fun.Body, func(block ir.Param) bool { return c.borrows(block.Name) })
	c.fun.Body, c.fun.Results = m.Body(body), m.ParamList(c.fun.Results)
}

func (a *allocator) threadCall(stm *ir.Stm, e *ir.Call, c *convention) {
	given := ir.Bindings(c.params, e.Args)
	arrays, args := slices.Clone(e.Args), a.sendAll(e.Args, strided)
	for _, l := range c.memory {
		p := a.b.Param(l.block.Hint, ir.Substitute(ir.Type{Elem: l.block.Type.Elem, Shape: l.shape}, given))
		usesPrivate := a.kernel.usesPrivate
		a.kernel.usesPrivate = usesPrivate && l.isResult
		p.Home = a.fresh(p, nil)
		a.kernel.usesPrivate = usesPrivate
		a.b.Bind([]ir.Param{p}, &ir.Scratch{})
		arrays = append(arrays, p.Atom())
		args = append(args, a.sendSpaced(p.Atom())...)
	}
	results := slices.Clone(stm.Results)
	for i, place := range c.places {
		if place >= 0 {
			results[i].Home = a.home(arrays[place])
		}
	}
	a.emit(stm, &ir.Call{Fun: e.Fun, Args: args}, results...)
}
