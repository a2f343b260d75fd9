package registers

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// block is what is known of a shared block.
type block struct {
	alloc *ir.Stm
	// array is the first that fills the block. All others must be just like it.
	array *ir.Param
	// axes is how many leading dimensions say which point owns an element, once an
	// inner space has decided that.
	axes int
	// copied is set if the group copies or fills the array, element by element.
	copied bool
	// shared is set once a thread may touch what another owns.
	shared bool
}

// owners finds who touches the shared blocks of one group kernel.
type owners struct {
	blocks map[ir.Name]*block
	// order lists the blocks as they are allocated.
	order []*block
	// whole maps the arrays that the group itself binds to their blocks.
	whole map[ir.Name]*block
	// parts maps those that a thread binds to the space in which it works.
	parts map[ir.Name][]ir.Axis
}

func ownersIn(kernel *ir.SegMap) *owners {
	o := &owners{blocks: map[ir.Name]*block{}, whole: map[ir.Name]*block{}, parts: map[ir.Name][]ir.Axis{}}
	o.body(kernel.Body)
	for _, result := range kernel.Body.Results {
		o.copy(result.Name)
	}
	return o
}

// share gives up on the block that a name is, or that it fills.
func (o *owners) share(name ir.Name) {
	for _, b := range []*block{o.blocks[name], o.whole[name]} {
		if b != nil {
			b.shared = true
		}
	}
}

func (o *owners) copy(array ir.Name) {
	if b := o.whole[array]; b != nil {
		b.copied = true
	}
}

// claim notes that each point of a space touches its own part of an array.
func (o *owners) claim(array ir.Name, space []ir.Axis) {
	b := o.whole[array]
	if b == nil {
		return
	}
	shape := b.array.Type.Shape
	fits := 0 < len(space) && len(space) <= len(shape) && slices.Equal(ir.Sizes(space), shape[:len(space)])
	b.shared = b.shared || !fits || b.axes != 0 && b.axes != len(space)
	b.axes = len(space)
}

func (o *owners) declare(params []ir.Param) {
	for i, p := range params {
		if p.Home == nil || o.blocks[p.Home.Block] == nil {
			continue
		}
		b := o.blocks[p.Home.Block]
		if b.array == nil {
			b.array = &params[i]
		}
		o.whole[p.Name] = b
		b.shared = b.shared || !p.Type.Same(b.array.Type) || !p.Home.Same(ir.RowMajor(p.Home.Block, p.Type.Shape))
	}
}

// pass notes values that a branch or loop hands on. An array stays where it is.
func (o *owners) pass(values []ir.Atom) {
	for _, v := range values {
		if o.blocks[v.Name] != nil {
			o.share(v.Name)
		}
	}
}

func (o *owners) body(body *ir.Body) {
	for _, stm := range body.Stms {
		o.declare(stm.Results)
		o.statement(stm)
	}
	o.pass(body.Results)
}

func (o *owners) statement(stm *ir.Stm) {
	switch e := stm.Exp.(type) { // partial
	case *ir.Alloc:
		if result := stm.Results[0]; result.Type.Space == ir.Shared {
			o.blocks[result.Name] = &block{alloc: stm}
			o.order = append(o.order, o.blocks[result.Name])
		}
	case *ir.If:
		o.body(e.Then)
		o.body(e.Else)
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		o.pass(init)
		o.declare(state)
		o.body(body)
	case *ir.Identity:
		o.pass([]ir.Atom{e.Value})
	case *ir.Opaque:
		o.pass([]ir.Atom{e.Value})
	case *ir.Reshape, *ir.Scratch:
	case *ir.Manifest:
		o.copy(e.Array)
		o.copy(stm.Results[0].Name)
	case *ir.Replicate:
		o.share(e.Value.Name)
		o.copy(stm.Results[0].Name)
	case *ir.Iota:
		o.copy(stm.Results[0].Name)
	case *ir.SegMap:
		o.inner(stm, e.Space, stm.Results)
	case *ir.SegScan:
		o.inner(stm, e.Space, stm.Results[ir.OperandCount(e.Ops):])
	case *ir.SegScatter:
		o.inner(stm, e.Space, nil)
	case *ir.SegHist:
		o.inner(stm, e.Space, nil)
	default:
		o.inner(stm, nil, nil)
	}
}

// inner notes what a statement touches, if it gives each point of space to the
// thread that a map would. Those points write the rows of mapped, its last results.
func (o *owners) inner(stm *ir.Stm, space []ir.Axis, mapped []ir.Param) {
	for _, p := range stm.Results[:len(stm.Results)-len(mapped)] {
		o.share(p.Name)
	}
	claimed := map[*block]bool{}
	claim := func(array ir.Name) {
		o.claim(array, space)
		claimed[o.whole[array]] = true
	}
	for _, p := range mapped {
		claim(p.Name)
	}
	w := ir.Walker{
		OnUse: o.share,
		OnIndex: func(e *ir.Index) bool {
			own := len(e.Slice) >= len(space) && ir.IsPoint(e.Slice[:len(space)], ir.Indices(space))
			if own {
				claim(e.Array)
			}
			return !own
		},
		OnParam: func(p ir.Param) bool {
			if p.Home != nil && o.blocks[p.Home.Block] != nil {
				b := o.blocks[p.Home.Block]
				o.parts[p.Name], b.shared = space, b.shared || !claimed[b]
			}
			return false
		},
	}
	w.Exp(stm.Exp)
}
