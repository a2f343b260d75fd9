package arena

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// Pass puts shared memory in arenas.
var Pass = transform.Pass{Name: "arena", From: ir.Mem, To: ir.Mem, Run: run}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	globals := prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		h := &host{b: ir.HostBuilderFor(fun, globals), carved: map[*ir.SegMap]*ir.SegMap{}}
		return h.b.Finish(fun, h.b.OnHost(fun.Body, h.statement)), nil
	})
}

// host rewrites the host code of one function.
type host struct {
	b *ir.Builder
	// carved has the new form of each kernel whose arena has been emitted.
	carved map[*ir.SegMap]*ir.SegMap
}

func (h *host) statement(stm *ir.Stm, coming []*ir.Stm) {
	if need, asks := stm.Exp.(*ir.SharedNeed); asks {
		stm = stm.With(&ir.Identity{Value: h.need(need.Kernel, coming)})
	} else if ir.IsGroupKernel(stm.Exp) {
		stm = stm.With(h.carve(stm.Exp.(*ir.SegMap), []*ir.Stm{stm}))
	}
	h.b.Emit(stm)
}

// need emits the arena of the first kernel of this name in the statements to come,
// and returns its size. The kernel may have been found dead.
func (h *host) need(name string, coming []*ir.Stm) ir.Atom {
	for i := range coming {
		if kernel := ir.GroupKernels(&ir.Body{Stms: coming[i : i+1]})[name]; kernel != nil {
			if room := h.carve(kernel, coming[:i+1]).Group.Room; room != nil {
				return room.Bytes
			}
			break
		}
	}
	return ir.Int(0)
}

// carve emits a kernel's arena, unless that is done, and returns the kernel's new
// form. The statements to come end with the one that holds the kernel.
func (h *host) carve(kernel *ir.SegMap, coming []*ir.Stm) *ir.SegMap {
	if done := h.carved[kernel]; done != nil {
		return done
	}
	allocations, body := ir.WithoutAllocations(kernel.Body, func(block ir.Param) bool { return block.Type.Space == ir.Shared })
	if len(allocations) == 0 {
		return kernel
	}
	early := newAnticipator(h.b, coming, kernel)
	arena := &ir.Arena{Live: []ir.Moment{{Parts: ir.InOrder(len(allocations))}}}
	number := func(hint string) ir.Param { return h.b.Param(hint, ir.Scalar(prim.I64)) }
	results := []ir.Param{number("bytes"), number("unmerged"), number("floor")}
	var head []*ir.Stm
	for _, stm := range allocations {
		block, count, offset := stm.Results[0], early.poly(stm.Exp.(*ir.Alloc).Count), number("offset")
		arena.Parts = append(arena.Parts, ir.Part{Elem: block.Type.Elem, Count: count, Hint: block.Hint, Pos: stm.Pos})
		results = append(results, offset)
		head = append(head, stm.With(&ir.Carve{Offset: offset.Atom(), Count: count}))
	}
	h.b.Bind(results, arena)

	carved, group := *kernel, *kernel.Group
	group.Room = &ir.Room{Bytes: results[0].Atom(), Unmerged: results[1].Atom(), Floor: results[2].Atom()}
	carved.Group, carved.Body = &group, &ir.Body{Stms: slices.Concat(head, body.Stms), Results: body.Results}
	h.carved[kernel] = &carved
	return &carved
}

// anticipator computes sizes ahead of the statements that define them.
type anticipator struct {
	b *ir.Builder
	// later has the names that are not in scope yet, with their statements if they have one.
	later map[ir.Name]*ir.Stm
	known map[ir.Name]ir.Atom
}

func newAnticipator(b *ir.Builder, coming []*ir.Stm, kernel ir.Exp) *anticipator {
	a := &anticipator{b, map[ir.Name]*ir.Stm{}, map[ir.Name]ir.Atom{}}
	var w ir.Walker
	w.OnParam = func(p ir.Param) bool { a.later[p.Name] = nil; return false }
	w.OnStm = func(stm *ir.Stm) bool {
		if stm.Exp == kernel || !ir.IsKernel(stm.Exp) {
			w.Exp(stm.Exp)
		}
		ir.Record(a.later, stm.Results, stm)
		return false
	}
	w.StmList(coming)
	return a
}

func (a *anticipator) poly(p ir.Poly) ir.Poly {
	a.compute(p)
	return ir.Substitute(p, a.known)
}

func (a *anticipator) compute(n ir.Node) {
	for _, name := range ir.Free(n) {
		stm, isLater := a.later[name]
		if _, done := a.known[name]; done || !isLater {
			continue
		}
		if stm == nil || !effects.Of(stm).Only(effects.Computes|effects.Queries|effects.Views|effects.Hides) {
			panic(fmt.Sprintf("%v: the size %s of a shared block is not known before its kernel", a.b.Pos, ir.Print(ir.Var(name))))
		}
		a.compute(stm.Exp)
		a.known[name] = a.b.Let(stm.Results[0].Hint, stm.Results[0].Type, ir.Substitute(stm.Exp, a.known))
	}
}
