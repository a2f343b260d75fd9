package kernels

import (
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	// A tile has 2^tileBits elements, and is square unless the matrix is narrow.
	tileBits = 10
	// bankBits is the logarithm of the number of banks of shared memory.
	bankBits = 5
	// minTiledElements is the size below which a matrix would leave most of a tile empty,
	// and is close enough together to be copied directly.
	minTiledElements = 256

	// On a CPU a tile is about cpuTileSide square. Its strips are written one after
	// another, so it is no taller than the cache can hold.
	cpuTileSide      = 256
	maxCPUTileHeight = 2048
	stripWidth       = 16
)

// Transpose copies a batch of matrices, of sizes batch, rows and columns, whose
// rows are contiguous in to and whose columns are contiguous in from.
func Transpose(b *Builder, sizes []Value, to, from build.View) {
	name := builtinName("transpose", "%dbit", to.Block.Type.Bits())
	callBuiltin(b, name, sizes, Tuples{to, from}, nil, func(b *Builder, sizes []Value, arrays Tuples, _ []Value) {
		to, from := arrays[0], arrays[1]
		rows, columns := sizes[1], sizes[2]
		tiled := rows.Min(columns).Exceeds(1).And(rows.Mul(columns).Ge(build.Int(minTiledElements)))
		to.Strides = []Value{to.Strides[0], to.Strides[1], build.Int(1)}
		from.Strides = []Value{from.Strides[0], build.Int(1), from.Strides[2]}
		b.IfElse(tiled, func() {
			b.IfElse(isCPU(), func() { transposeOnCPU(b, name.With("cpu"), sizes, to, from) }, func() { transposeOnGPU(b, name, sizes, to, from) })
		}, func() { Copy(b, sizes, to, from) })
	})
}

// transposeOnCPU needs no shared memory, since the cache does that work.
// A group copies a tile in strips, each so narrow that the lines which it reads stay
// in the cache until the next rows have used them up.
func transposeOnCPU(b *Builder, name Name, sizes []Value, to, from build.View) {
	rows, columns := sizes[1], sizes[2]
	// A narrow matrix has longer tiles, so that a group has as much to do.
	width := b.Let("width", build.Int(cpuTileSide*cpuTileSide).Quot(rows.AtMost(cpuTileSide)))
	height := b.Let("height", build.Int(cpuTileSide*cpuTileSide).Quot(columns.AtMost(cpuTileSide)).AtMost(maxCPUTileHeight))
	tiles := newSpace(b, sizes[0], rows.CeilDiv(height), columns.CeilDiv(width))
	grid := copyGrid(name, sizes, to)
	grid.Groups, grid.GroupSize = tiles.total, groupSize(b, name, lockStep())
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

// transposeOnGPU has a group read a tile along the columns into shared memory, and write it
// along the rows, so that both are coalesced.
func transposeOnGPU(b *Builder, name Name, sizes []Value, to, from build.View) {
	rows, columns := sizes[1], sizes[2]
	// The shorter side of the matrix bounds that side of the tile, and the other
	// side grows to make up for it.
	short := rows.Min(columns).Log2Ceil().AtMost(tileBits / 2).To(prim.I32)
	rowBits := b.Let("row_bits", rows.Lt(columns).Select(short, build.Int32(tileBits).Sub(short)))
	columnBits := b.Let("column_bits", build.Int32(tileBits).Sub(rowBits))
	tiles := newSpace(b, sizes[0], rows.CeilDiv(build.Int(1).Shl(rowBits)), columns.CeilDiv(build.Int(1).Shl(columnBits)))
	grid := copyGrid(name, sizes, to)
	grid.Groups, grid.GroupSize = tiles.total, groupSize(b, name, build.Int(defaultGroupSize))
	b.Launch(grid, func() {
		tile := b.Shared("tile", to.Block.Type, build.Int(1<<tileBits+1<<(tileBits-bankBits)))
		at := tiles.point(b, build.GroupID())
		top, left := b.Let("top", at[1].Shl(rowBits)), b.Let("left", at[2].Shl(columnBits))
		// eachElement visits the tile with neighbouring threads along one side.
		eachElement := func(alongRows bool, visit func(slot build.Element, index []Value)) {
			// A constant number of iterations lets a driver start all the loads at once.
			b.Repeat("nth", build.Int32(1<<tileBits).CeilDiv(build.GroupSize()), func(nth Value) {
				i := b.Let("i", nth.Mul(build.GroupSize()).Add(build.LocalID()))
				low := func(bits Value) Value { return i.And(build.Int32(1).Shl(bits).Plus(-1)) }
				r, c := low(rowBits), i.Shr(rowBits)
				if alongRows {
					r, c = i.Shr(columnBits), low(columnBits)
				}
				r, c = b.Let("r", r), b.Let("c", c)
				row, column := b.Let("row", top.Add(r.To(prim.I64))), b.Let("column", left.Add(c.To(prim.I64)))
				b.If(i.Lt(build.Int32(1<<tileBits)).And(row.Lt(rows)).And(column.Lt(columns)), func() {
					// One element of padding for each row of banks avoids bank conflicts along a column.
					slot := b.Let("slot", r.Shl(columnBits).Add(c))
					visit(tile.At(slot.Add(slot.Shr(build.Int(bankBits)))), []Value{at[0], row, column})
				})
			})
		}
		eachElement(false, func(slot build.Element, index []Value) { b.Store(slot, b.Load(from.At(index...))) })
		b.Barrier()
		eachElement(true, func(slot build.Element, index []Value) { b.Store(to.At(index...), b.Load(slot)) })
	})
}
