package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Scan writes the inclusive scan along the last axis of a space to results, in one
// pass over memory.
//
// The points are cut into tiles, each with several whole segments or a part of one.
// A part publishes its own total in a status table, and looks back over the entries before
// it for the total of all that precedes it (Merrill and Garland's decoupled
// look-back). No device promises that the owner of an entry is running. So after a
// bounded wait the total is recomputed from the source (decoupled fallback), which must therefore
// bear being evaluated again, and must not read the results.
func Scan(b *Builder, name Name, sizes []Value, op Operator, source Source, results Tuples) {
	scan{op: op, source: source, consume: results.Writer(b), results: results}.launch(b, name, sizes)
}

// ScanInto is Scan without arrays for the results. It hands each to consume, which
// writes the program's code in a guarded region, and may be asked to twice.
func ScanInto(b *Builder, name Name, sizes []Value, op Operator, source Source, consume func(index, scanned []Value)) {
	guarded := func(index, scanned []Value) { b.Guard(func() { consume(index, scanned) }) }
	scan{op: op, source: source, consume: guarded}.launch(b, name, sizes)
}

func (s scan) launch(b *Builder, name Name, sizes []Value) {
	last := len(sizes) - 1
	s.segments, s.length = newSpace(b, sizes[:last]...), b.Let("length", sizes[last])
	b.If(s.segments.total.Exceeds(0).And(s.length.Exceeds(0)), func() {
		b.IfElse(isCPU(), func() { s.scanOnCPU(b, name.With("cpu")) }, func() { s.scanOnGPU(b, name) })
	})
}

// scan is what the two strategies have in common.
type scan struct {
	op      Operator
	source  Source
	consume func(index, scanned []Value)
	// results is where consume puts them, if it does only that.
	results  Tuples
	segments space
	length   Value
}

// tiling says, in host values, how the points of a scan are cut into tiles.
type tiling struct {
	// A tile has at most size points: perTile segments, or one of the parts of one.
	size, perTile, parts Value
	// multiPart says whether there are several parts, and so a status table.
	multiPart Value
	tiles     space
	status    statusTable
}

func (s scan) cutIntoTiles(b *Builder, size Value) tiling {
	t := tiling{size: b.Let("tile", size), perTile: build.Int(1)}
	t.parts = b.Let("parts", s.length.CeilDiv(t.size))
	if !s.segments.total.Is(1) {
		t.perTile = b.Let("per_tile", t.size.Quot(s.length).AtLeast(1))
	}
	t.multiPart = b.Let("multi_part", t.parts.Exceeds(1))
	t.tiles = newSpace(b, s.segments.total.CeilDiv(t.perTile), t.parts)
	t.status = newStatusTable(s.op, t.tiles.total, func(words Value) Value { return zeroedIf(b, t.multiPart, "status", prim.U32, words) })
	return t
}

// maxPolls returns how often to read a pending entry before recomputing it. The wait
// should be a few times as long as that would take. It is given the number for a body
// without loops.
func (s scan) maxPolls(usual int64) int64 {
	if s.source.Cost == Unbounded {
		return 64 * usual
	}
	return usual
}
