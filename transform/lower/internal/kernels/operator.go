package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Body writes the program's code for one point, and returns its operands.
type Body func(index []Value) []Value

// Cost classifies the work of a Body at one point.
type Cost uint8

const (
	// Unbounded work has loops, calls or array statements.
	Unbounded Cost = iota
	// Bounded work has none of those.
	Bounded
	// Light work is a few statements that cannot fail. It is worth writing twice, so
	// that one copy can be in a loop that a driver unrolls.
	Light
)

// Source is the program's code that feeds a reduction, a scan or a histogram.
type Source struct {
	Body Body
	Cost Cost
	// ReadsAcross is set if more of its reads are side by side in neighbouring segments than along one.
	ReadsAcross bool
}

// lanesGoAcross returns whether a thread's lanes should each take a segment, rather than share one.
func (s Source) lanesGoAcross(op Operator, segments, length Value) Value {
	suits := build.Bool(s.ReadsAcross || !op.Commutative).Or(length.Lt(build.Int(minLaneFold)))
	return hasLanes().And(segments.Ge(build.Int(vectorLanes))).And(suits)
}

// Operator is an associative function of two tuples of scalars.
type Operator struct {
	// Neutral holds host values.
	Neutral     []Value
	Commutative bool
	// Speculatable is set if Apply only computes: it has no assertion, loop or index.
	Speculatable bool
	// Statements counts those of its source.
	Statements int
	// Primitives is set if each part of the result is just this operator on that
	// part of the two operands.
	Primitives []prim.Op
	Apply      func(left, right []Value) []Value
}

// combine assigns left combined with right to variables, which a failure leaves
// as they were.
func (op Operator) combine(b *Builder, variables, left, right []Value) {
	apply := func() { b.SetAll(variables, op.Apply(left, right)) }
	if op.Speculatable {
		apply()
	} else {
		b.Guard(apply)
	}
}

// operandsOrNeutral returns what a body yields at a point, or the neutral element if it fails.
func (op Operator) operandsOrNeutral(b *Builder, body Body, index []Value) []Value {
	operands := b.Vars("operand", op.Neutral)
	b.Guard(func() { b.SetAll(operands, body(index)) })
	return operands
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

func (t Tuples) load(b *Builder, index ...Value) []Value {
	return list.Map(t, func(view build.View) Value { return b.Load(view.At(index...)) })
}

func (t Tuples) store(b *Builder, values []Value, index ...Value) {
	for i, view := range t {
		b.Store(view.At(index...), values[i])
	}
}

// Writer returns a function that stores a tuple.
func (t Tuples) Writer(b *Builder) func(index, values []Value) {
	return func(index, values []Value) { t.store(b, values, index...) }
}

// update combines operands into a tuple that no other thread touches.
func (t Tuples) update(b *Builder, op Operator, operands []Value, index ...Value) {
	values := t.load(b, index...)
	op.combine(b, values, values, operands)
	t.store(b, values, index...)
}

// vectorsLike declares a shared or private vector for each part of a tuple.
func vectorsLike(tuple []Value, hint string, count Value, declare func(string, prim.Type, Value) Value) Tuples {
	t := make(Tuples, len(tuple))
	for i, v := range tuple {
		t[i] = build.View{Block: declare(hint, v.Type, count), Offset: build.Int32(0), Strides: []Value{build.Int32(1)}}
	}
	return t
}

// scratchTuples allocates a vector of operands on the host. One block holds all
// the parts, so that a wide operator does not use up a kernel's parameters.
func scratchTuples(b *Builder, hint string, op Operator, count Value) (t Tuples, block Value) {
	// Parts of a multiple of eight elements keep each other aligned.
	eights := b.Let("eights", count.CeilDiv(build.Int(8)))
	var bytes int64
	for _, v := range op.Neutral {
		size := int64(v.Type.Size())
		t = append(t, build.View{Offset: eights.Times(bytes * 8 / size), Strides: []Value{build.Int(1)}})
		bytes += size
	}
	block = b.Alloc(hint, prim.U64, eights, build.Int(bytes))
	for i, v := range op.Neutral {
		t[i].Block = block.As(v.Type)
	}
	return t, block
}
