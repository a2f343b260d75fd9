package kernels

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// A tile has 2^tileBits elements, and is square unless the matrix is narrow.
	tileBits = 10
	// bankBits is the logarithm of the number of banks of shared memory.
	bankBits = 5
	// leastTiled is the size below which a matrix would leave most of a tile empty,
	// and is close enough together to be copied directly.
	leastTiled = 256

	// On a CPU a tile is about cpuTileSide square. Its strips are written one after
	// another, so it is no taller than the cache can hold.
	cpuTileSide    = 256
	tallestCPUTile = 2048
	stripWidth     = 16
)

// Transpose copies a batch of matrices, of sizes batch, rows and columns, whose
// rows are contiguous in to and whose columns are contiguous in from. A group
// reads a tile along the columns into shared memory and writes it along the
// rows, so both are coalesced.
func Transpose(b *code.Builder, sizes []Value, to, from build.View) {
	name := fmt.Sprintf("builtin_transpose_%dbit", to.Block.Type.Bits())
	callCopier(b, name, sizes, to, from, func(b *code.Builder, sizes []Value, to, from build.View) {
		rows, columns := sizes[1], sizes[2]
		tiled := rows.Min(columns).Gt(build.Int(1)).And(rows.Mul(columns).Ge(build.Int(leastTiled)))
		to.Strides = []Value{to.Strides[0], to.Strides[1], build.Int(1)}
		from.Strides = []Value{from.Strides[0], build.Int(1), from.Strides[2]}
		b.IfElse(tiled, func() {
			b.IfElse(isCPU(), func() { transposeDirectly(b, name+"_cpu", sizes, to, from) }, func() { transposeTiles(b, name, sizes, to, from) })
		}, func() { Copy(b, sizes, to, from) })
	})
}

// transposeDirectly is for a CPU, whose cache does what shared memory does on a GPU.
// A group copies a tile in strips, each so narrow that the lines which it reads stay
// in the cache until the next rows have used them up.
func transposeDirectly(b *code.Builder, name string, sizes []Value, to, from build.View) {
	rows, columns := sizes[1], sizes[2]
	// A narrow matrix has longer tiles, so that a group has as much to do.
	width := b.Let("width", build.Int(cpuTileSide*cpuTileSide).Quot(rows.AtMost(cpuTileSide)))
	height := b.Let("height", build.Int(cpuTileSide*cpuTileSide).Quot(columns.AtMost(cpuTileSide)).AtMost(tallestCPUTile))
	tiles := newSpace(b, sizes[0], rows.CeilDiv(height), columns.CeilDiv(width))
	grid := code.Grid{
		Name: name, Groups: tiles.total, GroupSize: groupSize(b, name, lockStep()),
		CopiedBytes: build.Product(sizes...).Times(int64(to.Block.Type.Size())),
	}
	b.Launch(grid, func() {
		at := tiles.point(b, build.GroupID())
		top, left := b.Let("top", at[1].Mul(height)), b.Let("left", at[2].Mul(width))
		bottom, right := b.Let("bottom", top.Add(height).Min(rows)), b.Let("right", left.Add(width).Min(columns))
		b.For("strip", left, right, build.Int(stripWidth), func(strip Value) {
			end := b.Let("end", strip.Plus(stripWidth).Min(right))
			b.For("row", top.Add(build.LocalID().To(prim.I64)), bottom, build.GroupSize().To(prim.I64), func(row Value) {
				contiguous(strip, end).each(b, func(column Value) {
					b.Store(to.At(at[0], row, column), b.Load(from.At(at[0], row, column)))
				})
			})
		})
	})
}

func transposeTiles(b *code.Builder, name string, sizes []Value, to, from build.View) {
	rows, columns := sizes[1], sizes[2]
	// The shorter side of the matrix bounds that side of the tile, and the other
	// side grows to make up for it.
	short := rows.Min(columns).Log2Ceil().AtMost(tileBits / 2).To(prim.I32)
	rowBits := b.Let("row_bits", rows.Lt(columns).Select(short, build.Int32(tileBits).Sub(short)))
	columnBits := b.Let("column_bits", build.Int32(tileBits).Sub(rowBits))
	tiles := newSpace(b, sizes[0], rows.CeilDiv(build.Int(1).Shl(rowBits)), columns.CeilDiv(build.Int(1).Shl(columnBits)))
	t := to.Block.Type
	grid := code.Grid{
		Name: name, Groups: tiles.total, GroupSize: groupSize(b, name, build.Int(defaultGroupSize)),
		CopiedBytes: build.Product(sizes...).Times(int64(t.Size())),
	}
	b.Launch(grid, func() {
		tile := b.Shared("tile", t, build.Int(1<<tileBits+1<<(tileBits-bankBits)))
		at := tiles.point(b, build.GroupID())
		top, left := b.Let("top", at[1].Shl(rowBits)), b.Let("left", at[2].Shl(columnBits))
		// sweep visits the tile with neighbouring threads along one side.
		sweep := func(alongRows bool, visit func(slot build.Element, index []Value)) {
			// A constant number of trips lets a driver start all the loads at once.
			b.Repeat("trip", build.Int32(1<<tileBits).CeilDiv(build.GroupSize()), func(trip Value) {
				i := b.Let("i", trip.Mul(build.GroupSize()).Add(build.LocalID()))
				low := func(bits Value) Value { return i.And(build.Int32(1).Shl(bits).Plus(-1)) }
				r, c := low(rowBits), i.Shr(rowBits)
				if alongRows {
					r, c = i.Shr(columnBits), low(columnBits)
				}
				r, c = b.Let("r", r), b.Let("c", c)
				row, column := b.Let("row", top.Add(r.To(prim.I64))), b.Let("column", left.Add(c.To(prim.I64)))
				b.If(i.Lt(build.Int32(1<<tileBits)).And(row.Lt(rows)).And(column.Lt(columns)), func() {
					// A gap after each round of the banks spreads a column over them.
					slot := b.Let("slot", r.Shl(columnBits).Add(c))
					visit(tile.At(slot.Add(slot.Shr(build.Int(bankBits)))), []Value{at[0], row, column})
				})
			})
		}
		sweep(false, func(slot build.Element, index []Value) { b.Store(slot, b.Load(from.At(index...))) })
		b.Barrier()
		sweep(true, func(slot build.Element, index []Value) { b.Store(to.At(index...), b.Load(slot)) })
	})
}
