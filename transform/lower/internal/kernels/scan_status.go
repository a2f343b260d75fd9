package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// statusTable is where the tiles of a scan publish their totals for later tiles of the
// same launch.
//
// Neither Vulkan without its memory model nor OpenCL 1.2 orders two accesses
// between groups, so nothing here depends on order. A total is cut into pieces, and
// each piece shares an atomic word with the state that says what it is a piece of.
// An entry counts only while all its words agree on that.
type statusTable struct {
	op    Operator
	block Value
	// words is the size of an entry.
	words int64
}

// The states of an entry, in the order in which it takes them.
const (
	// pending is also what an entry seems to be while it changes.
	pending = iota
	// tileAggregate marks the total of the tile alone.
	tileAggregate
	// inclusivePrefix marks the total of its segment, up to the tile's end.
	inclusivePrefix
)

const (
	stateBits = 2
	// pieceBits cuts 32 bits in two, and 64 in three.
	pieceBits = 22
	// The first words hold a counter, with a line of the cache to itself.
	counterWords = 32
)

var u32 = build.Uint32

// newStatusTable makes a table on the host, given a function that allocates its u32 words.
// Zeroes are pending entries.
func newStatusTable(op Operator, entries Value, allocate func(words Value) Value) statusTable {
	t := statusTable{op: op}
	for _, v := range op.Neutral {
		t.words += pieceCount(v.Type, pieceBits)
	}
	// Even a total of no parts has a state.
	t.words = max(t.words, 1)
	t.block = allocate(entries.Times(t.words).Plus(counterWords))
	return t
}

// clear makes an entry pending, for a later launch.
func (t statusTable) clear(b *Builder, entry Value) {
	for i := range t.words {
		b.Store(t.word(entry, i), u32(pending))
	}
}

// nextTile returns an i64 that counts the calls before this one.
func (t statusTable) nextTile(b *Builder) Value {
	return b.AtomicFetch(imp.AtomicAdd, t.block.At(build.Int(0)), u32(1)).To(prim.I64)
}

func (t statusTable) word(entry Value, i int64) build.Element {
	return t.block.At(entry.Times(t.words).Plus(counterWords + i))
}

// publish writes an entry, which no other thread may.
func (t statusTable) publish(b *Builder, entry Value, state int64, total []Value) {
	entry = b.Let("entry", entry)
	pieces := list.FlatMap(total, func(v Value) []Value { return splitBits(v, pieceBits) })
	for i, piece := range append(pieces, u32(0))[:t.words] {
		b.Atomic(imp.AtomicStore, t.word(entry, int64(i)), piece.Shl(u32(stateBits)).Or(u32(state)))
	}
}

// poll reads an entry until it is not pending, but at most so many times. It
// returns variables that hold the i32 state, and the total or else the neutral element.
func (t statusTable) poll(b *Builder, entry Value, attempts int64) (state Value, total []Value) {
	entry = b.Let("entry", entry)
	state, total = b.Var("state", build.Int32(pending)), b.Vars("published", t.op.Neutral)
	b.Repeat("attempt", build.Int32(attempts), func(Value) {
		// The states are bits, so only one that all words have is left.
		agreed, pieces := b.Var("agreed", u32(1<<stateBits-1)), make([]Value, t.words)
		for i := range pieces {
			word := atomicLoad(b, t.word(entry, int64(i)))
			b.Set(agreed, agreed.And(word))
			pieces[i] = word.Shr(u32(stateBits))
		}
		b.If(agreed.Ne(u32(pending)), func() {
			b.Set(state, agreed.To(prim.I32))
			for _, v := range total {
				count := pieceCount(v.Type, pieceBits)
				b.Set(v, joinBits(v.Type, pieceBits, pieces[:count]))
				pieces = pieces[count:]
			}
		})
		b.BreakIf(state.Ne(build.Int32(pending)))
	})
	return state, total
}
