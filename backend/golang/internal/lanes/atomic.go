package lanes

import (
	"sync/atomic"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// words are the atomic operations on one size of word.
type words[T uint32 | uint64] struct {
	load           func(*T) T
	add, swap      func(*T, T) T
	compareAndSwap func(*T, T, T) bool
}

// atomicFor returns what has the lanes take turns at an access whose Z is the value.
func atomicFor(op imp.AtomicOp, t prim.Type) func(*Group, *step) {
	if t.Size() == 4 {
		return inTurn(words[uint32]{atomic.LoadUint32, atomic.AddUint32, atomic.SwapUint32, atomic.CompareAndSwapUint32}.update(op, t))
	}
	return inTurn(words[uint64]{atomic.LoadUint64, atomic.AddUint64, atomic.SwapUint64, atomic.CompareAndSwapUint64}.update(op, t))
}

// An update changes a word, and returns what was there.
type update[T uint32 | uint64] func(at *T, value, expected T) T

var atomicOperators = map[imp.AtomicOp]prim.Op{
	imp.AtomicAdd: prim.Add, imp.AtomicMin: prim.Min, imp.AtomicMax: prim.Max, imp.AtomicAnd: prim.And, imp.AtomicOr: prim.Or, imp.AtomicXor: prim.Xor,
}

func (w words[T]) update(op imp.AtomicOp, t prim.Type) update[T] {
	switch {
	case op == imp.AtomicLoad:
		return func(at *T, _, _ T) T { return w.load(at) }
	case op == imp.AtomicStore || op == imp.AtomicExchange:
		return func(at *T, value, _ T) T { return w.swap(at, value) }
	case op == imp.AtomicAdd && t.IsInt():
		return func(at *T, value, _ T) T { return w.add(at, value) - value }
	case op == imp.AtomicCompareExchange:
		return func(at *T, value, expected T) T {
			for {
				if old := w.load(at); old != expected || w.compareAndSwap(at, old, value) {
					return old
				}
			}
		}
	}
	operator := atomicOperators[op]
	return func(at *T, value, _ T) T {
		for {
			old := w.load(at)
			next := T(prim.Eval(operator, t, prim.Value{Bits: uint64(old), Type: t}, prim.Value{Bits: uint64(value), Type: t}).Bits)
			if next == old || w.compareAndSwap(at, old, next) {
				return old
			}
		}
	}
}

func inTurn[T uint32 | uint64](change update[T]) func(*Group, *step) {
	return func(g *Group, s *step) {
		olds := elements[T](&g.scratch)
		for _, each := range g.active.lanes() {
			lane := int(each)
			olds[lane] = change(element[T](g, s, lane), T(g.lane(s.Z, s.Result, lane)), T(g.lane(expected, s.Result, lane)))
		}
		switch first := g.active.first; {
		case s.To == 0:
		case first == g.active.last:
			g.setUniform(s, uint64(olds[first]))
		default:
			g.setVector(s, &g.scratch)
		}
	}
}
