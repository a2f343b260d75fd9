package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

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

func wordCount(t prim.Type) int64 { return int64(t.Size()+3) / 4 }

// deviceCell returns the cell of an element of device memory. The word around a
// narrow one is in the block, since blocks are padded.
func deviceCell(b *code.Builder, at build.Element) cell {
	t := at.Block.Type
	at.Index = b.Let("element", at.Index)
	c := cell{t: t, whole: at, shift: build.Int32(0)}
	word := at.Index.Times(wordCount(t))
	if t.Size() < 4 {
		bytes := at.Index.Times(int64(t.Size()))
		word, c.shift = bytes.Shr(build.Int(2)), b.Let("shift", bytes.To(prim.I32).And(build.Int32(3)).Times(8))
	}
	c.first = at.Block.As(wordType(t)).At(word)
	return c
}

// sharedCell returns a cell of a shared block of words, in which even a narrow
// scalar has a word to itself.
func sharedCell(block Value, t prim.Type, slot Value) cell {
	return cell{t: t, first: block.At(slot.Times(wordCount(t))), shift: build.Int32(0)}
}

func (c cell) word(i int) build.Element { return c.first.Block.At(c.first.Index.Plus(int64(i))) }

// split returns the u32 words of v, with zeroes around a narrow one.
func (c cell) split(v Value) []Value {
	words := []Value{v.Bits().To(prim.U32).Shl(c.shift)}
	if c.t.Size() == 8 {
		words = append(words, v.Bits().Shr(build.Int(32)).To(prim.U32))
	}
	return words
}

// join returns the scalar that is in the words that read gives.
func (c cell) join(read func(word build.Element) Value) Value {
	bits := read(c.word(0)).To(prim.U32).Shr(c.shift).To(c.t.Unsigned())
	if c.t.Size() == 8 {
		bits = bits.Or(read(c.word(1)).To(prim.U64).Shl(build.Int(32)))
	}
	return bits.FromBits(c.t)
}

// others returns the bits of the word that belong to other scalars.
func (c cell) others() Value {
	return build.IntOf(prim.U32, 1<<min(c.t.Bits(), 32)-1).Shl(c.shift).Not()
}

// atomicLoad reads what other threads update. A plain load would be a race, and
// could be served by a stale cache.
func atomicLoad(b *code.Builder, at build.Element) Value {
	if at.Block.Type.Size() == 4 {
		return b.AtomicFetch(imp.AtomicLoad, at, build.Int(0))
	}
	return b.AtomicFetch(imp.AtomicOr, at, build.Int(0))
}

// update is an operator on some neighbouring parts of a histogram's tuples, which
// must change together.
type update struct {
	Operator
	// first is the position of the first of those parts.
	first int
}

// updatesOf splits an operator that treats each part alone, since single scalars
// need no lock.
func updatesOf(op Operator) []update {
	if len(op.Neutral) > 0 && op.Primitives == nil {
		return []update{{op, 0}}
	}
	updates := make([]update, len(op.Primitives))
	for i, primitive := range op.Primitives {
		updates[i] = update{Operator{
			Neutral: op.Neutral[i : i+1], Harmless: true, Primitives: op.Primitives[i : i+1],
			Apply: func(left, right []Value) []Value {
				return []Value{build.Op(primitive, left[0].Type, left[0], right[0])}
			},
		}, i}
	}
	return updates
}

// hardware returns the atomic instruction that is the operator, if there is one.
func (u update) hardware() (imp.AtomicOp, bool) {
	if u.Primitives == nil || u.Neutral[0].Type.IsFloat() {
		return 0, false
	}
	narrow := u.Neutral[0].Type.Size() < 4
	switch u.Primitives[0] {
	case prim.And:
		return imp.AtomicAnd, true
	case prim.Or:
		return imp.AtomicOr, true
	case prim.Xor:
		return imp.AtomicXor, true
	case prim.Add:
		return imp.AtomicAdd, !narrow
	case prim.Min:
		return imp.AtomicMin, !narrow
	case prim.Max:
		return imp.AtomicMax, !narrow
	default:
		return 0, false
	}
}

// byWords reports whether 32-bit atomics do the update without a lock, so that
// it works on every device and in shared memory.
func (u update) byWords() bool {
	op, ok := u.hardware()
	return len(u.Neutral) == 1 && (u.Neutral[0].Type.Size() <= 4 || ok && op != imp.AtomicMin && op != imp.AtomicMax)
}

// needsLock returns whether apply uses its lock on this device.
func (u update) needsLock() Value {
	return build.Bool(!u.byWords()).And(build.Bool(len(u.Neutral) > 1).Or(build.Has(imp.HasAtomics64).Not()))
}

// addsFloat returns whether the update of a cell is a sum of floats that the device
// has an instruction for.
func (u update) addsFloat(c cell) Value {
	switch {
	case u.Primitives == nil || u.Primitives[0] != prim.Add || !c.whole.Block.Exists():
		return build.Bool(false)
	case c.t == prim.F32:
		return build.Has(imp.HasAtomicAddF32)
	default:
		return build.Bool(c.t == prim.F64).And(build.Has(imp.HasAtomicAddF64))
	}
}

// apply combines values into cells, atomically.
func (u update) apply(b *code.Builder, cells []cell, values []Value, lock build.Element) {
	b.IfElse(u.addsFloat(cells[0]),
		func() { b.Atomic(imp.AtomicAdd, cells[0].whole, values[0]) },
		func() { u.applyByIntegers(b, cells, values, lock) })
}

func (u update) applyByIntegers(b *code.Builder, cells []cell, values []Value, lock build.Element) {
	c := cells[0]
	op, inHardware := u.hardware()
	wide := build.Bool(len(cells) == 1 && c.t.Size() == 8 && c.whole.Block.Exists())
	b.IfElse(wide.And(build.Has(imp.HasAtomics64)), func() {
		if inHardware {
			b.Atomic(op, c.whole, values[0])
			return
		}
		u.swap(b, c.whole.Block.As(prim.U64).At(c.whole.Index), values,
			func(old Value) Value { return old.FromBits(c.t) },
			func(_, v Value) Value { return v.Bits() })
	}, func() {
		switch {
		case !u.byWords():
			u.underLock(b, cells, values, lock)
		case inHardware:
			atomicByWords(b, op, c, values[0])
		default:
			u.swap(b, c.first, values,
				func(old Value) Value { return c.join(func(build.Element) Value { return old }) },
				func(old, v Value) Value { return old.To(prim.U32).And(c.others()).Or(c.split(v)[0]).To(old.Type) })
		}
	})
}

// atomicByWords applies an instruction to each word of a cell. Nothing reads a
// bin before all updates are in, so the halves of a sum may be added apart.
func atomicByWords(b *code.Builder, op imp.AtomicOp, c cell, v Value) {
	words := c.split(v)
	if op == imp.AtomicAdd && len(words) == 2 {
		sum := b.AtomicFetch(op, c.word(0), words[0]).Add(words[0])
		high := b.Let("high", words[1].Add(sum.Lt(words[0]).To(prim.U32)))
		b.If(high.Ne(build.IntOf(prim.U32, 0)), func() { b.Atomic(op, c.word(1), high) })
		return
	}
	for i, word := range words {
		if op == imp.AtomicAnd {
			word = word.Or(c.others())
		}
		b.Atomic(op, c.word(i), word)
	}
}

// swap updates one scalar by compare-and-swap on the integer around it.
func (u update) swap(b *code.Builder, at build.Element, values []Value, extract func(old Value) Value, insert func(old, v Value) Value) {
	expected := atomicLoad(b, at)
	b.Loop(func() {
		bin := []Value{b.Var("bin", extract(expected))}
		u.combine(b, bin, bin, values)
		wanted := b.Let("wanted", insert(expected, bin[0]))
		b.BreakIf(wanted.Eq(expected))
		found := b.CompareExchange(at, expected, wanted)
		b.BreakIf(found.Eq(expected))
		b.Set(expected, found)
	})
}

// underLock updates cells while it holds a lock. Threads that run in lockstep
// leave a loop together, so the holder must finish inside it; the fence at the
// end keeps a driver from moving that work out.
func (u update) underLock(b *code.Builder, cells []cell, values []Value, lock build.Element) {
	done := b.Var("done", build.Bool(false))
	b.Loop(func() {
		b.BreakIf(done)
		b.If(b.CompareExchange(lock, build.Int32(0), build.Int32(1)).Eq(build.Int32(0)), func() {
			b.Emit(&imp.Fence{})
			old := make([]Value, len(cells))
			for i, c := range cells {
				old[i] = b.Let("old", c.join(func(word build.Element) Value { return atomicLoad(b, word) }))
			}
			bin := b.Vars("bin", old)
			u.combine(b, bin, old, values)
			for i, c := range cells {
				// Flipping the bits that differ spares the neighbours in the word,
				// which have other locks.
				atomicByWords(b, imp.AtomicXor, c, b.Let("change", old[i].Bits().Xor(bin[i].Bits())))
			}
			b.Emit(&imp.Fence{})
			b.Atomic(imp.AtomicExchange, lock, build.Int32(0))
			b.Set(done, build.Bool(true))
		})
		b.Emit(&imp.Fence{})
	})
}
