package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/distribute"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// A loop over small ragged arrays, or one without parallelism, is better off in a
// thread than on the host with kernels in each trip. A first pass finds how much room
// each point needs, and the points then run in classes of like size. Within a class
// every array gets the same room, so it is regular memory to the passes that follow,
// and threads that run together take about as long.

// waste bounds how many times more room a class gets than its points need.
const waste = 4

// room is the host's number of elements for the arrays of some ragged shapes.
type room struct {
	shapes [][]ir.Atom
	size   ir.Param
}

func sameCount(shape []ir.Atom) func(other []ir.Atom) bool {
	return func(other []ir.Atom) bool { return ir.Product(shape...).Same(ir.Product(other...)) }
}

// needOf returns how many elements a point needs in a room.
func (f *flattener) needOf(r room) ir.Atom {
	most := f.cappedCount(r.shapes[0])
	for _, shape := range r.shapes[1:] {
		most = f.b.Apply(prim.Max, most, f.cappedCount(shape))
	}
	return most
}

// padder rewrites sequential code so that it makes each ragged array at the start of
// a vector of regular size.
type padder struct {
	*flattener
	inside variance.Inside
	rooms  []room
	// reshapes has the shapes before and after each reshape. They share a room, so that it copies nothing.
	reshapes [][][]ir.Atom
	// vectors has the vector of each array that has one.
	vectors map[ir.Name]ir.Atom
	// parts has the arrays that are updated where they are, in the host's vector for all points.
	parts map[ir.Name]place
}

func (f *flattener) padderFor(code *ir.Body) *padder {
	p := &padder{flattener: f, inside: variance.BoundIn(code), vectors: map[ir.Name]ir.Atom{}, parts: map[ir.Name]place{}}
	ir.Each(code, func(stm *ir.Stm) {
		if e, ok := stm.Exp.(*ir.Reshape); ok && p.pads(f.b.Lookup(e.Array)) && p.pads(stm.Results[0]) {
			p.reshapes = append(p.reshapes, [][]ir.Atom{f.b.Lookup(e.Array).Type.Shape, stm.Results[0].Type.Shape})
		}
	})
	return p
}

// byThreads runs a ragged statement in threads, for the points where that is
// better, and reports whether it can.
func (f *flattener) byThreads(s *space, stm *ir.Stm) bool {
	_, _, loop := ir.LoopOf(stm.Exp)
	asked := stm.HasAttr("sequential") || f.inSequence
	inThreads, settled := f.inThreads[stm.Results[0].Name]
	if settled && !inThreads || writesParts(stm) || loop == nil && (!asked || !ir.IsSOAC(stm.Exp)) {
		return false
	}
	copied := f.bodyOf(stm)
	own, code := copied.Stms[0], sequential.Body(f.b, copied)
	p := f.padderFor(code)
	padded := p.body(code, func(results []ir.Atom) []ir.Atom { return results })
	if slices.ContainsFunc(own.Results, func(r ir.Param) bool { return p.inside.Varies(r.Type) }) || f.survey().Of(padded).Ragged() {
		return false
	}
	if len(p.rooms) == 0 {
		return loop != nil && f.ifStepsAreShort(s, stm, code)
	}
	need := f.derive(func() ir.Atom {
		sum := ir.Int(0)
		for _, r := range p.rooms {
			sum = f.cappedSum(sum, f.needOf(r))
		}
		return sum
	})
	// In a loop, threads would copy the arrays that they update in every trip.
	var recopied []stay
	if f.repeats {
		recopied = f.passageOf(stm).stays
	}
	if asked || inThreads || !f.holdsParallelism(stm) && len(recopied) == 0 {
		f.note(stm, "runs in threads, whose arrays are sized by a first pass")
		f.unpack(s, stm.Results, f.byClasses(s, own.Results, need, p.rooms, padded), always(owned))
		return true
	}
	measure, most := need, f.small
	if len(recopied) > 0 {
		most = min(most, f.piece)
		measure = f.derive(func() ir.Atom {
			largest := need
			for _, stay := range recopied {
				largest = f.b.Apply(prim.Max, largest, f.cappedCount(f.b.Lookup(stay.source).Type.Shape))
			}
			return largest
		})
	}
	limit := f.limitForThreads(most)
	// The threads copy their arrays once, which an outer loop would repeat.
	if shapes, known := f.stepShapes(stm); known && !f.repeats {
		measure = f.derive(func() ir.Atom {
			return f.b.Apply(prim.Select, f.b.Apply(prim.Le, f.widest(shapes), ir.Int(f.piece)), ir.Int(0), need)
		})
	}
	f.instead(s, stm, func() {
		f.b.Define(stm.Results, f.b.If(f.b.Apply(prim.Le, measure, limit), f.settled(stm, true), f.settled(stm, false))...)
	})
	return true
}

// ifStepsAreShort gives threads the sequential code of a loop over scalars that makes no ragged
// array, for the points whose parallel steps are all short. It reports whether it can.
func (f *flattener) ifStepsAreShort(s *space, loop *ir.Stm, code *ir.Body) bool {
	shapes, known := f.stepShapes(loop)
	if !known || ir.HasArray(loop.Results) || !f.holdsParallelism(loop) || ir.Contributes(loop) {
		return false
	}
	f.note(loop, "runs in threads, for the points whose steps are short")
	limit := f.limitForThreads(f.piece)
	f.instead(s, loop, func() {
		inThread := func() []ir.Atom { return f.b.Splice(code) }
		f.b.Define(loop.Results, f.b.If(f.b.Apply(prim.Le, f.widest(shapes), limit), inThread, f.settled(loop, false))...)
	})
	return true
}

// limitForThreads emits the size up to which a point runs in a thread, which is none where all is to be flat.
func (f *flattener) limitForThreads(most int64) ir.Atom {
	return f.b.Apply(prim.Select, f.threshold("small", ir.Int(plenty)), ir.Int(most), ir.Int(-1))
}

// settled returns what emits a copy of stm, for which there is no choice to make again.
func (f *flattener) settled(stm *ir.Stm, inThreads bool) func() []ir.Atom {
	return func() []ir.Atom {
		version := f.bodyOf(stm)
		f.inThreads[version.Results[0].Name] = inThreads
		return f.b.Splice(version)
	}
}

// widest emits the most elements of any of some shapes.
func (f *flattener) widest(shapes [][]ir.Atom) ir.Atom {
	most := ir.Int(0)
	for _, shape := range shapes {
		most = f.b.Apply(prim.Max, most, f.cappedCount(shape))
	}
	return most
}

// stepShapes returns the shapes of the parallel work in a loop, and whether all are known before it.
// If they are small, threads are better however large the arrays that they update.
func (f *flattener) stepShapes(loop *ir.Stm) (shapes [][]ir.Atom, known bool) {
	ir.Each(loop.Exp, func(stm *ir.Stm) {
		shape := ir.Sizes(ir.ParallelOf(stm.Exp).Space)
		if ir.Is[*ir.Update](stm) || ir.Is[*ir.FlatUpdate](stm) {
			_, value, _ := distribute.UpdateOf(f.b, stm.Exp)
			shape = f.b.TypeOf(value).Shape
		} else if effects.Of(stm).Has(effects.Allocates) {
			shape = stm.Results[0].Type.Shape
		}
		if !slices.ContainsFunc(shapes, func(other []ir.Atom) bool { return slices.Equal(other, shape) }) {
			shapes = append(shapes, shape)
		}
	})
	return shapes, !effects.Any(loop, effects.Calls) && !variance.BoundIn(loop.Exp).Varies(ir.Type{Shape: slices.Concat(shapes...)})
}

func (f *flattener) holdsParallelism(n ir.Node) bool {
	return ir.Any(n, func(stm *ir.Stm) bool {
		if !ir.IsSOAC(stm.Exp) || stm.HasAttr("sequential") {
			return false
		}
		axis, _ := ir.AxisAndBody(stm.Exp)
		return !f.isShort(axis.Size)
	})
}

// byClasses runs a padded body in rounds, the largest points first. The last round
// takes all that are left, once that wastes little enough.
func (f *flattener) byClasses(s *space, results []ir.Param, need ir.Atom, rooms []room, body *ir.Body) bundle {
	b := f.b
	return f.rounds(s, nil, results, nil, func(active *space, now round) (round, *space) {
		most := f.reduce(active, prim.Max, ir.Int(0), func() ir.Atom { return need })
		total := f.reduce(active, prim.Add, ir.Int(0), func() ir.Atom { return need })
		least := b.Apply(prim.Quot, most, ir.Int(waste))
		least = b.Apply(prim.Select, b.Apply(prim.Le, least, b.Apply(prim.Quot, total, active.size)), ir.Int(0), least)
		p := f.partition(active, f.deriveFlag(func() ir.Atom { return b.Apply(prim.Lt, need, least) }))
		f.sizeRooms(p.no, rooms)
		f.distribute(p.no, body)
		f.flush(p.no, body.Results)
		now.finished, now.used = f.retire(s, p.no, results, body.Results, now)
		return now, p.yes
	})
}

// sizeRooms makes each room large enough for every point of s.
func (f *flattener) sizeRooms(s *space, rooms []room) {
	for _, r := range rooms {
		most := f.reduce(s, prim.Max, ir.Int(0), func() ir.Atom { return f.needOf(r) })
		f.b.Bind([]ir.Param{r.size}, &ir.Identity{Value: most})
	}
}

// pads reports whether an array has a part, or else is ragged with sizes that are known beforehand.
func (p *padder) pads(array ir.Param) bool {
	return p.hasPart(array.Name) || p.AnyVaries(array.Type.Shape...) && !p.inside.Varies(array.Type)
}

func (p *padder) hasPart(array ir.Name) bool { return p.parts[array].data.IsVar() }

// offset returns where an array starts in its vector.
func (p *padder) offset(array ir.Param) ir.Atom {
	if p.hasPart(array.Name) {
		return p.parts[array.Name].offset
	}
	return ir.Int(0)
}

// vectorFor returns the type of the vector for a type that is padded.
func (p *padder) vectorFor(t ir.Type) ir.Type {
	at := slices.IndexFunc(p.rooms, func(r room) bool { return slices.ContainsFunc(r.shapes, sameCount(t.Shape)) })
	if at < 0 {
		at, p.rooms = len(p.rooms), append(p.rooms, room{p.reshapings(t.Shape), p.b.Param("room", i64)})
	}
	return ir.ArrayOf(ir.Scalar(t.Elem), p.rooms[at].size.Atom())
}

// reshapings returns a shape, and those that a chain of reshapes leads to or comes from.
func (p *padder) reshapings(shape []ir.Atom) [][]ir.Atom {
	shapes := [][]ir.Atom{shape}
	for i := 0; i < len(shapes); i++ {
		for _, pair := range p.reshapes {
			if at := slices.IndexFunc(pair, sameCount(shapes[i])); at >= 0 && !slices.ContainsFunc(shapes, sameCount(pair[1-at])) {
				shapes = append(shapes, pair[1-at])
			}
		}
	}
	return shapes
}

func (p *padder) body(body *ir.Body, finish func(results []ir.Atom) []ir.Atom) *ir.Body {
	return p.b.Nested(func() []ir.Atom {
		for _, stm := range body.Stms {
			p.at(stm, func() { p.statement(stm) })
		}
		return finish(body.Results)
	})
}

// bind makes an array a view of its vector.
func (p *padder) bind(array ir.Param, vector ir.Atom) {
	p.vectors[array.Name] = vector
	p.b.Bind([]ir.Param{array}, &ir.Identity{Value: p.rowMajor(vector, p.offset(array), array.Type)})
}

// fill emits a loop that makes a vector.
func (p *padder) fill(t ir.Type, element func(indices []ir.Atom) ir.Atom) ir.Atom {
	b, axis := p.b, p.b.Axis(p.count(t.Shape))
	return b.Loop(axis, []ir.Atom{b.Let("", p.vectorFor(t), &ir.Scratch{})}, func(state []ir.Atom) []ir.Atom {
		position := axis.Index.Atom()
		return []ir.Atom{b.Update(state[0], []ir.DimIndex{ir.At(position)}, element(p.b.Unravel(position, t.Shape)))}
	})[0]
}

// vector returns the vector of an array, which is a copy if it has none.
func (p *padder) vector(array ir.Atom) ir.Atom {
	if vector, ok := p.vectors[array.Name]; ok {
		return vector
	}
	return p.fill(p.b.TypeOf(array), func(indices []ir.Atom) ir.Atom { return p.b.At(array, indices...) })
}

// passing returns what passes values on to params.
func (p *padder) passing(params []ir.Param) func(values []ir.Atom) []ir.Atom {
	return func(values []ir.Atom) []ir.Atom {
		values = slices.Clone(values)
		for i, param := range params {
			if p.pads(param) {
				values[i] = p.vector(values[i])
			}
		}
		return values
	}
}

// receiving returns the binders that stand for params, and what then binds those.
func (p *padder) receiving(params []ir.Param) (binders []ir.Param, bind func()) {
	binders = slices.Clone(params)
	for i, param := range params {
		if p.hasPart(param.Name) {
			binders[i] = p.b.Param(param.Hint, p.b.TypeOf(p.parts[param.Name].data))
		} else if p.pads(param) {
			binders[i] = p.b.Param(param.Hint, p.vectorFor(param.Type))
		}
	}
	return binders, func() {
		for i, param := range params {
			if binders[i].Name != param.Name {
				p.bind(param, binders[i].Atom())
			}
		}
	}
}

func (p *padder) statement(stm *ir.Stm) {
	b, result := p.b, stm.Results[0]
	if ir.IsControl(stm.Exp) {
		p.control(stm)
		return
	}
	if !p.pads(result) {
		b.Emit(stm)
		return
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.Scratch:
		p.bind(result, b.Let(result.Hint, p.vectorFor(result.Type), e))
	case *ir.Identity, *ir.Opaque, *ir.Reshape:
		whole := ir.Var(ir.SourceOf(e, 0))
		fits := p.vectors[whole.Name].IsVar() && !p.hasPart(whole.Name) && slices.ContainsFunc(p.reshapings(result.Type.Shape), sameCount(b.TypeOf(whole).Shape))
		if fits || p.hasPart(result.Name) {
			p.bind(result, b.Alias(p.vectors[whole.Name]))
		} else if effects.MayAllocate(b, stm) {
			p.bind(result, p.fill(result.Type, func(indices []ir.Atom) ir.Atom {
				return p.b.At(whole, p.b.Unravel(p.ravel(ir.Int(0), indices, result.Type.Shape), b.TypeOf(whole).Shape)...)
			}))
		} else {
			b.Emit(stm)
		}
	case *ir.Update, *ir.FlatUpdate:
		dest, value, destination := distribute.UpdateOf(p.b, e)
		shape, axis := b.TypeOf(value).Shape, b.Axis(p.count(b.TypeOf(value).Shape))
		write := func(state []ir.Atom, from []ir.Atom) []ir.Atom {
			position := p.ravel(p.offset(result), destination(from), result.Type.Shape)
			return []ir.Atom{b.Update(state[0], []ir.DimIndex{ir.At(position)}, p.b.At(value, from...))}
		}
		if vector := []ir.Atom{p.vector(dest)}; len(shape) == 0 {
			p.bind(result, write(vector, nil)[0])
		} else {
			p.bind(result, b.Loop(axis, vector, func(state []ir.Atom) []ir.Atom { return write(state, p.b.Unravel(axis.Index.Atom(), shape)) })[0])
		}
	default:
		if element := distribute.ElementOf(p.b, stm); element != nil {
			p.bind(result, p.fill(result.Type, element))
		} else {
			b.Emit(stm)
		}
	}
}

func (p *padder) control(stm *ir.Stm) {
	padded := *stm
	if e, ok := stm.Exp.(*ir.If); ok {
		padded.Exp = &ir.If{Cond: e.Cond, Then: p.body(e.Then, p.passing(stm.Results)), Else: p.body(e.Else, p.passing(stm.Results))}
	} else {
		init, state, body := ir.LoopOf(stm.Exp)
		init = p.passing(state)(init)
		binders, bind := p.receiving(state)
		body = p.b.Body(func() []ir.Atom { bind(); return p.b.Splice(p.body(body, p.passing(state))) })
		padded.Exp = ir.WithState(stm.Exp, init, binders, body, nil)
	}
	results, bind := p.receiving(stm.Results)
	padded.Results = results
	p.b.Emit(&padded)
	bind()
}
