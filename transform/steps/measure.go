package steps

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Work is in instructions.
const (
	// launchWork is the unit of the threshold. At its default a step may have 65,536.
	launchWork = 1 << 26
	// waitWork stands for a barrier, or the latency of an access that nothing overlaps.
	waitWork = 16
	// elementWork is that of copying or filling one element.
	elementWork = 4
	// maxExact is the magnitude up to which bounds are sure to be exact.
	maxExact = 1 << 50
)

const changingSize = "it passes on an array whose size changes"

// measure has what the host knows of a loop before it starts.
type measure struct {
	// stepsInLaunch and longest are i64s, for a Threshold and a OneGroup.
	stepsInLaunch, longest ir.Atom
	// trip is the work of a trip and widest the most points of a step, as f64s.
	trip, widest ir.Atom
}

// meter goes through the copy of a loop.
type meter struct {
	*ranges.Bounds
	b       *ir.Builder
	inside  variance.Inside
	values  *variance.Table
	callees map[string]*callee
	origins *alias.Origins
	// ofThread has the names of the step at hand, if any.
	ofThread variance.Inside
	// largest is the most work of a step, widest its most points, and longest the most
	// elements of an array whose size the host does not know.
	largest, widest, longest ir.Atom
	obstacle                 string
}

// measure emits the host's estimate of a loop, or says why there is none. An outer loop may repeat it.
func (v *versioner) measure(loop *ir.Stm, repeated bool) (_ measure, obstacle string) {
	b := v.b
	m := &meter{callees: v.callees(), origins: alias.OriginsIn(loop, false), largest: ranges.Number(1), widest: ranges.Number(1), longest: ranges.Number(0)}
	m.b, m.inside = b, variance.BoundIn(loop)
	m.Bounds, m.values = ranges.BoundsIn(b, loop, m.inside.Has, v.globals), variance.New(m.inside.Has, uses.DefinitionsIn(loop))
	trip := m.trip(loop)
	m.handOver(loop, trip, repeated)
	if m.obstacle != "" {
		return measure{}, m.obstacle
	}
	// A trip must fit in a launch, since only whole trips are shared out between launches.
	work := m.Apply(prim.Max, m.largest, m.Apply(prim.Div, trip, ranges.Number(imp.DefaultSteps)))
	work = m.Apply(prim.Max, work, m.Apply(prim.Mul, m.Magnitude, ranges.Number(float64(launchWork)/maxExact)))
	if !work.IsVar() && work.Const.Float() > launchWork/hopelessSteps {
		return measure{}, "its steps are large"
	}
	steps := b.Convert(prim.I64, m.Apply(prim.Div, ranges.Number(launchWork), work))
	return measure{steps, b.Convert(prim.I64, m.longest), trip, m.widest}, ""
}

// hopelessSteps is a threshold below which no device would be tuned.
const hopelessSteps = imp.DefaultSteps / 8

func (m *meter) refuse(format string, args ...any) {
	m.obstacle = cmp.Or(m.obstacle, fmt.Sprintf(format, args...))
}

func (m *meter) add(x, y ir.Atom) ir.Atom { return m.Apply(prim.Add, x, y) }

func (m *meter) mul(x, y ir.Atom) ir.Atom { return m.Apply(prim.Mul, x, y) }

// elements bounds the product of some sizes of a statement. One that differs between the
// threads of a step is guessed.
func (m *meter) elements(stm *ir.Stm, sizes []ir.Atom) ir.Atom {
	product := ranges.Number(1)
	for _, size := range sizes {
		most := m.Most(size)
		if most == ranges.Unknown {
			if most = ranges.Number(cost.UnknownTrips); !m.ofThread[size.Name] {
				m.refuse("nothing bounds the size of what it does at %v", stm.Pos)
			}
		}
		product = m.mul(product, most)
	}
	return product
}

// makes notes the arrays that a statement may need memory for.
func (m *meter) makes(stm *ir.Stm, arrays []ir.Param) {
	for _, p := range arrays {
		if m.inside.Varies(p.Type) && !m.ofThread.Varies(p.Type) {
			m.longest = m.Apply(prim.Max, m.longest, m.elements(stm, p.Type.Shape))
		}
	}
}

// spread returns the work of so many points. Outside a step, they are one.
func (m *meter) spread(points, each ir.Atom) ir.Atom {
	work := m.mul(points, each)
	if m.ofThread != nil {
		return work
	}
	m.widest, m.largest = m.Apply(prim.Max, m.widest, points), m.Apply(prim.Max, m.largest, work)
	return m.add(work, ranges.Number(waitWork))
}

// writes returns the work of writing an array of some type.
func (m *meter) writes(stm *ir.Stm, t ir.Type) ir.Atom {
	return m.spread(m.elements(stm, t.Shape), ranges.Number(elementWork))
}

// within adds up the bodies of a node.
func (m *meter) within(n ir.Node) ir.Atom {
	fixed, varying := ranges.Number(0), ranges.Number(0)
	w := ir.Walker{OnBody: func(body *ir.Body) bool {
		var learnt []ir.Name
		for _, stm := range body.Stms {
			learnt = append(learnt, m.learn(stm)...)
			if work := m.statement(stm); work.IsVar() {
				varying = m.add(varying, work)
			} else {
				fixed = m.add(fixed, work)
			}
		}
		for _, size := range learnt {
			delete(m.Caps, size)
		}
		return false
	}}
	w.Node(n)
	return m.add(fixed, varying)
}

func (m *meter) statement(stm *ir.Stm) ir.Atom {
	work := ranges.Number(float64(cost.Instructions(stm)))
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		if m.ofThread != nil {
			m.makes(stm, stm.Results)
		}
		return m.within(e)
	case *ir.For:
		return m.mul(cmp.Or(m.Most(e.Trips), ranges.Number(cost.UnknownTrips)), m.trip(stm))
	case *ir.While:
		return m.mul(ranges.Number(cost.UnknownTrips), m.trip(stm))
	case *ir.Fold:
		return m.fold(stm, e)
	case *ir.Call:
		return m.call(stm, e)
	case *ir.Update:
		return m.writes(stm, m.b.TypeOf(e.Value))
	case *ir.FlatUpdate:
		return m.writes(stm, m.b.Lookup(e.Value).Type)
	case *ir.Contribute:
		return m.add(ranges.Number(waitWork), m.within(e))
	case *ir.Scratch:
		m.makes(stm, stm.Results)
	}
	switch does := effects.Of(stm); {
	case ir.IsKernel(stm.Exp):
		return m.step(stm)
	case does.Has(effects.Queries):
		m.refuse("only the host can choose the version at %v", stm.Pos)
	case does == effects.Loads && m.ofThread == nil:
		return ranges.Number(waitWork)
	case !ir.Is[*ir.Scratch](stm) && effects.MayAllocate(m.b, stm):
		m.makes(stm, stm.Results)
		return m.writes(stm, stm.Results[0].Type)
	}
	return work
}

// trip returns the work of one trip of a loop, which copies the arrays that it makes and passes on.
func (m *meter) trip(stm *ir.Stm) ir.Atom {
	_, state, body := ir.LoopOf(stm.Exp)
	work, moving := m.add(ranges.Number(1), m.within(body)), movingState(m.origins, stm)
	if m.ofThread == nil && len(moving) > 0 && slices.ContainsFunc(state, func(p ir.Param) bool { return m.inside.Varies(p.Type) }) {
		m.refuse(changingSize)
	}
	m.makes(stm, moving)
	for _, p := range moving {
		if !m.onlyExchanges(stm, p.Type) {
			work = m.add(work, m.writes(stm, p.Type))
		}
	}
	return work
}

// onlyExchanges reports whether a loop's state of some type is always an array from before the
// loop, as the loop has updated it. Such state is passed by reference.
func (m *meter) onlyExchanges(loop *ir.Stm, t ir.Type) bool {
	_, state, body := ir.LoopOf(loop.Exp)
	for i, p := range state {
		if origin := m.origins.Of(body.Results[i].Name); p.Type.Same(t) && m.inside[origin] && !ir.Binds(state, origin) {
			return false
		}
	}
	return true
}

// handOver counts the copies by which a launch yields the arrays that it has exchanged, as a
// step of which each trip has a share. Any other array's copy is paid for by the trips that make it.
func (m *meter) handOver(loop *ir.Stm, trip ir.Atom, repeated bool) {
	trips := ranges.Number(cost.UnknownTrips)
	if e, counted := loop.Exp.(*ir.For); counted {
		trips = m.Most(e.Trips)
	}
	for _, p := range movingState(m.origins, loop) {
		if m.onlyExchanges(loop, p.Type) {
			inLaunch := m.Apply(prim.Min, trips, m.Apply(prim.Div, ranges.Number(workOnGPU), trip))
			m.spread(m.Apply(prim.Div, m.elements(loop, p.Type.Shape), inLaunch), ranges.Number(elementWork))
		} else if _, _, body := ir.LoopOf(loop.Exp); repeated && seldomMakes(body, p) {
			m.refuse("it would copy %s each time that it ends, though its trips may only update that", p.Spoken("an array"))
		}
	}
}

// seldomMakes reports whether a loop's body has a branch for an array, and may do less work than a copy of that.
func seldomMakes(body *ir.Body, array ir.Param) bool {
	return !cost.FitsPrivate(array.Type) && !cost.Affords(body, array.Type.Shape) && anyOnHost(body, func(stm *ir.Stm) bool {
		e, isBranch := stm.Exp.(*ir.If)
		return isBranch && slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.Same(array.Type) }) &&
			cost.Affords(e.Then, array.Type.Shape) != cost.Affords(e.Else, array.Type.Shape)
	})
}

// step returns the work of a kernel.
func (m *meter) step(stm *ir.Stm) ir.Atom {
	p := ir.ParallelOf(stm.Exp)
	points := m.elements(stm, ir.Sizes(p.Space))
	if len(p.Targets) == 0 {
		m.makes(stm, stm.Results)
	}
	m.ofThread = variance.BoundIn(stm.Exp)
	m.origins.Add(stm.Exp)
	each := m.within(stm.Exp)
	for i := range stm.Results {
		if part := p.Component(i); part.Current == 0 { // or else it is written where it is
			each = m.add(each, m.elements(stm, m.b.TypeOf(part.Yields[len(part.Yields)-1]).Shape))
		}
	}
	m.ofThread = nil
	return m.spread(points, each)
}

// fold makes no guess, since a kernel of the host would share a long one between its threads.
func (m *meter) fold(stm *ir.Stm, e *ir.Fold) ir.Atom {
	length := m.Most(e.Axis.Size)
	if length == ranges.Unknown {
		m.refuse("nothing bounds the size of what it does at %v", stm.Pos)
		return ranges.Number(0)
	}
	return m.mul(length, m.within(e))
}

func (m *meter) call(stm *ir.Stm, e *ir.Call) ir.Atom {
	work := ranges.Number(m.callees[e.Fun].work)
	for _, i := range m.callees[e.Fun].sizes {
		if size := e.Args[i]; m.inside[size.Name] && !m.ofThread[size.Name] {
			m.refuse("the memory for the call at %v changes from step to step", stm.Pos)
		}
	}
	return work
}
