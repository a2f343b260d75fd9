package lower

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/tiling"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// Code outside the loops is unrolled up to these numbers of statements.
const (
	unrolledPerPoint = 4
	unrolledPerSide  = 16
)

// tile lowers the body of a map for all the points that a thread has in a tile.
//
// The tiled loops, which all points run together, cut the body into segments. The statements of
// a segment are sorted into batches by their variance, and each batch is repeated only along the
// directions in which it varies. Values pass between batches in private blocks, which
// become registers once the repetitions are unrolled.
type tile struct {
	kernels.Tile
	l      *lowerer
	plan   *tiling.Plan
	kernel *ir.SegMap
	// inPlace is set if a point may read what it later overwrites.
	inPlace bool
	// saved holds the values that batches pass on, and neededLater says which those are.
	saved       map[ir.Name]tileVar
	neededLater map[ir.Name]bool
	// guarded is set inside the program's code.
	guarded bool
	staged  map[*tiling.Loop]*stagedLoop
}

// tileVar holds a name's values for the thread's points. It is a variable or, where the thread
// has several points in the directions of by, a private block.
type tileVar struct {
	param *ir.Param
	by    tiling.Variance
	value build.Value
}

// position says which of the thread's rows and columns a batch is at.
type position struct{ row, column build.Value }

// tiledMap lowers a map in tiles. Plain lowers the untiled kernel, for sizes that tiles do not suit.
func (l *lowerer) tiledMap(stm *ir.Stm, e *ir.SegMap, plain func()) {
	plan := tiling.Of(e, e.Tile.Rows)
	if e.Tile.Rows != tiling.NoRows && !plan.IsProduct() {
		plain()
		return
	}
	w := kernels.TiledMap{Name: l.kernelName("map"), Sizes: l.sizes(e.Space), Rows: e.Tile.Rows, StateBytes: 1, Weight: 1}
	for _, loop := range plan.Loops {
		bytes := int64(0)
		for _, state := range loop.For().State {
			bytes += int64(max(state.Type.Elem.Size(), 4))
		}
		w.StateBytes, w.Weight = max(w.StateBytes, bytes), max(w.Weight, int64(cost.SizeOf(loop.Rest).Statements))
		w.CallsLibrary = w.CallsLibrary || cost.SizeOf(loop.Rest).Dearest == prim.Library
		for _, stage := range loop.Stages {
			for _, p := range stage.Values {
				// A device may give a whole word to a narrower element.
				w.Staged[stage.By], w.Blocks = w.Staged[stage.By]+int64(max(p.Type.Elem.Size(), 4)), w.Blocks+1
			}
		}
	}
	if w.Blocks > 0 {
		w.Blocks += len(list.Filter(plan.Loops, func(loop *tiling.Loop) bool { return loop.DiffersByTile })) // to agree on the trips
	}
	w.Reads, w.Gathers = plan.OwnReads()
	w.InPlace = cost.InPlace(stm, func(name ir.Name) *ir.Place { return l.lookup(name).param.Home })
	kernels.MapByTiles(l.b, w, w.Blocks > 0, plan.SuitsCPU(), func(shape kernels.Tile) {
		t := &tile{Tile: shape, l: l, plan: plan, kernel: e, inPlace: w.InPlace, saved: map[ir.Name]tileVar{}, neededLater: map[ir.Name]bool{}}
		t.thread(stm.Results)
	}, plain)
}

func (t *tile) thread(results []ir.Param) {
	l, space := t.l, t.kernel.Space
	point := l.enter(space, t.Index)
	whole := func() {
		t.body(t.kernel.Body, append(slices.Clip(t.kernel.Body.Results), point...), true, func(position) {
			l.writeRows(results, point, t.kernel.Body.Results)
		})
	}
	if t.Depth.Exists() {
		t.startStaging()
		whole()
	} else {
		t.guard(whole)
	}
}

// guard writes the program's code, which has no barrier. A thread that has one point
// skips it if that is past the end.
func (t *tile) guard(body func()) {
	if t.guarded {
		body()
		return
	}
	t.guarded = true
	t.l.b.Guard(func() {
		if t.hasOne(t.plan.ByPoint) {
			t.l.b.If(t.owns(position{build.Int32(0), build.Int32(0)}), body)
		} else {
			body()
		}
	})
	t.guarded = false
}

func (t *tile) owns(at position) build.Value {
	return t.Rows.Owns(t.Rows.Within(at.row)).And(t.Columns.Owns(t.Columns.Within(at.column)))
}

// extents returns how many values of a variance the thread has in each direction.
func (t *tile) extents(by tiling.Variance) (rows, columns build.Value) {
	rows, columns = build.Int32(1), build.Int32(1)
	if by&tiling.ByRow != 0 {
		rows = t.Rows.Points
	}
	if by&tiling.ByColumn != 0 {
		columns = t.Columns.Points
	}
	return rows, columns
}

func (t *tile) hasOne(by tiling.Variance) bool {
	rows, columns := t.extents(by)
	return rows.Is(1) && columns.Is(1)
}

func (t *tile) each(by tiling.Variance, unroll bool, body func(at position)) {
	rows, columns := t.extents(by)
	t.guard(func() {
		t.l.b.RepeatUnrolled("row", rows, unroll, func(row build.Value) {
			t.l.b.RepeatUnrolled("column", columns, unroll, func(column build.Value) { body(position{row, column}) })
		})
	})
}

// declare makes the variable that holds a parameter, if that has a value.
func (t *tile) declare(p *ir.Param, by tiling.Variance) (k tileVar, ok bool) {
	elem, space, ok := variableType(p.Type)
	switch rows, columns := t.extents(by); {
	case !ok:
		t.l.bind(p, build.Value{})
		return k, false
	case t.hasOne(by):
		k = tileVar{p, by, t.l.b.Declare(p.Hint, elem, space)}
	default:
		k = tileVar{p, by, t.l.b.Private(p.Hint, elem, rows.Mul(columns).To(prim.I64))}
	}
	t.saved[p.Name] = k
	return k, true
}

func (t *tile) element(k tileVar, at position) build.Element {
	switch k.by {
	case tiling.ByColumn:
		return k.value.At(at.column)
	case tiling.ByRow:
		return k.value.At(at.row)
	}
	return k.value.At(at.row.Mul(t.Columns.Points).Add(at.column))
}

func (t *tile) get(k tileVar, at position) build.Value {
	if t.hasOne(k.by) {
		return k.value
	}
	return t.l.b.Load(t.element(k, at))
}

// set assigns as if at once. The values are variables or constants.
func (t *tile) set(places []tileVar, at position, values []build.Value) {
	var variables []build.Value
	for i, k := range places {
		if t.hasOne(k.by) {
			variables = append(variables, k.value)
		} else {
			t.l.b.Store(t.element(k, at), values[i])
		}
	}
	if len(variables) > 0 {
		t.l.b.SetAll(variables, values)
	}
}

// bindAt binds names to their values at a position.
func (t *tile) bindAt(names []ir.Name, at position) {
	for _, name := range names {
		if k, ok := t.saved[name]; ok {
			t.l.bind(k.param, t.get(k, at))
		}
	}
	t.bindIndices(names, t.Rows.Within(at.row), t.Columns.Within(at.column))
}

// bindSaved binds a value that all points of the tile share.
func (t *tile) bindSaved(value ir.Atom) {
	t.bindAt([]ir.Name{value.Name}, position{build.Int32(0), build.Int32(0)})
}

// bindIndices binds those of names that are the indices of a place in the tile.
func (t *tile) bindIndices(names []ir.Name, row, column build.Value) {
	bind := func(axis int, side kernels.Side, within build.Value) {
		if axis != tiling.NoRows && slices.Contains(names, t.kernel.Space[axis].Index.Name) {
			t.l.bind(&t.kernel.Space[axis].Index, t.l.b.Let("index", side.Index(within)))
		}
	}
	bind(t.kernel.Tile.Rows, t.Rows, row)
	bind(len(t.kernel.Space)-1, t.Columns, column)
}

// batch is statements of one variance, or else a tiled loop.
type batch struct {
	by    tiling.Variance
	body  *ir.Body
	needs []ir.Name
	loop  *tiling.Loop
}

// batches cuts up a body. The last batch is for each point, and needs the results too.
func (t *tile) batches(body *ir.Body, results []ir.Atom) (batches []batch) {
	var segment [tiling.ByRow | tiling.ByColumn + 1][]*ir.Stm
	finish := func(results []ir.Atom) {
		for by := range t.plan.ByPoint + 1 {
			r := batch{by: by, body: &ir.Body{Stms: segment[by]}}
			if by == t.plan.ByPoint {
				r.body.Results = results
			}
			if len(r.body.Stms) > 0 || r.body.Results != nil {
				batches = append(batches, r)
			}
			segment[by] = nil
		}
	}
	for _, stm := range body.Stms {
		if loop := t.plan.LoopAt(stm); loop != nil {
			finish(nil)
			batches = append(batches, batch{body: &ir.Body{Stms: []*ir.Stm{stm}}, loop: loop})
			continue
		}
		by := t.plan.ByPoint
		if !t.hasOne(by) && len(stm.Results) > 0 {
			by = t.plan.Variance(stm.Results[0].Name)
		}
		segment[by] = append(segment[by], stm)
	}
	finish(append([]ir.Atom{}, results...))
	for i := range batches {
		batches[i].needs = t.plan.Needs(batches[i].body)
		list.Assign(t.neededLater, batches[i].needs, true)
	}
	return batches
}

// body lowers a body, and calls yield at each point with the results bound. In the
// kernel's own body the last batch leaves out the points past the end of the space, for which
// the tile has only repeated the last one.
func (t *tile) body(body *ir.Body, results []ir.Atom, outermost bool, yield func(position)) {
	batches := t.batches(body, results)
	for i, r := range batches {
		if r.loop != nil {
			t.loop(r.loop)
			continue
		}
		limit := unrolledPerSide
		if r.by == t.plan.ByPoint {
			limit = unrolledPerPoint
		}
		last := i == len(batches)-1
		if last && outermost && t.inPlace && t.Depth.Exists() && !t.hasOne(r.by) {
			// Another thread may still be reading, as a repeat, a point that this one overwrites.
			t.l.b.Emit(&imp.Barrier{Global: true})
		}
		t.each(r.by, !outermost || cost.SizeOf(r.body).Statements <= limit, func(at position) {
			matters := build.Bool(true)
			if last && outermost && !t.hasOne(r.by) {
				matters = t.owns(at)
			}
			t.bindAt(r.needs, at)
			t.l.b.If(matters, func() {
				t.l.statements(r.body, nil)
				if last {
					yield(at)
				} else {
					t.saveResults(r, at)
				}
			})
		})
	}
}

// saveResults stores the results of a batch that later ones need.
func (t *tile) saveResults(r batch, at position) {
	for _, stm := range r.body.Stms {
		for i := range stm.Results {
			p := &stm.Results[i]
			if value := t.l.lookup(p.Name).value; !t.neededLater[p.Name] || !value.Exists() {
				continue
			} else if t.hasOne(r.by) {
				t.saved[p.Name] = tileVar{p, r.by, value}
			} else if k, ok := t.declare(p, r.by); ok {
				t.set([]tileVar{k}, at, []build.Value{value})
			}
		}
	}
}

func (t *tile) declareAll(params []ir.Param) (places []tileVar) {
	for i := range params {
		if k, ok := t.declare(&params[i], t.plan.ByPoint); ok {
			places = append(places, k)
		}
	}
	return places
}

func (t *tile) loop(loop *tiling.Loop) {
	l, e := t.l, loop.For()
	state := t.declareAll(e.State)
	assign := func(places []tileVar, atoms []ir.Atom) {
		t.each(t.plan.ByPoint, true, func(at position) {
			t.bindAt(ir.Free(&ir.Body{Results: atoms}), at)
			t.set(places, at, l.values(atoms))
		})
	}
	assign(state, e.Init)
	iteration := func(body *ir.Body, index build.Value) {
		t.saved[e.Index.Name] = tileVar{param: &e.Index, value: index}
		t.body(body, body.Results, false, func(at position) { t.set(state, at, l.values(body.Results)) })
	}
	// Code that has no barrier in it is guarded as a whole.
	around, inner := t.guard, t.stagedIn(e.Body)
	if len(inner) > 0 {
		around = func(body func()) { body() }
	}
	if s := t.staged[loop]; s != nil {
		t.runStaged(s, around, func(index build.Value) { iteration(loop.Rest, index) })
	} else if loop.DiffersByTile && len(inner) > 0 {
		t.aroundStaged(e, inner, func(index build.Value) { iteration(e.Body, index) })
	} else {
		around(func() {
			t.bindSaved(e.Trips)
			l.b.Repeat(e.Index.Hint, l.value(e.Trips), func(index build.Value) { iteration(e.Body, index) })
		})
	}
	// The results are copies, so that code which is not unrolled never indexes the state.
	assign(t.declareAll(loop.Stm.Results), ir.Atoms(e.State))
}
