package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// Body writes the program's code for one point, and returns its operands.
type Body func(index []Value) []Value

// Operator is an associative function of two tuples of scalars.
type Operator struct {
	// Neutral holds host values.
	Neutral     []Value
	Commutative bool
	// Harmless is set if Apply only computes: it has no assertion, loop or index.
	Harmless bool
	// Primitives is set if each part of the result is just this operator on that
	// part of the two operands.
	Primitives []prim.Op
	Apply      func(left, right []Value) []Value
}

// combine assigns left combined with right to variables, which a failure leaves
// as they were.
func (op Operator) combine(b *code.Builder, variables, left, right []Value) {
	apply := func() { b.SetAll(variables, op.Apply(left, right)) }
	if op.Harmless {
		apply()
	} else {
		b.Guard(apply)
	}
}

// sharedBytes is the most that a tuple takes of shared memory, where a backend
// may widen each scalar to a word.
func (op Operator) sharedBytes() int64 {
	total := 0
	for _, v := range op.Neutral {
		total += max(v.Type.Size(), 4)
	}
	return int64(max(total, 4))
}

// Tuples is an array of tuples, as an array for each part.
type Tuples []build.View

func (t Tuples) load(b *code.Builder, index ...Value) []Value {
	values := make([]Value, len(t))
	for i, view := range t {
		values[i] = b.Load(view.At(index...))
	}
	return values
}

func (t Tuples) store(b *code.Builder, values []Value, index ...Value) {
	for i, view := range t {
		b.Store(view.At(index...), values[i])
	}
}

// vector returns a shared or private block as an array.
func vector(block Value) build.View {
	return build.View{Block: block, Offset: build.Int32(0), Strides: []Value{build.Int32(1)}}
}

// sharedTuples declares a vector of operands in shared memory.
func sharedTuples(b *code.Builder, hint string, op Operator, count Value) Tuples {
	t := make(Tuples, len(op.Neutral))
	for i, v := range op.Neutral {
		t[i] = vector(b.Shared(hint, v.Type, count))
	}
	return t
}

// privateTuples declares a vector of tuples like this one, in a thread's own memory.
func privateTuples(b *code.Builder, hint string, like []Value, count Value) Tuples {
	t := make(Tuples, len(like))
	for i, v := range like {
		t[i] = vector(b.Private(hint, v.Type, count))
	}
	return t
}

// scratchTuples allocates a vector of operands on the host. One block holds all
// the parts, so that a wide operator does not use up a kernel's parameters.
func scratchTuples(b *code.Builder, hint string, op Operator, count Value) (t Tuples, block Value) {
	// Parts of a multiple of eight elements keep each other aligned.
	octets := b.Let("octets", count.CeilDiv(build.Int(8)))
	var bytes int64
	for _, v := range op.Neutral {
		size := int64(v.Type.Size())
		t = append(t, build.View{Offset: octets.Times(bytes * 8 / size), Strides: []Value{build.Int(1)}})
		bytes += size
	}
	block = b.Alloc(hint, prim.U64, octets, build.Int(bytes))
	for i, v := range op.Neutral {
		t[i].Block = block.As(v.Type)
	}
	return t, block
}
