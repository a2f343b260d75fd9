package flatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// The IR has no map with ragged results, so flatmap is a loop that writes one part
// after another, into room that an earlier map has measured:
//
//	end, out = for i < n, at = 0, out = room { part = f(i); at + length part, out with [at:] = part }
//	joined   = out[:end]
//
// No trip depends on another except for where it writes, so this is a map over i.
// Flattening it lays the parts end to end anyway, which leaves the room and its
// measuring dead. So f runs once, as a recursion through it needs.

func writesParts(stm *ir.Stm) bool {
	loop, ok := stm.Exp.(*ir.For)
	return ok && loop.WritesParts
}

// partsLoop is such a loop as a map.
type partsLoop struct {
	axis ir.Axis
	// body yields, for each state variable, a number to add, a row, or a part.
	body *ir.Body
	// counter is the state variable that says where a part goes, and isPart marks
	// those that parts go to. The other arrays get a row in each trip. Where the parts
	// are not used there are none, and the counter may be -1.
	counter int
	isPart  []bool
}

// asParts takes a loop apart, or returns nil if it is of another kind.
func asParts(stm *ir.Stm) *partsLoop {
	e, ok := stm.Exp.(*ir.For)
	if !ok || !e.Index.Type.Same(i64) || !ir.HasArray(e.State) {
		return nil
	}
	counter := slices.IndexFunc(e.State, func(p ir.Param) bool { return p.Type.Same(i64) })
	var at ir.Atom
	if counter >= 0 {
		if at = e.State[counter].Atom(); !e.Init[counter].Is(0) {
			return nil
		}
	}
	l := &partsLoop{axis: ir.Axis{Size: e.Trips, Index: e.Index}, body: &ir.Body{}, counter: counter, isPart: make([]bool, len(e.State))}
	var counts []ir.Atom
	values, guards := make([]ir.Atom, len(e.State)), make([]*ir.Stm, len(e.State))
	for _, s := range e.Body.Stms {
		i := slices.Index(e.Body.Results, s.Results[0].Atom())
		if i < 0 {
			l.body.Stms = append(l.body.Stms, s)
			continue
		}
		add, _ := s.Exp.(*ir.Apply)
		update, _ := s.Exp.(*ir.Update)
		switch guards[i] = s; {
		case i == counter && add != nil && add.Op == prim.Add && slices.Contains(add.Args, at):
			values[i] = add.Args[1-slices.Index(add.Args, at)]
		case update == nil || update.Array != e.State[i].Name || len(update.Slice) != 1:
			return nil
		case update.Slice[0] == ir.Span(at, update.Slice[0].Count, ir.Int(1)):
			values[i], l.isPart[i], counts = update.Value, true, append(counts, update.Slice[0].Count)
		case update.Slice[0] == ir.At(e.Index.Atom()) && e.State[i].Type.Shape[0] == e.Trips:
			values[i] = update.Value
		default:
			return nil
		}
	}
	if slices.Contains(guards, nil) || slices.ContainsFunc(counts, func(count ir.Atom) bool { return count != values[counter] }) {
		return nil
	}
	// No trip may look at its next state, whose names are about to stand for what it adds.
	reads := &ir.Body{Stms: l.body.Stms, Results: values}
	if slices.ContainsFunc(ir.Free(reads), func(name ir.Name) bool { return slices.Contains(e.Body.Results, ir.Var(name)) }) {
		return nil
	}
	// Each value keeps the certificates of its write, and that write's name.
	for i, s := range guards {
		result := s.Results[0]
		if result.Type.IsArray() {
			result.Type = ir.SliceType(result.Type, s.Exp.(*ir.Update).Slice)
		}
		l.body.Stms = append(l.body.Stms, &ir.Stm{Certs: s.Certs, Exp: &ir.Identity{Value: values[i]}, Results: []ir.Param{result}, Pos: s.Pos})
	}
	l.body.Results = e.Body.Results
	if slices.ContainsFunc(ir.Free(l.body), func(name ir.Name) bool { return slices.Contains(ir.Names(e.State), name) }) {
		return nil
	}
	return l
}

// markParts marks the loops that write parts, of which only what they wrote is used.
func (p *program) markParts(fun *ir.Fun) *ir.Fun {
	var f *flattener
	var m *ir.Mapper
	m = ir.BodyMapper(func(body *ir.Body) *ir.Body {
		body = m.InBody(body)
		for i, stm := range body.Stms {
			l, marked := asParts(stm), *stm
			switch {
			case l == nil:
				continue
			case slices.Contains(l.isPart, true) && l.isTrimmed(stm, &ir.Body{Stms: body.Stms[i+1:], Results: body.Results}):
				loop := *stm.Exp.(*ir.For)
				loop.WritesParts, marked.Exp = true, &loop
			case !slices.Contains(l.isPart, true) && startsFromScratch(stm, body.Stms[:i]):
				if f == nil {
					f = p.flattenerFor(fun)
				}
				marked.Exp, marked.Results = f.asSweep(stm, l)
			default:
				continue
			}
			body = &ir.Body{Stms: slices.Clone(body.Stms), Results: body.Results}
			body.Stms[i] = &marked
		}
		return body
	})
	if fun = m.Fun(fun); f != nil {
		fun.Names = f.b.Names()
	}
	return fun
}

// startsFromScratch reports whether nothing is written in a loop's arrays at first,
// which tells the loop of a flatmap from those that the source wants sequential.
func startsFromScratch(loop *ir.Stm, stms []*ir.Stm) bool {
	earlier := uses.Definitions{}
	earlier.Add(stms...)
	init, _, _ := ir.LoopOf(loop.Exp)
	return !slices.ContainsFunc(init, func(array ir.Atom) bool {
		_, unwritten := earlier.Exp(array.Name).(*ir.Scratch)
		return array.IsVar() && !unwritten
	})
}

// asSweep returns a loop without parts as a plain map, with its counter as a sum.
func (f *flattener) asSweep(stm *ir.Stm, l *partsLoop) (*ir.Sweep, []ir.Param) {
	e, results := &ir.Sweep{Axis: l.axis, Body: l.body}, slices.Clone(stm.Results)
	if l.counter >= 0 {
		e.Reduces, e.Body.Results = f.operator(prim.Add, ir.Int(0)), slices.Clone(l.body.Results)
		results[0], results[l.counter] = results[l.counter], results[0]
		e.Body.Results[0], e.Body.Results[l.counter] = e.Body.Results[l.counter], e.Body.Results[0]
	}
	return e, results
}

// isTrimmed reports whether later code sees only the written part of the room.
func (l *partsLoop) isTrimmed(stm *ir.Stm, later *ir.Body) bool {
	written := []ir.DimIndex{ir.Span(ir.Int(0), stm.Results[l.counter].Atom(), ir.Int(1))}
	used := ir.Free(ir.Without(later, func(s *ir.Stm) bool {
		read, ok := s.Exp.(*ir.Index)
		return ok && slices.Equal(read.Slice, written)
	}))
	for i, p := range stm.Results {
		if l.isPart[i] && slices.Contains(used, p.Name) {
			return false
		}
	}
	return true
}

// trimmed returns the results of the loop, with each room as large as what is written.
func (f *flattener) trimmed(stm *ir.Stm, l *partsLoop) []ir.Param {
	results := slices.Clone(stm.Results)
	for i, p := range results {
		if l.isPart[i] {
			results[i].Type = ir.ArrayOf(p.Type.Row(), results[l.counter].Atom())
		}
	}
	f.b.Declare(results...)
	f.b.DeclareAll(l.body)
	return results
}

// outermostParts flattens such a loop that is in no nest.
func (f *flattener) outermostParts(stm *ir.Stm) {
	b, l := f.b, asParts(stm)
	f.changed = true
	f.note(stm, flattened+": it joins arrays whose sizes may differ")
	results, s := f.trimmed(stm, l), f.spaceOf(l.axis)
	f.distribute(s, l.body)
	f.flush(s, l.body.Results)
	rows := f.layout(s, []ir.Atom{f.length(l.body.Results[slices.Index(l.isPart, true)])})
	b.Bind(results[l.counter:][:1], &ir.Identity{Value: rows.total})
	taken := map[ir.Atom]bool{}
	for i, value := range l.body.Results {
		if l.isPart[i] {
			b.Bind(results[i:i+1], &ir.Reshape{Array: f.together(s, value, taken).Name})
		} else if i != l.counter {
			b.Bind(results[i:i+1], &ir.Identity{Value: f.column(s, func() ir.Atom { return value })})
		}
	}
}

// parts flattens such a loop in a nest.
func (f *flattener) parts(s *space, stm *ir.Stm) {
	l := asParts(stm)
	results := f.trimmed(stm, l)
	inner, g := f.along(s, l.axis)
	f.distribute(inner, l.body)
	f.flush(inner, l.body.Results)
	rows, i := f.layout(inner, []ir.Atom{f.length(l.body.Results[slices.Index(l.isPart, true)])}), ir.Var(s.index)
	f.define(results[l.counter], func() ir.Atom {
		return f.b.Apply(prim.Sub, f.start(rows, f.start(g, f.b.Apply(prim.Add, i, ir.Int(1)))), f.start(rows, f.start(g, i)))
	})
	taken := map[ir.Atom]bool{}
	for k, value := range l.body.Results {
		if f.b.TypeOf(value).IsArray() {
			f.view(results[k], f.joined(inner, g, value, taken))
		} else if k != l.counter {
			f.view(results[k], f.laidOut(g, f.column(inner, func() ir.Atom { return value })))
		}
	}
}
