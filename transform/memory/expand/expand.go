package expand

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// Pass expands per-thread memory.
var Pass = transform.Pass{Name: "expand", From: ir.Mem, To: ir.Mem, Run: run}

// budget is the memory, in bytes, that the workers of a kernel keep within by
// being fewer, unless one of them needs more.
const budget = 1 << 30

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	return ctx.AllKernels(prog, isDeviceAllocation, func(b *ir.Builder, kernel *ir.Stm) {
		noteBranches(ctx, kernel)
		if e, ok := kernel.Exp.(*ir.OneGroup); ok {
			b.Emit(kernel.With(inOneGroup(b, e)))
		} else {
			b.Emit(kernel.With(withWorkers(b, kernel.Exp)))
		}
	})
}

// noteBranches tells of the branches and loops for which all threads get memory, however few enter them.
func noteBranches(ctx *transform.Context, kernel *ir.Stm) {
	if !ctx.Explaining() {
		return
	}
	w := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		if !ir.IsControl(stm.Exp) {
			return true
		}
		allocations, _ := ir.WithoutAllocations(&ir.Body{Stms: []*ir.Stm{stm}}, isDeviceBlock)
		for _, block := range allocations {
			ctx.Note(transform.Note{Pos: block.Pos, Topic: transform.Memory, Subject: block.Results[0].Hint, Text: "has room in every thread, even one that never gets here"})
		}
		return false
	}}
	w.Stm(kernel)
}

func isDeviceBlock(block ir.Param) bool { return block.Type.Space == ir.Device }

func isDeviceAllocation(stm *ir.Stm) bool { return ir.AllocatesIn(stm, ir.Device) }

// elementsOf emits the size of an allocation. A negative size fails a check in the kernel, if
// that code runs at all.
func elementsOf(b *ir.Builder, allocation *ir.Stm) ir.Atom {
	return b.Apply(prim.Max, ir.Int(0), b.Poly(allocation.Exp.(*ir.Alloc).Count))
}

// inOneGroup emits the allocations of a OneGroup and of its threads, and returns it without them.
func inOneGroup(b *ir.Builder, e *ir.OneGroup) ir.Exp {
	own := map[ir.Name]bool{}
	ir.EachOnHost(e.Body, func(stm *ir.Stm) { own[stm.Results[0].Name] = isDeviceAllocation(stm) })
	allocations, _ := ir.WithoutAllocations(e.Body, isDeviceBlock)
	ofThreads := map[ir.Name]bool{}
	for _, stm := range allocations {
		block, elements := stm.Results[0].Name, ir.PolyOf(elementsOf(b, stm))
		if ofThreads[block] = !own[block]; ofThreads[block] {
			elements = elements.Mul(ir.PolyOf(e.Size))
		}
		b.Emit(stm.With(&ir.Alloc{Count: elements}))
	}
	_, body := ir.WithoutAllocations(e.Body, func(block ir.Param) bool { return own[block.Name] })
	return e.WithBody(interleaveSteps(b, body, ofThreads, e.Size, ir.PolyOf(e.Size), ir.Poly{}))
}

// withWorkers emits the allocations of a SegMap or SegScatter, and returns it without them.
func withWorkers(b *ir.Builder, kernel ir.Exp) ir.Exp {
	p, group := ir.ParallelOf(kernel), ir.GroupOf(kernel)
	allocations, body := ir.WithoutAllocations(p.Body, isDeviceBlock)
	lanes := ir.Int(1) // the threads of a worker
	if group != nil {
		lanes = group.Size
	}
	counts, bytes := make([]ir.Atom, len(allocations)), ir.PolyConst(1)
	for i, stm := range allocations {
		counts[i] = elementsOf(b, stm)
		bytes = bytes.Add(ir.Product(counts[i], lanes, ir.Int(int64(stm.Results[0].Type.Elem.Size()))))
	}
	points := ir.Product(ir.Sizes(p.Space)...)
	busy := b.Apply(prim.Quot, b.Let("", ir.Scalar(prim.I64), &ir.Capacity{}), lanes)
	affordable := b.Apply(prim.Quot, ir.Int(budget), b.Poly(bytes))
	count := b.Apply(prim.Min, b.Poly(points), b.Apply(prim.Max, ir.Int(1), b.Apply(prim.Min, busy, affordable)))
	workers := &ir.Workers{Count: count, ID: b.Param("worker", ir.Scalar(prim.I64))}
	shares := count
	if group == nil {
		shares = paddedForCaches(b, count, affordable)
	}
	blocks := map[ir.Name]bool{}
	for i, stm := range allocations {
		b.Emit(&ir.Stm{Exp: &ir.Alloc{Count: ir.Product(counts[i], shares, lanes)}, Results: stm.Results, Pos: stm.Pos})
		blocks[stm.Results[0].Name] = true
	}
	threads, first := ir.Product(shares, lanes), ir.Product(workers.ID.Atom(), lanes)
	if group == nil {
		return ir.WithWorkers(kernel, workers, interleave(body, blocks, threads, first))
	}
	return ir.WithWorkers(kernel, workers, interleaveSteps(b, p.Body, blocks, lanes, threads, first))
}

// vector is the number of threads that a CPU runs side by side.
const vector = 16

// paddedForCaches emits how many shares to cut a block into for some threads. On a CPU that is an odd number of whole
// vectors, if it is affordable. A power of two would put all of a thread's elements in one set of the cache.
func paddedForCaches(b *ir.Builder, threads, affordable ir.Atom) ir.Atom {
	whole := b.Apply(prim.And, b.Apply(prim.Add, threads, ir.Int(vector-1)), ir.Int(-vector))
	padded := b.Apply(prim.Or, whole, ir.Int(vector))
	suits := b.Apply(prim.And, b.Apply(prim.Le, ir.Int(4*vector), threads), b.Apply(prim.Le, padded, affordable))
	onGPU := b.Let("", ir.Scalar(prim.Bool), &ir.Coalesces{})
	return b.Apply(prim.Select, onGPU, threads, b.Apply(prim.Select, suits, padded, threads))
}

// interleaveSteps gives the lanes of a group their shares of the blocks, from that of thread first on.
func interleaveSteps(b *ir.Builder, body *ir.Body, blocks map[ir.Name]bool, lanes ir.Atom, threads, first ir.Poly) *ir.Body {
	return ir.MapOnHost(body, func(stm *ir.Stm) *ir.Stm {
		if !ir.Any(stm, isDeviceAllocation) {
			return stm
		}
		lane := b.Param("lane", ir.Scalar(prim.I64))
		_, inner := ir.WithoutAllocations(ir.ParallelOf(stm.Exp).Body, isDeviceBlock)
		inner = interleave(inner, blocks, threads, first.Add(ir.PolyOf(lane.Atom())))
		return stm.With(ir.WithWorkers(stm.Exp, &ir.Workers{Count: lanes, ID: lane}, inner))
	})
}

// interleave moves the arrays in the blocks to the share of one of the threads.
func interleave(body *ir.Body, blocks map[ir.Name]bool, threads, thread ir.Poly) *ir.Body {
	m := ir.Mapper{OnPlace: func(home *ir.Place) *ir.Place {
		if blocks[home.Block] {
			return home.Spread(thread, threads)
		}
		return home
	}}
	return m.Body(body)
}
