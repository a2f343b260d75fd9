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
	return ctx.AllKernels(prog, isDeviceAllocation, func(b *ir.Builder, kernel *ir.Stm) { b.Emit(kernel.With(withWorkers(b, kernel.Exp))) })
}

func isDeviceBlock(block ir.Param) bool { return block.Type.Space == ir.Device }

func isDeviceAllocation(stm *ir.Stm) bool { return ir.AllocatesIn(stm, ir.Device) }

// withWorkers emits the allocations of a SegMap or SegScatter, which are the only kernels
// to have any, and returns it without them.
func withWorkers(b *ir.Builder, kernel ir.Exp) ir.Exp {
	p, group := ir.ParallelOf(kernel), ir.GroupOf(kernel)
	allocations, body := ir.WithoutAllocations(p.Body, isDeviceBlock)
	lanes := ir.Int(1) // the threads of a worker
	if group != nil {
		lanes = group.Size
	}
	// A negative size fails a check in the kernel, if that code runs at all.
	counts, bytes := make([]ir.Atom, len(allocations)), ir.PolyConst(1)
	for i, stm := range allocations {
		counts[i] = b.Apply(prim.Max, ir.Int(0), b.Poly(stm.Exp.(*ir.Alloc).Count))
		bytes = bytes.Add(ir.Product(counts[i], lanes, ir.Int(int64(stm.Results[0].Type.Elem.Size()))))
	}
	points := ir.Product(ir.Sizes(p.Space)...)
	busy := b.Apply(prim.Quot, b.Let("", ir.Scalar(prim.I64), &ir.Capacity{}), lanes)
	affordable := b.Apply(prim.Quot, ir.Int(budget), b.Poly(bytes))
	count := b.Apply(prim.Min, b.Poly(points), b.Apply(prim.Max, ir.Int(1), b.Apply(prim.Min, busy, affordable)))
	workers := &ir.Workers{Count: count, ID: b.Param("worker", ir.Scalar(prim.I64))}
	blocks := map[ir.Name]bool{}
	for i, stm := range allocations {
		b.Emit(&ir.Stm{Exp: &ir.Alloc{Count: ir.Product(counts[i], count, lanes)}, Results: stm.Results, Pos: stm.Pos})
		blocks[stm.Results[0].Name] = true
	}
	threads, first := ir.Product(count, lanes), ir.Product(workers.ID.Atom(), lanes)
	if group == nil {
		return ir.WithWorkers(kernel, workers, interleave(body, blocks, threads, first))
	}
	return ir.WithWorkers(kernel, workers, ir.MapOnHost(p.Body, func(stm *ir.Stm) *ir.Stm {
		if !ir.Any(stm, isDeviceAllocation) {
			return stm
		}
		lane := b.Param("lane", ir.Scalar(prim.I64))
		_, inner := ir.WithoutAllocations(ir.ParallelOf(stm.Exp).Body, isDeviceBlock)
		inner = interleave(inner, blocks, threads, first.Add(ir.PolyOf(lane.Atom())))
		return stm.With(ir.WithWorkers(stm.Exp, &ir.Workers{Count: lanes, ID: lane}, inner))
	}))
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
