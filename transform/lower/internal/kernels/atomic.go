package kernels

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// wordBits is the width that every device has atomics and shuffles for.
const wordBits = 32

// pieceCount is how many pieces of some width the bits of a type take.
func pieceCount(t prim.Type, width int64) int64 { return (8*int64(t.Size()) + width - 1) / width }

// splitBits cuts a scalar into u32 pieces of up to 32 bits, the lowest first.
func splitBits(v Value, width int64) (pieces []Value) {
	for i := range pieceCount(v.Type, width) {
		pieces = append(pieces, v.Bits().Shr(build.Int(i*width)).To(prim.U32).Mask(1<<width-1))
	}
	return pieces
}

// joinBits is the inverse of splitBits.
func joinBits(t prim.Type, width int64, pieces []Value) Value {
	bits := build.Zero(t.Unsigned())
	for i, piece := range pieces {
		bits = bits.Or(piece.To(bits.Type).Shl(build.Int(int64(i) * width)))
	}
	return bits.FromBits(t)
}

// cell is a scalar in memory, seen as the 32-bit words that atomics work on: a
// part of a word, a word, or two. Devices are little-endian.
type cell struct {
	t prim.Type
	// first is the first word, and shift the place of the scalar's bits in it.
	first build.Element
	shift Value
	// whole is the scalar itself, in device memory only.
	whole build.Element
}

// wordType is the type of the words of t, which is signed where a hardware
// minimum must be.
func wordType(t prim.Type) prim.Type {
	if t == prim.I32 {
		return t
	}
	return prim.U32
}

func wordCount(t prim.Type) int64 { return pieceCount(t, wordBits) }

// deviceCells returns the cells of elements of device memory. The word around a
// narrow one is in the block, since blocks are padded.
func deviceCells(b *Builder, elements []build.Element) (cells []cell) {
	for _, at := range elements {
		t := at.Block.Type
		at.Index = b.Let("element", at.Index)
		word, shift := at.Index.Times(wordCount(t)), build.Int32(0)
		if t.Size() < 4 {
			bytes := at.Index.Times(int64(t.Size()))
			word, shift = bytes.Shr(build.Int(2)), b.Let("shift", bytes.To(prim.I32).Mask(3).Times(8))
		}
		cells = append(cells, cell{t: t, first: at.Block.As(wordType(t)).At(word), shift: shift, whole: at})
	}
	return cells
}

// cells returns those of a tuple in device memory.
func (t Tuples) cells(b *Builder, index []Value) []cell {
	elements := list.Map(t, func(view build.View) build.Element { return view.At(index...) })
	return deviceCells(b, elements)
}

func (c cell) word(i int) build.Element { return c.first.Block.At(c.first.Index.Plus(int64(i))) }

// split returns the u32 words of v, with zeroes around a narrow one.
func (c cell) split(v Value) []Value {
	words := splitBits(v, wordBits)
	words[0] = words[0].Shl(c.shift)
	return words
}

// join returns the scalar that is in the words that read gives.
func (c cell) join(read func(word build.Element) Value) Value {
	words := make([]Value, wordCount(c.t))
	for i := range words {
		words[i] = read(c.word(i)).To(prim.U32).Shr(c.shift)
	}
	return joinBits(c.t, wordBits, words)
}

// otherBits returns the bits of the word that belong to other scalars.
func (c cell) otherBits() Value {
	return build.IntOf(prim.U32, 1<<min(c.t.Bits(), 32)-1).Shl(c.shift).Not()
}

// atomicLoad reads what other threads update. A plain load would be a race, and
// could be served by a stale cache.
func atomicLoad(b *Builder, at build.Element) Value {
	if at.Block.Type.Size() == 4 {
		return b.AtomicFetch(imp.AtomicLoad, at, build.Int(0))
	}
	return b.AtomicFetch(imp.AtomicOr, at, build.Int(0))
}

// atomicUpdate is an operator on some neighbouring parts of a tuple, which
// must change together.
type atomicUpdate struct {
	Operator
	// first is the position of the first of those parts.
	first int
}

// atomicUpdatesOf splits an operator that treats each part alone, since single scalars
// need no lock.
func atomicUpdatesOf(op Operator) []atomicUpdate {
	if len(op.Neutral) > 0 && op.Primitives == nil {
		return []atomicUpdate{{op, 0}}
	}
	updates := make([]atomicUpdate, len(op.Primitives))
	for i, primitive := range op.Primitives {
		updates[i] = atomicUpdate{Operator{
			Neutral: op.Neutral[i : i+1], Speculatable: true, Primitives: op.Primitives[i : i+1],
			Apply: func(left, right []Value) []Value {
				return []Value{build.Op(primitive, left[0].Type, left[0], right[0])}
			},
		}, i}
	}
	return updates
}

// atomicOps has the operators that are one atomic instruction on integers.
var atomicOps = map[prim.Op]imp.AtomicOp{
	prim.And: imp.AtomicAnd, prim.Or: imp.AtomicOr, prim.Xor: imp.AtomicXor,
	prim.Add: imp.AtomicAdd, prim.Min: imp.AtomicMin, prim.Max: imp.AtomicMax,
}

// hardware returns the atomic instruction that is the operator, if there is one. Only a
// bitwise one can work on a part of a word.
func (u atomicUpdate) hardware() (imp.AtomicOp, bool) {
	if u.Primitives == nil || u.Neutral[0].Type.IsFloat() {
		return 0, false
	}
	op, ok := atomicOps[u.Primitives[0]]
	bitwise := op == imp.AtomicAnd || op == imp.AtomicOr || op == imp.AtomicXor
	return op, ok && (bitwise || u.Neutral[0].Type.Size() >= 4)
}

// mayNeedLock reports whether the update takes more than 32-bit atomics, which every
// device has, in shared memory too.
func (u atomicUpdate) mayNeedLock() bool {
	op, inHardware := u.hardware()
	wordByWord := inHardware && op != imp.AtomicMin && op != imp.AtomicMax
	return len(u.Neutral) > 1 || u.Neutral[0].Type.Size() > 4 && !wordByWord
}

// needsLocks returns whether combineAtomically takes a lock for an operator on this device.
func needsLocks(op Operator) Value {
	updates := atomicUpdatesOf(op)
	if !slices.ContainsFunc(updates, atomicUpdate.mayNeedLock) {
		return build.Bool(false)
	}
	return build.Bool(len(updates[0].Neutral) > 1).Or(build.Has(imp.HasAtomics64).Not())
}

// addsFloat returns whether the update of a cell is a sum of floats that the device
// has an instruction for.
func (u atomicUpdate) addsFloat(c cell) Value {
	switch {
	case u.Primitives == nil || u.Primitives[0] != prim.Add || !c.whole.Block.Exists():
		return build.Bool(false)
	case c.t == prim.F32:
		return build.Has(imp.HasAtomicAddF32)
	default:
		return build.Bool(c.t == prim.F64).And(build.Has(imp.HasAtomicAddF64))
	}
}

// combineAtomically combines operands into the cells of a tuple, in the cheapest way that
// the device has. LockFor is asked only about an update that mayNeedLock, given its first cell.
func combineAtomically(b *Builder, op Operator, cells []cell, operands []Value, lockFor func(cell) build.Element) {
	for _, u := range atomicUpdatesOf(op) {
		cells, values := cells[u.first:][:len(u.Neutral)], operands[u.first:][:len(u.Neutral)]
		b.IfElse(u.addsFloat(cells[0]),
			func() { b.Atomic(imp.AtomicAdd, cells[0].whole, values[0]) },
			func() { u.applyByIntegers(b, cells, values, lockFor) })
	}
}

func (u atomicUpdate) applyByIntegers(b *Builder, cells []cell, values []Value, lockFor func(cell) build.Element) {
	c := cells[0]
	op, inHardware := u.hardware()
	wide := build.Bool(len(cells) == 1 && c.t.Size() == 8 && c.whole.Block.Exists())
	b.IfElse(wide.And(build.Has(imp.HasAtomics64)), func() {
		if inHardware {
			b.Atomic(op, c.whole, values[0])
			return
		}
		u.compareAndSwap(b, c.whole.Block.As(prim.U64).At(c.whole.Index), values,
			func(old Value) []Value { return []Value{old.FromBits(c.t)} },
			func(_ Value, bin []Value) Value { return bin[0].Bits() })
	}, func() {
		switch {
		case u.mayNeedLock():
			u.underLock(b, cells, values, lockFor(c))
		case inHardware:
			atomicByWords(b, op, c, values[0])
		default:
			u.compareAndSwap(b, c.first, values,
				func(old Value) []Value { return []Value{c.join(func(build.Element) Value { return old })} },
				func(old Value, bin []Value) Value {
					return old.To(prim.U32).And(c.otherBits()).Or(c.split(bin[0])[0]).To(old.Type)
				})
		}
	})
}

// atomicByWords applies an instruction to each word of a cell. Nothing reads a
// bin before all updates are in, so the halves of a sum may be added apart.
func atomicByWords(b *Builder, op imp.AtomicOp, c cell, v Value) {
	words := c.split(v)
	if op == imp.AtomicAdd && len(words) == 2 {
		sum := b.AtomicFetch(op, c.word(0), words[0]).Add(words[0])
		high := b.Let("high", words[1].Add(sum.Lt(words[0]).To(prim.U32)))
		b.If(high.NonZero(), func() { b.Atomic(op, c.word(1), high) })
		return
	}
	for i, word := range words {
		if op == imp.AtomicAnd {
			word = word.Or(c.otherBits())
		}
		b.Atomic(op, c.word(i), word)
	}
}

// compareAndSwap updates a bin by a retry loop on the integer around it.
func (u atomicUpdate) compareAndSwap(b *Builder, at build.Element, values []Value, extract func(old Value) []Value, insert func(old Value, bin []Value) Value) {
	expected := atomicLoad(b, at)
	b.Loop(func() {
		bin := b.Vars("bin", extract(expected))
		u.combine(b, bin, bin, values)
		wanted := b.Let("wanted", insert(expected, bin))
		b.BreakIf(wanted.Eq(expected))
		found := b.CompareExchange(at, expected, wanted)
		b.BreakIf(found.Eq(expected))
		b.Set(expected, found)
	})
}

// underLock updates cells while it holds a lock.
func (u atomicUpdate) underLock(b *Builder, cells []cell, values []Value, lock build.Element) {
	b.Locked(lock, func(zero Value) Value {
		old := make([]Value, len(cells))
		for i, c := range cells {
			c.first.Index = c.first.Index.Add(zero.To(c.first.Index.Type))
			old[i] = b.Let("old", c.join(func(word build.Element) Value { return atomicLoad(b, word) }))
		}
		bin, updated := b.Vars("bin", old), build.Int32(0)
		u.combine(b, bin, old, values)
		for i, c := range cells {
			op, operand := imp.AtomicExchange, bin[i]
			if c.t.Size() < 4 {
				// Flipping the bits that differ spares the neighbours in the word, which have other locks.
				op, operand = imp.AtomicXor, b.Let("change", old[i].Bits().Xor(bin[i].Bits()))
			}
			for j, word := range c.split(operand) {
				updated = updated.Or(b.AtomicFetch(op, c.word(j), word.To(wordType(c.t))).To(prim.I32))
			}
		}
		return updated
	})
}
