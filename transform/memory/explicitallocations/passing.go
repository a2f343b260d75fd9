package explicitallocations

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// passing says which parts of its place go with an array that is passed on.
type passing int

const (
	// whole passes the block, in which the array is row-major from the start.
	whole passing = iota
	// contiguous passes the block and the offset of a row-major array.
	contiguous
	// strided passes the block, the offset and every stride.
	strided
)

// receive returns the binders that take the place of p.
func (a *allocator) receive(p ir.Param, how passing) []ir.Param {
	if !p.Type.IsArray() {
		return []ir.Param{p}
	}
	params := []ir.Param{a.b.Param(p.Hint, ir.BlockOf(p.Type.Elem, ir.Device))}
	number := func(hint string) ir.Poly {
		params = append(params, a.b.Param(hint, ir.Scalar(prim.I64)))
		return ir.PolyOf(params[len(params)-1].Atom())
	}
	p.Home = ir.RowMajor(params[0].Name, p.Type.Shape)
	if how >= contiguous {
		p.Home.Offset = number("offset")
	}
	if how == strided {
		if a.kernel != nil {
			a.kernel.passedBlocks[params[0].Name] = true
		} else {
			a.stridedBlocks[params[0].Name] = true
		}
		for dim := range p.Home.Strides {
			p.Home.Strides[dim] = number("stride")
		}
	}
	a.b.Declare(p)
	return append(params, p)
}

// send returns the values for the binders of receive.
func (a *allocator) send(value ir.Atom, how passing) []ir.Atom {
	t := a.b.TypeOf(value)
	switch {
	case !t.IsArray():
		return []ir.Atom{value}
	case how == whole:
		return a.sendWhole(a.rowMajor(value))
	case how == contiguous:
		value = a.rowMajor(value)
		return []ir.Atom{ir.Var(a.home(value).Block), a.layoutOf(value, -1), value}
	}
	values := []ir.Atom{ir.Var(a.home(value).Block)}
	for dim := -1; dim < t.Rank(); dim++ {
		values = append(values, a.layoutOf(value, dim))
	}
	return append(values, value)
}

// layoutOf asks for a part of a layout in a way that stays right if the array is moved.
func (a *allocator) layoutOf(array ir.Atom, dim int) ir.Atom {
	return a.b.Let("", ir.Scalar(prim.I64), &ir.LayoutOf{Array: array.Name, Dim: dim})
}

// sendWhole copies a row-major array unless it turns out to start its block.
func (a *allocator) sendWhole(array ir.Atom) []ir.Atom {
	home, p := a.home(array), a.b.Lookup(array.Name)
	withBlock := func(array ir.Atom) []ir.Atom { return []ir.Atom{ir.Var(a.home(array).Block), array} }
	switch offset, constant := home.Offset.Int(); {
	case constant && offset == 0:
		return withBlock(array)
	case constant:
		return withBlock(a.copyOf(array))
	}
	results := a.receive(a.b.Param(p.Hint, p.Type), whole)
	return a.b.LetAll(results, &ir.If{
		Cond: a.b.Apply(prim.Eq, a.layoutOf(array, -1), ir.Int(0)),
		Then: a.b.Body(func() []ir.Atom {
			return withBlock(a.another(array, ir.RowMajor(home.Block, p.Type.Shape), &ir.Reshape{Array: array.Name}))
		}),
		Else: a.b.Body(func() []ir.Atom { return withBlock(a.copyOf(array)) }),
	})
}

func (a *allocator) receiveAll(params []ir.Param, how passing) (all []ir.Param) {
	return list.FlatMap(params, func(p ir.Param) []ir.Param { return a.receive(p, how) })
}

func (a *allocator) sendAll(values []ir.Atom, how passing) (all []ir.Atom) {
	return list.FlatMap(values, func(value ir.Atom) []ir.Atom { return a.send(value, how) })
}

// function allocates in a function. The run time calls an external one.
func (a *allocator) function(fun *ir.Fun, external bool) *ir.Fun {
	how := contiguous
	if external {
		how = whole
	}
	placed := *fun
	placed.Params, placed.Results = a.receiveAll(fun.Params, how), a.receiveAll(fun.Results, how)
	placed.Body = a.b.Body(func() []ir.Atom {
		a.statements(fun.Body)
		return a.sendAll(fun.Body.Results, how)
	})
	placed.Names = a.b.Names()
	return &placed
}

func (a *allocator) call(stm *ir.Stm, e *ir.Call) {
	if c := a.conventions[e.Fun]; c != nil {
		a.threadCall(stm, e, c)
		return
	}
	for _, arg := range e.Args {
		if a.b.TypeOf(arg).IsArray() && !a.isRowMajor(arg) {
			a.noteCopy(a.b.Lookup(arg.Name), "is copied for each call, since a function of the host takes row-major arrays")
		}
	}
	a.emit(stm, &ir.Call{Fun: e.Fun, Args: a.sendAll(e.Args, contiguous)}, a.receiveAll(stm.Results, contiguous)...)
}

// placeGlobals gives every global array a global block.
func placeGlobals(prog *ir.Program) []*ir.Constant {
	var last ir.Name
	for name := range prog.Globals() {
		last = min(last, name)
	}
	constants := make([]*ir.Constant, len(prog.Constants))
	for i, constant := range prog.Constants {
		placed := &ir.Constant{Fun: constant.Fun}
		for _, p := range constant.Globals {
			if p.Type.IsArray() {
				last--
				p.Home = ir.RowMajor(last, p.Type.Shape)
				placed.Globals = append(placed.Globals, ir.Param{Name: last, Type: ir.BlockOf(p.Type.Elem, ir.Device), Hint: p.Hint})
			}
			placed.Globals = append(placed.Globals, p)
		}
		constants[i] = placed
	}
	return constants
}
