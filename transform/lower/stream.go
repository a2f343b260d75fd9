package lower

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/tiling"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// stagedLoop is a tiled loop whose reads go through shared memory. It counts the iterations of
// the whole nest around the loop, so that a short inner loop needs no barrier each time
// that it starts.
type stagedLoop struct {
	*tiling.Loop
	// layouts and blocks go with the loop's stages, and with the values of each.
	layouts []kernels.SharedTile
	blocks  [][]build.Value
	// next is the i64 number of the first iteration that has not been staged, and used the
	// i32 number of the staged ones that have been made.
	next, used build.Value
}

func (t *tile) startStaging() {
	b := t.l.b
	t.staged = map[*tiling.Loop]*stagedLoop{}
	for _, loop := range t.plan.Loops {
		if len(loop.Stages) == 0 {
			continue
		}
		s := &stagedLoop{Loop: loop, next: b.Var("next", build.Int(0)), used: b.Var("used", t.Depth)}
		for _, stage := range loop.Stages {
			width := build.Int32(1)
			if stage.By != 0 {
				width = t.side(stage.By).Width
			}
			layout := t.SharedTile(width, t.plan.AlongLoop(loop, stage, func(name ir.Name) *ir.Place { return t.l.array(name).place }))
			blocks := list.Map(stage.Values, func(p *ir.Param) build.Value { return b.Shared(p.Hint, p.Type.Elem, layout.Count()) })
			s.layouts, s.blocks = append(s.layouts, layout), append(s.blocks, blocks)
		}
		t.staged[loop] = s
	}
}

func (t *tile) side(by tiling.Variance) kernels.Side {
	if by == tiling.ByRow {
		return t.Rows
	}
	return t.Columns
}

// barrierOrAbort synchronises the group. If any thread has failed, the tile is
// incomplete, so all stop.
func (t *tile) barrierOrAbort() {
	if effects.Any(t.kernel.Body, effects.Asserts|effects.Calls) {
		t.l.b.BarrierOrAbort(t.l.b.Barrier)
	} else {
		t.l.b.Barrier()
	}
}

func (t *tile) trips(e *ir.For) build.Value { return t.l.value(e.Trips).To(prim.I64).AtLeast(0) }

// runStaged strip-mines a loop by the iterations that are staged. Around encloses the inner loop.
func (t *tile) runStaged(s *stagedLoop, around func(func()), iteration func(index build.Value)) {
	b, e := t.l.b, s.For()
	trips, done := b.Let("trips", t.trips(e)), b.Var("done", build.Int(0))
	b.While(func() build.Value { return done.Lt(trips) }, func() {
		exhausted := build.Bool(true)
		if len(s.Nest) > 1 {
			exhausted = s.used.Eq(t.Depth)
		}
		b.If(exhausted, func() { t.stageNext(s) })
		count := b.Let("count", trips.Sub(done).Min(t.Depth.Sub(s.used).To(prim.I64)).To(prim.I32))
		around(func() {
			b.Repeat("step", count, func(step build.Value) {
				t.loadStaged(s, b.Let("iteration", s.used.Add(step)))
				iteration(b.Let(e.Index.Hint, done.Add(step.To(prim.I64)).To(e.Index.Type.Elem)))
			})
		})
		b.Set(done, done.Add(count.To(prim.I64)))
		b.Set(s.used, s.used.Add(count))
	})
}

func (t *tile) stagedIn(body *ir.Body) (loops []*stagedLoop) {
	ir.Each(body, func(stm *ir.Stm) {
		if s := t.staged[t.plan.LoopAt(stm)]; s != nil {
			loops = append(loops, s)
		}
	})
	return loops
}

// aroundStaged runs a loop whose trips the tile itself works out, around some that are staged. The first thread
// tells the others how many there are, since one that has no point, or has failed, must still meet every barrier.
func (t *tile) aroundStaged(e *ir.For, inner []*stagedLoop, iteration func(index build.Value)) {
	b, counter := t.l.b, e.Index.Type.Elem
	trips, agreed := b.Var("trips", build.Zero(counter)), b.Shared("trips", counter, build.Int(1)).At(build.Int32(0))
	t.guard(func() { t.bindSaved(e.Trips); b.Set(trips, t.l.value(e.Trips)) })
	t.barrierOrAbort()
	b.If(build.LocalID().Equals(0), func() { b.Store(agreed, trips) })
	t.barrierOrAbort()
	b.Repeat(e.Index.Hint, b.Load(agreed), func(index build.Value) {
		t.l.bind(&e.Index, index)
		for _, s := range inner {
			b.SetAll([]build.Value{s.next, s.used}, []build.Value{build.Int(0), t.Depth})
		}
		iteration(index)
	})
}

// stageNext has all the group's threads stage the next iterations, even those without a point.
func (t *tile) stageNext(s *stagedLoop) {
	l, b := t.l, t.l.b
	total := build.Int(1)
	for _, e := range s.Nest {
		total = total.Mul(t.trips(e))
	}
	left := b.Let("left", total.Sub(s.next).Min(t.Depth.To(prim.I64)).To(prim.I32))
	t.barrierOrAbort()
	b.Guard(func() {
		for i, stage := range s.Stages {
			body := &ir.Body{Stms: stage.Stms}
			defer t.l.restore(s.binds(body))()
			s.layouts[i].Fill(b, left, cost.SizeOf(body).Statements <= unrolledPerSide, func(iteration, place build.Value) {
				number := b.Let("number", s.next.Add(iteration.To(prim.I64)))
				for d, e := range slices.Backward(s.Nest) {
					index := number
					if d > 0 {
						number = b.Let("number", index.Bits().Quot(t.trips(e).Bits()).To(prim.I64))
						index = index.Bits().Rem(t.trips(e).Bits()).To(prim.I64)
					}
					l.bind(&e.Index, b.Let(e.Index.Hint, index.To(e.Index.Type.Elem)))
				}
				t.bindIndices(ir.Free(body), place, place)
				l.statements(body, nil)
				for j, p := range stage.Values {
					b.Store(s.blocks[i][j].At(s.layouts[i].At(iteration, place)), l.value(p.Atom()))
				}
			})
		}
	})
	t.barrierOrAbort()
	b.Set(s.next, s.next.Add(t.Depth.To(prim.I64)))
	b.Set(s.used, build.Int32(0))
}

// binds returns the names that staging a body binds.
func (s *stagedLoop) binds(body *ir.Body) variance.Inside {
	names := variance.BoundIn(body)
	for _, e := range s.Nest {
		names[e.Index.Name] = true
	}
	return names
}

// restore returns a function that gives names back the values that they have now.
func (l *lowerer) restore(names variance.Inside) func() {
	saved := map[ir.Name]binding{}
	for name := range names {
		if l.bindings[name].param != nil {
			saved[name] = l.bindings[name]
		}
	}
	return func() {
		for name, was := range saved {
			l.bindings[name] = was
		}
	}
}

// loadStaged reads the values of a staged iteration for the thread's own rows and columns.
func (t *tile) loadStaged(s *stagedLoop, iteration build.Value) {
	for i, stage := range s.Stages {
		var places []tileVar
		for _, p := range stage.Values {
			k, _ := t.declare(p, stage.By)
			places = append(places, k)
		}
		t.each(stage.By, true, func(at position) {
			place := build.Int32(0)
			switch stage.By {
			case tiling.ByRow:
				place = t.Rows.Within(at.row)
			case tiling.ByColumn:
				place = t.Columns.Within(at.column)
			}
			load := func(block build.Value) build.Value { return t.l.b.Load(block.At(s.layouts[i].At(iteration, place))) }
			t.set(places, at, list.Map(s.blocks[i], load))
		})
	}
}
