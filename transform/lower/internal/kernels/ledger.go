package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

// ledger is where the tiles of a scan leave their totals for later tiles of the
// same launch.
//
// Neither Vulkan without its memory model nor OpenCL 1.2 orders two accesses
// between groups, so nothing here depends on order. A total is cut into pieces, and
// each piece shares an atomic word with the state that says what it is a piece of.
// An entry counts only while all its words agree on that.
type ledger struct {
	op    Operator
	block Value
	// words is the size of an entry.
	words int64
}

// The states of an entry, in the order in which it takes them.
const (
	// pending is also what an entry seems to be while it changes.
	pending = iota
	// ofTile marks the total of the tile alone.
	ofTile
	// ofPrefix marks the total of its segment, up to the tile's end.
	ofPrefix
)

const (
	stateBits = 2
	// pieceBits cuts 32 bits in two, and 64 in three.
	pieceBits = 22
	// The first words are for tickets, with a line of the cache to themselves.
	ticketWords = 32
)

func piecesOf(t prim.Type) int64 { return int64(8*t.Size()+pieceBits-1) / pieceBits }

// ledgerFor returns a ledger that has no block yet.
func ledgerFor(op Operator) ledger {
	l := ledger{op: op}
	for _, v := range op.Neutral {
		l.words += piecesOf(v.Type)
	}
	// Even a total of no parts has a state.
	l.words = max(l.words, 1)
	return l
}

// unclearedLedger makes a ledger on the host. An earlier launch must clear the entries
// that a later one uses.
func unclearedLedger(b *code.Builder, op Operator, entries Value) ledger {
	l := ledgerFor(op)
	l.block = b.Alloc("ledger", prim.U32, entries.Times(l.words).Plus(ticketWords))
	return l
}

// clear makes an entry pending.
func (l ledger) clear(b *code.Builder, entry Value) {
	for i := range l.words {
		b.Store(l.word(entry, i), u32(pending))
	}
}

// newLedger makes a ledger of pending entries on the host, if it is needed.
func newLedger(b *code.Builder, op Operator, needed, entries Value) ledger {
	l := ledgerFor(op)
	count := b.Let("words", needed.Select(entries.Times(l.words).Plus(ticketWords), build.Int(0)))
	l.block = b.Alloc("ledger", prim.U32, count)
	b.If(needed, func() { fillBlock(b, l.block, count, u32(0)) })
	return l
}

func u32(n int64) Value { return build.IntOf(prim.U32, n) }

// ticket returns an i64 that counts the calls before this one.
func (l ledger) ticket(b *code.Builder) Value {
	return b.AtomicFetch(imp.AtomicAdd, l.block.At(build.Int(0)), u32(1)).To(prim.I64)
}

func (l ledger) word(entry Value, i int64) build.Element {
	return l.block.At(entry.Times(l.words).Plus(ticketWords + i))
}

// publish writes an entry, which no other thread may.
func (l ledger) publish(b *code.Builder, entry Value, state int64, total []Value) {
	entry = b.Let("entry", entry)
	var pieces []Value
	for _, v := range total {
		for i := range piecesOf(v.Type) {
			pieces = append(pieces, v.Bits().Shr(build.Int(i*pieceBits)).To(prim.U32).And(u32(1<<pieceBits-1)))
		}
	}
	if len(pieces) == 0 {
		pieces = append(pieces, u32(0))
	}
	for i, piece := range pieces {
		b.Atomic(imp.AtomicStore, l.word(entry, int64(i)), piece.Shl(u32(stateBits)).Or(u32(state)))
	}
}

// await reads an entry until it is not pending, but at most patience times. It
// returns variables that hold the i32 state, and the total or else the neutral element.
func (l ledger) await(b *code.Builder, entry Value, patience int64) (state Value, total []Value) {
	entry = b.Let("entry", entry)
	state, total = b.Var("state", build.Int32(pending)), b.Vars("published", l.op.Neutral)
	b.Repeat("attempt", build.Int32(patience), func(Value) {
		// The states are bits, so only one that all words have is left.
		agreed := b.Var("agreed", u32(1<<stateBits-1))
		words := make([]Value, l.words)
		for i := range words {
			words[i] = b.AtomicFetch(imp.AtomicLoad, l.word(entry, int64(i)), u32(0))
			b.Set(agreed, agreed.And(words[i]))
		}
		b.If(agreed.Ne(u32(pending)), func() {
			b.Set(state, agreed.To(prim.I32))
			for _, v := range total {
				bits := build.IntOf(v.Type.Unsigned(), 0)
				for i := range piecesOf(v.Type) {
					bits = bits.Or(words[0].Shr(u32(stateBits)).To(bits.Type).Shl(build.Int(i * pieceBits)))
					words = words[1:]
				}
				b.Set(v, bits.FromBits(v.Type))
			}
		})
		b.BreakIf(state.Ne(build.Int32(pending)))
	})
	return state, total
}
