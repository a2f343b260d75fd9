package tiling

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Variance is the set of a tile's directions along which a value may change.
type Variance uint8

// The directions. No value varies less than one that it is computed from, so
// statements may be sorted by their variance.
const (
	ByColumn Variance = 1 << iota
	ByRow
)

// NoRows stands for the axis of the rows where a tile has only one.
const NoRows = -1

// leastTrips is the fewest iterations for which running in step pays.
const leastTrips = 16

// Plan describes a kernel's body for tiles of one orientation.
type Plan struct {
	// ByPoint is the variance of a value that each point has for itself.
	ByPoint Variance
	// Loops are those that run in step, inner ones first.
	Loops []*Loop
	// MakesArrays is set if a point has memory of its own. Its statements must then
	// keep their order, and a thread can have only one point.
	MakesArrays bool

	column ir.Name
	inside variance.Inside
	// derived has the statements so far, other than loops that may run in step. Values follows them.
	derived ir.Body
	defs    uses.Definitions
	values  *variance.Table
	facts   map[ir.Name]fact
	loops   map[*ir.Stm]*Loop
}

// fact is what is known of a name that the kernel binds.
type fact struct {
	by Variance
	// opaque is set unless any thread can compute the value cheaply from the indices.
	opaque bool
	// loadedIn is the loop in whose own body the value's computation reads memory, or calls
	// an elementary function, which is as well worth sharing.
	loadedIn *ir.For
}

// Loop is a loop whose trips are the same for all points of a tile, outside any branch or other kind of loop.
type Loop struct {
	Stm *ir.Stm
	// DiffersByTile is set if the host does not know its trips. It then has no stages, and is only there
	// for the loops inside it, whose nests begin anew in each of its trips.
	DiffersByTile bool
	// Nest lists the loops around it, from the outermost, and last itself.
	Nest   []*ir.For
	Stages []Stage
	// Rest is what remains of the body once the stages have been computed.
	Rest *ir.Body
}

// For returns the loop itself.
func (l *Loop) For() *ir.For { return l.Nest[len(l.Nest)-1] }

// Stage is the part of a loop's body with one variance that can be computed ahead.
type Stage struct {
	By Variance
	// Stms need only the indices of the kernel and of the loop's nest.
	Stms []*ir.Stm
	// Values are the scalars that the rest of the body uses.
	Values []*ir.Param
}

// Of plans tiles whose rows lie along the given axis, at the gpu or the mem stage.
func Of(kernel *ir.SegMap, rows int) *Plan {
	p := &Plan{
		ByPoint: ByColumn, column: kernel.Space[len(kernel.Space)-1].Index.Name,
		inside: variance.BoundIn(kernel), defs: uses.Definitions{}, facts: map[ir.Name]fact{}, loops: map[*ir.Stm]*Loop{},
	}
	p.values = variance.New(p.inside.Has, p.defs)
	p.values.FollowsChecks = true
	p.facts[p.column] = fact{by: ByColumn}
	if rows != NoRows {
		p.ByPoint |= ByRow
		p.facts[kernel.Space[rows].Index.Name] = fact{by: ByRow}
	}
	p.MakesArrays = ir.Any(kernel.Body, makesArray)
	p.body(kernel.Body, nil)
	return p
}

// LoopAt returns the loop that a statement is, if it runs in step.
func (p *Plan) LoopAt(stm *ir.Stm) *Loop { return p.loops[stm] }

// Variance returns that of a name. What the kernel does not bind has none.
func (p *Plan) Variance(name ir.Name) Variance { return p.facts[name].by }

// Staged reports whether any loop has a stage of this variance.
func (p *Plan) Staged(by Variance) bool {
	return slices.ContainsFunc(p.Loops, func(l *Loop) bool { return l.stages(by) })
}

// IsProduct reports whether one loop has both an operand for each row and one for each column.
func (p *Plan) IsProduct() bool {
	return !p.MakesArrays && slices.ContainsFunc(p.Loops, func(l *Loop) bool { return l.stages(ByRow) && l.stages(ByColumn) })
}

func (l *Loop) stages(by Variance) bool {
	return slices.ContainsFunc(l.Stages, func(s Stage) bool { return s.By == by })
}

// Needs returns the names from outside a body that lowering it looks up: those that
// it uses, and those in the places of the views among them.
func (p *Plan) Needs(body *ir.Body) []ir.Name {
	needs := ir.Free(body)
	seen := list.Set(needs)
	for i := 0; i < len(needs); i++ {
		if stm := p.defs[needs[i]]; stm != nil && isView(stm) {
			for _, name := range ir.Free(stm.Results[0]) {
				if !seen[name] {
					seen[name], needs = true, append(needs, name)
				}
			}
		}
	}
	return needs
}

func (p *Plan) body(body *ir.Body, nest []*ir.For) {
	for _, stm := range body.Stms {
		f := fact{by: p.ByPoint, opaque: true}
		if e, ok := stm.Exp.(*ir.For); ok && !p.inside[e.Trips.Name] {
			p.loop(stm, append(slices.Clip(nest), e))
		} else if ok && len(nest) == 0 && p.facts[e.Trips.Name] == (fact{}) && slices.ContainsFunc(e.Body.Stms, ir.Is[*ir.For]) {
			p.loopOfTile(stm, e)
		} else {
			f = p.derive(stm, nest)
		}
		ir.Record(p.facts, stm.Results, f)
	}
}

func (p *Plan) derive(stm *ir.Stm, nest []*ir.For) fact {
	p.derived.Stms = append(p.derived.Stms, stm)
	p.defs.Add(stm)
	f := fact{opaque: ir.Any(stm, isCostly)}
	for _, source := range p.values.Sources(ir.Atoms(stm.Results)...) {
		f.by |= p.facts[source].by
	}
	apply, _ := stm.Exp.(*ir.Apply)
	loaded := effects.Any(stm, effects.Reads) || apply != nil && apply.Op.Cost() == prim.Library
	for _, name := range ir.Free(stm) {
		f.opaque = f.opaque || p.facts[name].opaque
		loaded = loaded || len(nest) > 0 && p.facts[name].loadedIn == nest[len(nest)-1]
	}
	if loaded && len(nest) > 0 {
		f.loadedIn = nest[len(nest)-1]
	}
	return f
}

func (p *Plan) loop(stm *ir.Stm, nest []*ir.For) {
	l := &Loop{Stm: stm, Nest: nest}
	e, inner := l.For(), len(p.loops)
	ir.Record(p.facts, e.State, fact{by: p.ByPoint, opaque: true})
	p.body(e.Body, nest)
	if l.Rest = e.Body; !isShort(nest) {
		p.stage(l)
	}
	if len(l.Stages) > 0 || len(p.loops) > inner || !isShort(nest) && slices.ContainsFunc(e.Body.Stms, p.loadsAcross) {
		p.loops[stm], p.Loops = l, append(p.Loops, l)
	}
}

func (p *Plan) loopOfTile(stm *ir.Stm, e *ir.For) {
	inner := len(p.loops)
	ir.Record(p.facts, e.State, fact{by: p.ByPoint, opaque: true})
	if p.body(e.Body, nil); len(p.loops) > inner {
		l := &Loop{Stm: stm, DiffersByTile: true, Nest: []*ir.For{e}, Rest: e.Body}
		p.loops[stm], p.Loops = l, append(p.Loops, l)
	}
}

func isShort(nest []*ir.For) bool {
	trips := list.Map(nest, func(e *ir.For) ir.Atom { return e.Trips })
	n, constant := cost.Elements(trips)
	return constant && n < leastTrips
}

// stage splits the body of a loop. What is staged leaves it, with the bounds checks
// and index arithmetic that nothing else needs.
func (p *Plan) stage(l *Loop) {
	e := l.For()
	needed, rest := map[ir.Name]bool{}, []*ir.Stm(nil)
	need := func(body *ir.Body) { list.Assign(needed, p.Needs(body), true) }
	need(&ir.Body{Results: e.Body.Results})
	var staged [ByRow + 1][]*ir.Stm
	for _, stm := range slices.Backward(e.Body.Stms) {
		f := fact{opaque: true}
		if len(stm.Results) > 0 {
			f = p.facts[stm.Results[0].Name]
		}
		switch {
		case !f.opaque && !slices.ContainsFunc(stm.Results, func(r ir.Param) bool { return needed[r.Name] }):
		case !f.opaque && f.by != p.ByPoint && f.loadedIn == e && !isView(stm):
			staged[f.by] = append(staged[f.by], stm)
		default:
			rest = append(rest, stm)
			need(&ir.Body{Stms: []*ir.Stm{stm}})
		}
	}
	for by, stms := range staged {
		if len(stms) == 0 {
			continue
		}
		s := Stage{By: Variance(by)}
		var results []ir.Atom
		for _, stm := range slices.Backward(stms) {
			results = append(results, ir.Atoms(stm.Results)...)
			for i, r := range stm.Results {
				if needed[r.Name] && r.Type.Elem != prim.Unit {
					s.Values = append(s.Values, &stm.Results[i])
				}
			}
		}
		s.Stms = uses.NeededFor(&p.derived, results...)
		l.Stages = append(l.Stages, s)
	}
	slices.Reverse(rest)
	l.Rest = &ir.Body{Stms: rest, Results: e.Body.Results}
}
