package kernels

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
)

const (
	// tileSide is the default number of threads along each side of a group's tile, and
	// of the iterations that it stages at once.
	tileSide = 16
	// maxPointsPerSide bounds the points of a thread along one side, whatever is asked for.
	maxPointsPerSide = 32
	// minTiledColumns is the fewest columns for which a tile without rows is worth a group.
	minTiledColumns = 32
	// maxTileSide bounds the points along a side of a narrow tile, so that its shared memory
	// still holds enough iterations for reads along them to coalesce.
	maxTileSide = 256
	// bankPadding follows each iteration's values in shared memory, where neighbouring
	// threads write those of successive iterations. It keeps their alignment.
	bankPadding = 4
	// cpuStateBytes bounds the state of a lane on a CPU, to twelve of the sixteen vector
	// registers of AVX2, and cpuWeight the statements in its loops.
	cpuStateBytes, cpuWeight = 48, 96
)

// TiledMap describes a map whose neighbouring points share what their loops read.
type TiledMap struct {
	Name  Name
	Sizes []Value
	// Rows is the axis of the tiles' rows, or negative. Their columns are the last.
	Rows int
	// StateBytes is the most that a point carries through a loop, and Weight counts the
	// statements in the loops.
	StateBytes, Weight int64
	// CallsLibrary is set if each point takes an elementary function in those loops.
	CallsLibrary bool
	// Staged is how many bytes of shared memory an iteration needs for a whole tile, for each
	// of its columns and for each of its rows, in Blocks blocks.
	Staged [3]int64
	Blocks int
	// Reads is set if the loops read something for each point alone, and Gathers if the
	// points of a row do not all find that side by side.
	Reads, Gathers bool
	// InPlace is set if a point may read what it later overwrites.
	InPlace bool
}

// Side is one direction of a tile, in a kernel. Its numbers are i32s, and its indices i64s.
type Side struct {
	// Points is how many the thread has, and Width how many the tile has.
	Points, Width Value
	// The tile starts at origin, on an axis of this size. Where it has been moved back
	// from the end of that, the points before owned belong to another.
	origin, owned, size Value
	// The thread's points are step apart, from first within the tile.
	first, step Value
	// clamps is set if the tile may reach past the end.
	clamps Value
}

// Within returns where in the tile the thread's nth point is.
func (s Side) Within(n Value) Value { return s.first.Add(n.Mul(s.step)) }

// Index returns the index at a place in the tile. Places past the end repeat the last
// point, so that loops need no test for them.
func (s Side) Index(within Value) Value {
	index := s.origin.Add(within.To(prim.I64))
	return s.clamps.Select(index.Min(s.size.Plus(-1)), index)
}

// Owns returns whether the tile is to write the results at a place in it.
func (s Side) Owns(within Value) Value {
	index := s.origin.Add(within.To(prim.I64))
	if s.owned.Exists() {
		return s.clamps.Select(index.Lt(s.size), index.Ge(s.owned))
	}
	return s.clamps.Select(index.Lt(s.size), build.Bool(true))
}

// Tile is a thread's view of its tile. To stage values is to copy them to shared memory.
type Tile struct {
	// Index holds the indices along the other axes.
	Index         []Value
	Rows, Columns Side
	// Depth is the i32 number of iterations that the group stages at once. It does not exist
	// where a thread has the tile to itself.
	Depth Value
}

func noSide() Side {
	return Side{Points: build.Int32(1), Width: build.Int32(1), first: build.Int32(0), step: build.Int32(0), origin: build.Int(0), size: build.Int(1), clamps: build.Bool(false)}
}

func (w TiledMap) extents() (rows, columns Value) {
	if rows = build.Int(1); w.Rows >= 0 {
		rows = w.Sizes[w.Rows]
	}
	return rows, w.Sizes[len(w.Sizes)-1]
}

// tiles returns the space of tiles of this height and width.
func (w TiledMap) tiles(height, width Value) []Value {
	sizes := with(w.Sizes[:len(w.Sizes)-1], w.Sizes[len(w.Sizes)-1].CeilDiv(width))
	if w.Rows >= 0 {
		sizes[w.Rows] = sizes[w.Rows].CeilDiv(height)
	}
	return sizes
}

func (w TiledMap) setting(b *Builder, what string, preferred, limit Value) Value {
	return b.Let(what, b.Setting(w.Name.Setting(what, imp.TileSize), preferred).Min(limit).AtLeast(1))
}

// MapByTiles writes the tiled kernels that the map allows. A device takes its own if the
// sizes suit it, and otherwise runs plain. Body writes all the work of a thread.
func MapByTiles(b *Builder, w TiledMap, onGPU, onCPU bool, body func(Tile), plain func()) {
	tiled := b.Var("tiled", build.Bool(false))
	b.IfElse(isCPU(), func() {
		if onCPU {
			w.tileOnCPU(b, tiled, body)
		}
	}, func() {
		if onGPU {
			w.tileOnGPU(b, tiled, body)
		}
	})
	b.If(tiled.Not(), plain)
}

// tileOnCPU is register tiling alone: each thread has a tile, with no barrier and no shared
// memory, since the caches do that work. On a scalar CPU a thread has a vector of tiles.
func (w TiledMap) tileOnCPU(b *Builder, tiled Value, body func(Tile)) {
	w.Name = w.Name.With("vectors")
	rows, columns := w.extents()
	lanes := build.Int(1)
	// A tile without rows that gathers is better left to the driver's compiler. In place, one lane could
	// overwrite a point before another has repeated it.
	if !w.InPlace && (w.Rows >= 0 || !w.Gathers) {
		lanes = b.Let("lanes", isScalarCPU().Select(columns.FloorPow2().Min(build.Query(imp.VectorLanes).AtLeast(vectorLanes)), lanes))
	}
	// A thread has enough points to hide the latency of its sums, and no more than the registers hold.
	points := min(max(cpuStateBytes/w.StateBytes, 1), max(cpuWeight/w.Weight, 1))
	height, width := build.Int(1), build.Int(vectorLanes)
	switch {
	case w.Rows < 0 && !w.Reads:
		width = isScalarCPU().Select(build.Int(min(points, 4)), width)
	case w.Rows < 0:
		width = lanes.Exceeds(1).Select(build.Int(min(points, 4)), width)
	default:
		// Where threads are lanes already, a load costs far more than a spill.
		across, down := min(points, 2), min(points, 8)
		if w.CallsLibrary { // of which such a driver makes a copy for each point
			down = 1
		}
		height, width = isScalarCPU().Select(build.Int(points/across), build.Int(down)), isScalarCPU().Select(build.Int(across), width)
		if w.InPlace {
			width = build.Int(vectorLanes)
		}
		// The last tile repeats rows of the one before it, so few rows are best cut evenly.
		height = rows.AtLeast(1).CeilDiv(rows.AtLeast(1).CeilDiv(height))
		height = w.setting(b, "register_rows", height, rows.AtMost(maxPointsPerSide))
	}
	perCore := build.Product(w.Sizes...).Quot(Cores().Mul(lockStep()).Mul(lanes).Mul(height)) // so that none is left idle
	width = w.setting(b, "register_columns", width.Min(perCore.FloorPow2()), columns.Quot(lanes).FloorPow2().AtMost(maxPointsPerSide))

	// Successive tiles go down the rows, so the columns' operand stays in the cache.
	sizes, last := w.tiles(height, width.Mul(lanes)), len(w.Sizes)-1
	swap := func(xs []Value) []Value {
		if w.Rows >= 0 {
			xs[w.Rows], xs[last] = xs[last], xs[w.Rows]
		}
		return xs
	}
	tiles, group := newSpace(b, swap(sizes)...), lockStep()
	groups := b.Let("groups", tiles.total.CeilDiv(group))
	b.Set(tiled, height.Mul(width).Exceeds(1).And(groups.Le(build.Int(maxGroups))))
	side := func(points, step, tile, size Value) Side {
		points = b.Static("points", points, 2)
		s := Side{Points: points.To(prim.I32), first: build.Int32(0), step: step.To(prim.I32), size: size, clamps: build.Bool(w.InPlace)}
		s.owned = b.Let("owned", tile.Mul(points).Mul(step))
		// Moving the last tile back keeps its reads contiguous, but they are then another thread's too.
		s.origin = b.Let("origin", s.clamps.Select(s.owned, s.owned.Min(size.Sub(points.Mul(step)))))
		return s
	}
	b.If(tiled, func() {
		b.Launch(code.Grid{Name: w.Name, Groups: groups, GroupSize: group}, func() {
			flat, lanes := b.Let("flat", build.GlobalID()), b.Static("lanes", lanes, 1)
			b.If(flat.Lt(tiles.total), func() {
				t := Tile{Index: swap(tiles.point(b, flat)), Rows: noSide()}
				if t.Columns = side(width, lanes, t.Index[last], columns); w.Rows >= 0 {
					t.Rows = side(height, build.Int(1), t.Index[w.Rows], rows)
				}
				b.ForEach("lane", lanes.Exceeds(1), build.Int(0), lanes, build.Int(1), func(lane Value) {
					t.Columns.origin = b.Let("origin", t.Columns.origin.Add(lane))
					body(t)
				})
			})
		})
	})
}

// groupShape is, in host values, the threads along each side of a group's tile, the
// points that each has along it, and the iterations that are staged at once.
type groupShape struct{ down, across, rows, columns, depth, worthwhile Value }

// shape1D is the shape of a tile without rows: a point and a staged iteration for each thread.
func (w TiledMap) shape1D(b *Builder) groupShape {
	_, columns := w.extents()
	threads := groupSize(b, w.Name, columns.CeilPow2().AtMost(defaultGroupSize))
	one := build.Int(1)
	return groupShape{down: one, across: threads, rows: one, columns: one, depth: threads, worthwhile: columns.Ge(build.Int(minTiledColumns))}
}

// shape2D is the shape of a product's tile: a square of threads, or as many in the
// shape of a narrow matrix. A thread gets as many points as its registers hold, unless
// that leaves too few threads to fill the device.
func (w TiledMap) shape2D(b *Builder) groupShape {
	rows, columns := w.extents()
	limit := build.Query(imp.MaxGroupSize)
	square := w.setting(b, "tile_size", build.Int(tileSide), limit)
	threads := b.Let("threads", square.Mul(square).Min(limit))
	tallest, widest := b.Let("tallest", rows.CeilPow2()), b.Let("widest", columns.CeilPow2())
	s := groupShape{down: b.Let("down", threads.Quot(square.Min(widest)).Min(tallest))}
	s.across = b.Let("across", threads.Quot(s.down).Min(widest))
	points, preferred := b.Let("points", build.Product(w.Sizes...)), build.Int(1)
	for side := int64(2); side <= 8 && side*side*w.StateBytes <= 256 && side*side*w.Weight <= 1024; side *= 2 {
		// A thread of a tile has work enough for several plain ones.
		preferred = points.Ge(build.Query(imp.Capacity).Times(side*side/4)).Select(build.Int(side), preferred)
	}
	preferred = b.Let("preferred", preferred)
	registers := func(what string, size, threads Value) Value {
		most := size.CeilDiv(threads).CeilPow2().AtMost(maxPointsPerSide)
		return w.setting(b, what, preferred.Min(build.Int(maxTileSide).Quot(threads).FloorPow2()), most)
	}
	s.rows, s.columns = registers("register_rows", rows, s.down), registers("register_columns", columns, s.across)
	s.depth = b.Setting(w.Name.Setting("tile_depth", imp.TileSize), build.Int(tileSide)).AtLeast(1)
	s.worthwhile = rows.Mul(columns).Times(4).Ge(threads)
	return s
}

// tileOnGPU is block and register tiling: it gives each group a tile, and stages what its
// points share in shared memory.
func (w TiledMap) tileOnGPU(b *Builder, tiled Value, body func(Tile)) {
	w.Name = w.Name.With("tiles")
	var s groupShape
	if w.Rows >= 0 {
		s = w.shape2D(b)
	} else {
		s = w.shape1D(b)
	}
	rows, columns := w.extents()
	height, width := b.Let("height", s.down.Mul(s.rows)), b.Let("width", s.across.Mul(s.columns))
	iterationBytes := build.Int(w.Staged[0]).Add(width.Plus(bankPadding).Times(w.Staged[1])).Add(height.Plus(bankPadding).Times(w.Staged[2]))
	fitting := b.Let("fitting", sharedBudget(w.Blocks+1).Quot(iterationBytes.AtLeast(1)))
	depth := b.Let("depth", s.depth.Le(fitting).Select(s.depth, fitting.FloorPow2()))
	tiles := newSpace(b, w.tiles(height, width)...)
	b.Set(tiled, s.worthwhile.And(fitting.Ge(build.Int(1))).And(tiles.total.Le(build.Int(maxGroups))))
	b.If(tiled, func() {
		b.Launch(code.Grid{Name: w.Name, Groups: tiles.total, GroupSize: s.down.Mul(s.across)}, func() {
			static := func(hint string, v Value, typical int64) Value { return b.Static(hint, v, typical).To(prim.I32) }
			side := func(points, threads, tile, size Value) Side {
				s := Side{Points: points, Width: points.Mul(threads), size: size, clamps: build.Bool(true)}
				s.origin = b.Let("origin", tile.Mul(s.Width.To(prim.I64)))
				return s
			}
			t := Tile{Index: tiles.point(b, build.GroupID()), Rows: noSide(), Depth: static("depth", depth, tileSide)}
			across, column := build.GroupSize(), build.LocalID()
			if w.Rows >= 0 {
				across = static("across", s.across, tileSide)
				column = b.Let("column", build.LocalID().Rem(across))
				// A thread's rows are adjacent, so that it can read their operands as one vector.
				t.Rows = side(static("rows", s.rows, 4), build.GroupSize().Quot(across), t.Index[w.Rows], rows)
				t.Rows.first, t.Rows.step = b.Let("row", build.LocalID().Quot(across).Mul(t.Rows.Points)), build.Int32(1)
			}
			// Its columns are interleaved with those of the others, so that writes coalesce.
			t.Columns = side(static("columns", s.columns, 4), across, t.Index[len(w.Sizes)-1], columns)
			t.Columns.first, t.Columns.step = column, across
			body(t)
		})
	})
}

// SharedTile is the shape of the shared blocks that hold a stage's values: one for each
// staged iteration and each place along a side of the tile.
type SharedTile struct {
	depth, width, pitch Value
	alongLoop           bool
}

// SharedTile returns the shape for values that are read from memory in which neighbouring
// elements belong to successive iterations, or else to neighbouring places.
func (t Tile) SharedTile(width Value, alongLoop bool) SharedTile {
	s := SharedTile{depth: t.Depth, width: width, pitch: width, alongLoop: alongLoop}
	if alongLoop && !width.Is(1) {
		s.pitch = width.Plus(bankPadding)
	}
	return s
}

// Count is the number of elements in a block.
func (s SharedTile) Count() Value { return s.depth.Mul(s.pitch) }

// At is the index in a block of an iteration's value for a place.
func (s SharedTile) At(iteration, place Value) Value { return iteration.Mul(s.pitch).Add(place) }

// Fill shares the first iterations of a tile between the group's threads, so that their reads coalesce.
func (s SharedTile) Fill(b *Builder, iterations Value, unroll bool, body func(iteration, place Value)) {
	entries := s.depth.Mul(s.width)
	b.RepeatUnrolled("round", entries.CeilDiv(build.GroupSize()), unroll, func(round Value) {
		entry := b.Let("entry", round.Mul(build.GroupSize()).Add(build.LocalID()))
		iteration, place := entry.Quot(s.width), entry.Rem(s.width)
		if s.alongLoop {
			iteration, place = entry.Rem(s.depth), entry.Quot(s.depth)
		}
		iteration, place = b.Let("iteration", iteration), b.Let("place", place)
		b.If(entry.Lt(entries).And(iteration.Lt(iterations)), func() { body(iteration, place) })
	})
}
