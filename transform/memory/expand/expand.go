package expand

import (
	"fmt"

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
	globals := prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		b := ir.BuilderFor(fun, globals)
		var host ir.Mapper
		host.OnParam = func(p ir.Param) ir.Param { return p }
		host.OnBody = func(body *ir.Body) *ir.Body {
			return b.Body(func() []ir.Atom {
				for _, stm := range body.Stms {
					b.Emit(statement(b, &host, stm))
				}
				return body.Results
			})
		}
		expanded := *fun
		expanded.Body = host.Body(fun.Body)
		expanded.Names = b.Names()
		return &expanded, nil
	})
}

func statement(b *ir.Builder, host *ir.Mapper, stm *ir.Stm) *ir.Stm {
	b.Pos = stm.Pos
	expanded := *stm
	switch e := stm.Exp.(type) {
	case *ir.SegMap:
		widened := *e
		widened.Workers, widened.Body = kernel(b, e.Group, e.Space, e.Body)
		expanded.Exp = &widened
	case *ir.SegScatter:
		widened := *e
		widened.Workers, widened.Body = kernel(b, nil, e.Space, e.Body)
		expanded.Exp = &widened
	case *ir.SegReduce, *ir.SegScan, *ir.SegHist:
		if len(deviceAllocations(e)) > 0 {
			panic(fmt.Sprintf("%v: %T allocates device memory", stm.Pos, e))
		}
	default:
		return host.Stm(stm)
	}
	return &expanded
}

func isDeviceAllocation(stm *ir.Stm) bool {
	_, allocates := stm.Exp.(*ir.Alloc)
	return allocates && stm.Results[0].Type.Space == ir.Device
}

func deviceAllocations(n ir.Node) (found []*ir.Stm) {
	w := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		if isDeviceAllocation(stm) {
			found = append(found, stm)
		}
		return true
	}}
	w.Node(n)
	return found
}

// kernel emits the allocations of a kernel's body, and returns the body without them.
func kernel(b *ir.Builder, group *ir.Group, space []ir.Axis, body *ir.Body) (*ir.Workers, *ir.Body) {
	allocations := deviceAllocations(body)
	if len(allocations) == 0 {
		return nil, body
	}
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
	points := ir.PolyConst(1)
	for _, axis := range space {
		points = points.Mul(ir.PolyOf(axis.Size))
	}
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
		return workers, interleave(body, blocks, threads, first)
	}
	byLanes := func(body *ir.Body) (*ir.Workers, *ir.Body) {
		if len(deviceAllocations(body)) == 0 {
			return nil, body
		}
		lane := b.Param("lane", ir.Scalar(prim.I64))
		return &ir.Workers{Count: lanes, ID: lane}, interleave(body, blocks, threads, first.Add(ir.PolyOf(lane.Atom())))
	}
	inner := ir.Mapper{
		OnSegMap: func(e *ir.SegMap) *ir.SegMap {
			widened := *e
			widened.Workers, widened.Body = byLanes(e.Body)
			return &widened
		},
		OnSegScatter: func(e *ir.SegScatter) *ir.SegScatter {
			widened := *e
			widened.Workers, widened.Body = byLanes(e.Body)
			return &widened
		},
	}
	return workers, inner.Body(body)
}

// interleave moves the arrays in the blocks to the share of one of the threads.
func interleave(body *ir.Body, blocks map[ir.Name]bool, threads, thread ir.Poly) *ir.Body {
	m := ir.Mapper{OnPlace: func(home *ir.Place) *ir.Place {
		if blocks[home.Block] {
			return home.Spread(thread, threads)
		}
		return home
	}}
	return m.Body(ir.Without(body, isDeviceAllocation))
}
