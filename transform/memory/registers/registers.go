package registers

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// Pass keeps what only one thread of a group touches in that thread's own memory.
var Pass = transform.Pass{Name: "registers", From: ir.Mem, To: ir.Mem, Optional: true, Run: run}

// threadBytes is the most that a thread may hold of one array, over all its points.
const threadBytes = 512

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	globals := prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		m := mover{ctx: ctx, b: ir.HostBuilderFor(fun, globals), needs: map[string]*ir.SharedNeed{}, kernels: map[string]*moves{}}
		ir.EachOnHost(fun.Body, m.find)
		return m.b.Finish(fun, m.b.OnHost(fun.Body, m.rewrite)), nil
	})
}

// mover works on one function. Its maps go by the names of group kernels.
type mover struct {
	ctx     *transform.Context
	b       *ir.Builder
	needs   map[string]*ir.SharedNeed
	kernels map[string]*moves
}

// moves are the blocks of a kernel that become private.
type moves struct {
	*owners
	groupSize ir.Atom
}

func (m *mover) find(stm *ir.Stm) {
	if need, asks := stm.Exp.(*ir.SharedNeed); asks {
		m.needs[need.Kernel] = need
	} else if group := ir.GroupOf(stm.Exp); group != nil && m.needs[group.Name] != nil {
		m.choose(stm.Exp.(*ir.SegMap), m.needs[group.Name])
	}
}

func (m *mover) choose(kernel *ir.SegMap, need *ir.SharedNeed) {
	o := ownersIn(kernel)
	unknown := func(size ir.Atom) bool { return size.Name > 0 && !slices.Contains(need.Sizes, size) }
	o.order = slices.DeleteFunc(o.order, func(b *block) bool {
		if b.shared || !b.settle() || unknown(kernel.Group.Size) || slices.ContainsFunc(b.array.Type.Shape, unknown) {
			delete(o.blocks, b.alloc.Results[0].Name)
			return true
		}
		m.ctx.Note(transform.Note{
			Pos: b.alloc.Pos, Topic: transform.Memory, Subject: b.array.Hint,
			Text: "kept in registers, since each thread touches only its own elements",
		})
		return false
	})
	if len(o.order) > 0 {
		m.kernels[kernel.Group.Name] = &moves{o, kernel.Group.Size}
	}
}

// settle decides what a point owns, and reports whether that can be private.
func (b *block) settle() bool {
	if b.array == nil {
		return false
	}
	t := b.array.Type
	b.axes = cmp.Or(b.axes, t.Rank())
	row := ir.Type{Elem: t.Elem, Shape: t.Shape[b.axes:]}
	elements, _ := cost.Elements(row.Shape)
	return t.Elem != prim.Unit && elements > 0 && cost.FitsPrivate(row) && (!b.copied || b.axes == t.Rank())
}

func (m *mover) rewrite(stm *ir.Stm, _ []*ir.Stm) {
	if need, asks := stm.Exp.(*ir.SharedNeed); asks && m.kernels[need.Kernel] != nil {
		m.countOverflow(stm, m.kernels[need.Kernel])
	} else if group := ir.GroupOf(stm.Exp); group != nil && m.kernels[group.Name] != nil {
		m.b.Emit(stm.With(m.kernels[group.Name].apply(stm.Exp.(*ir.SegMap))))
	} else {
		m.b.Emit(stm)
	}
}

// countOverflow emits a SharedNeed, plus the arrays that are too large for their
// threads. A device that has the shared memory for those has the registers too.
func (m *mover) countOverflow(stm *ir.Stm, moved *moves) {
	b := m.b
	arena := b.Param("need", ir.Scalar(prim.I64))
	b.Emit(stm.Binding([]ir.Param{arena}, stm.Exp))
	need, room := arena.Atom(), b.Apply(prim.Mul, moved.groupSize, ir.Int(threadBytes))
	for _, block := range moved.order {
		t := block.array.Type
		bytes := b.Poly(ir.Product(t.Shape...).Mul(ir.PolyConst(int64(t.Elem.Size()))))
		need = b.Apply(prim.Add, need, b.Apply(prim.Select, b.Apply(prim.Le, bytes, room), ir.Int(0), bytes))
	}
	b.Bind(stm.Results, &ir.Identity{Value: need})
}

func (moved *moves) apply(kernel *ir.SegMap) *ir.SegMap {
	var m ir.Mapper
	m.OnStm = func(stm *ir.Stm) *ir.Stm {
		if len(stm.Results) != 1 || moved.blocks[stm.Results[0].Name] == nil {
			return m.InStm(stm)
		}
		result := stm.Results[0]
		b := moved.blocks[result.Name]
		result.Type.Space = ir.Private
		return stm.Binding([]ir.Param{result}, &ir.Alloc{Count: ir.Product(b.array.Type.Shape[b.axes:]...)})
	}
	m.OnParam = func(p ir.Param) ir.Param {
		if p.Home == nil || moved.blocks[p.Home.Block] == nil {
			return p
		}
		b, home := moved.blocks[p.Home.Block], *p.Home
		if space, isPart := moved.parts[p.Name]; isPart {
			for d, axis := range space {
				home.Offset = home.Offset.Sub(b.array.Home.Strides[d].Mul(ir.PolyOf(axis.Index.Atom())))
			}
		} else {
			home.Strides = slices.Concat(make([]ir.Poly, b.axes), home.Strides[b.axes:])
		}
		p.Home = &home
		return p
	}
	return m.InSegMap(kernel)
}
