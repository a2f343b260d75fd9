package resident

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/distribute"
)

// recipe is a statement that the host leaves to those who use its results.
type recipe struct {
	stm    *ir.Stm
	inputs []ir.Name
	// These three take in the recipes of its inputs. The step at expires overwrites
	// an array that it reads. From the kernel at lingers on, a large array would
	// be alive for the recipe's sake alone.
	cost, expires, lingers int
}

// rewriter carries out a plan.
type rewriter struct {
	*plan
	recipes map[ir.Name]*recipe
	// pending is the block that is being filled, if any.
	pending *block
	// now is the first step that has not been dealt with.
	now int
	// movedCheck is set once a block has taken a check on the host's values, which the host then cannot rely on.
	movedCheck bool
}

// body rewrites a body, which yields a cell for each of receivers that is resident.
func (r *rewriter) body(body *ir.Body, receivers []ir.Param) *ir.Body {
	return r.b.Body(func() []ir.Atom {
		for _, stm := range body.Stms {
			s := r.steps[stm]
			r.now, r.b.Pos = s.start, stm.Pos
			r.step(s)
			r.now = s.end + 1
		}
		return r.cellsFor(body.Results, receivers)
	})
}

func (r *rewriter) step(s *step) {
	switch {
	case s.kind == control:
		r.control(s.stm)
	case s.kind == kernel:
		r.flush()
		r.b.Emit(r.selfSufficient(s.stm, s.inputs))
	case s.kind == filler && r.moves(s):
		r.fill(s)
	case s.kind == movable && r.moves(s):
		r.move(s)
	case s.kind == movable && r.pending != nil && !s.held && s.traits.writes && len(s.stm.Results) == 1 && ir.HasArray(s.stm.Results):
		r.addToBlock(s.stm, s.inputs, s.traits)
	case r.pending != nil && r.pending.fails && r.guardsOnlyDevice(s):
		// On the host it would end the block, since it must follow the checks in there.
		r.movedCheck = true
		r.addToBlock(s.stm, s.inputs, s.traits)
	default:
		if r.pending != nil && !r.pending.canBeOvertakenBy(s) {
			r.flush()
		}
		r.b.Emit(s.stm)
	}
}

// move makes a recipe of element code, or else puts it in the block.
func (r *rewriter) move(s *step) {
	t, results := s.traits, s.stm.Results
	joins := r.pending != nil && slices.ContainsFunc(s.inputs, r.pending.binds)
	certifies := slices.ContainsFunc(results, func(p ir.Param) bool { return p.Type.Elem == prim.Unit })
	if ir.Is[*ir.Identity](s.stm) && certifies && !joins {
		r.b.Emit(s.stm)
		return
	}
	if !joins && !certifies && !t.writes && !t.loops && !t.fails {
		if made := r.recipeOf(s); !slices.ContainsFunc(results, func(p ir.Param) bool { return r.outlasts(p.Name, made) }) {
			ir.Record(r.recipes, results, made)
			return
		}
	}
	r.addToBlock(s.stm, s.inputs, t)
	if slices.ContainsFunc(results, func(p ir.Param) bool { return !p.IsArray() && !r.isResident(p.Name) }) {
		r.now = s.end + 1
		r.flush()
	}
}

func (r *rewriter) recipeOf(s *step) *recipe {
	made := &recipe{stm: s.stm, inputs: s.inputs, cost: s.traits.cost, expires: math.MaxInt, lingers: math.MaxInt}
	for _, input := range s.inputs {
		if from := r.recipes[input]; from != nil {
			made.cost += from.cost
			made.expires, made.lingers = min(made.expires, from.expires), min(made.lingers, from.lingers)
		} else if t := r.b.Lookup(input).Type; t.IsArray() {
			made.expires = min(made.expires, r.overwrites.FirstAfter(s.start, input))
			if _, constant := cost.Elements(t.Shape); !constant && r.at(input).known {
				made.lingers = min(made.lingers, r.kernels.FirstAfter(r.at(input).lastUse.end))
			}
		}
	}
	return made
}

// outlasts reports whether a recipe will not do for all the uses of a scalar.
func (r *rewriter) outlasts(name ir.Name, made *recipe) bool {
	last := r.at(name).lastUse
	if last == nil {
		return false
	}
	reached := last.start
	if last.stm != nil {
		if _, _, loop := ir.LoopOf(last.stm.Exp); loop != nil {
			reached = last.end
		}
	}
	return made.cost > maxRepeated || last.end >= made.expires || reached > made.lingers
}

// replay appends the recipes of some names that are not done yet, inputs first.
func (r *rewriter) replay(stms []*ir.Stm, names []ir.Name, done map[*recipe]bool) []*ir.Stm {
	for _, name := range names {
		if made := r.recipes[name]; made != nil && !done[made] {
			done[made] = true
			stms = append(r.replay(stms, made.inputs, done), made.stm)
		}
	}
	return stms
}

// selfSufficient returns a kernel that starts with the recipes of its inputs.
func (r *rewriter) selfSufficient(stm *ir.Stm, inputs []ir.Name) *ir.Stm {
	if !slices.ContainsFunc(inputs, func(name ir.Name) bool { return r.recipes[name] != nil }) {
		return stm
	}
	m := ir.Mapper{OnOperator: func(op *ir.Operator) *ir.Operator { return op }}
	m.OnBody = func(body *ir.Body) *ir.Body {
		names := map[ir.Name]ir.Atom{}
		head := ir.Rename(&ir.Body{Stms: r.replay(nil, ir.Free(body), map[*recipe]bool{})}, r.b.Fresh, names)
		body = ir.Substitute(body, names)
		return &ir.Body{Stms: slices.Concat(head.Stms, body.Stms), Results: body.Results}
	}
	return m.Stm(stm)
}

// fill turns a replicate or iota into a kernel, and a literal into writes of the block.
func (r *rewriter) fill(s *step) {
	stm, t := s.stm, s.stm.Results[0].Type
	if !ir.Is[*ir.ArrayLit](stm) {
		fill := &ir.SegMap{Space: list.Map(t.Shape, r.b.Axis)}
		fill.Body = r.b.Body(func() []ir.Atom { return []ir.Atom{distribute.ElementOf(r.b, stm)(ir.Indices(fill.Space))} })
		r.flush()
		r.b.Emit(r.selfSufficient(stm.With(fill), s.inputs))
		return
	}
	rows := stm.Exp.(*ir.ArrayLit).Rows
	array := r.b.Let(stm.Results[0].Hint, t, &ir.Scratch{}).Name
	for i, row := range rows {
		next := stm.Results[0]
		if i < len(rows)-1 {
			next = r.b.Param(next.Hint, t)
		}
		write := &ir.Update{Array: array, Slice: []ir.DimIndex{ir.At(ir.Int(int64(i)))}, Value: row}
		array = next.Name
		r.addToBlock(stm.Binding([]ir.Param{next}, write), []ir.Name{row.Name}, traits{writes: true})
	}
}

// control lets a branch or a loop of the host pass cells for its resident scalars.
func (r *rewriter) control(stm *ir.Stm) {
	var exp ir.Exp
	passed := stm.Results
	if e, ok := stm.Exp.(*ir.If); ok {
		r.flush()
		exp = &ir.If{Cond: e.Cond, Then: r.body(e.Then, passed), Else: r.body(e.Else, passed)}
	} else {
		init, state, body := ir.LoopOf(stm.Exp)
		init, passed, state = r.cellsFor(init, state), state, slices.Clone(state)
		for i, p := range passed {
			if r.isResident(p.Name) {
				state[i] = r.newCell(p)
				r.keptIn(state[i].Name, p)
			}
		}
		exp = ir.WithState(stm.Exp, init, state, r.body(body, passed), nil)
	}
	results := slices.Clone(stm.Results)
	for i, p := range passed {
		if r.isResident(p.Name) {
			results[i] = r.newCell(p)
		}
	}
	r.b.Emit(stm.Binding(results, exp))
	for i, p := range stm.Results {
		if results[i].Name != p.Name {
			r.keptIn(results[i].Name, p)
		}
	}
}

func cellType(t ir.Type) ir.Type { return ir.ArrayOf(t, ir.Int(1)) }

func (r *rewriter) newCell(scalar ir.Param) ir.Param {
	return r.b.Param(scalar.Hint, cellType(scalar.Type))
}

func onlyElement() []ir.DimIndex { return []ir.DimIndex{ir.At(ir.Int(0))} }

// keptIn notes that a scalar is now in a cell, and reads it if the host needs it.
func (r *rewriter) keptIn(cell ir.Name, scalar ir.Param) {
	read := &ir.Stm{Exp: &ir.Index{Array: cell, Slice: onlyElement()}, Results: []ir.Param{scalar}, Pos: r.b.Pos}
	if r.at(scalar.Name).needed {
		r.b.Emit(read)
	} else {
		r.recipes[scalar.Name] = &recipe{stm: read, cost: 2, expires: math.MaxInt, lingers: math.MaxInt}
	}
}

// cellOf returns the array that a scalar is the only element of, if nothing
// overwrites it, or else zero.
func (r *rewriter) cellOf(name ir.Name) ir.Name {
	made := r.recipes[name]
	if made == nil || len(made.stm.Certs) > 0 {
		return 0
	}
	read, ok := made.stm.Exp.(*ir.Index)
	if !ok || !slices.Equal(read.Slice, onlyElement()) || !r.b.Lookup(read.Array).Type.Shape[0].Is(1) ||
		r.at(read.Array).known && r.classes.Exclusive(read.Array) || !r.at(read.Array).known && len(made.inputs) > 0 {
		return 0
	}
	return read.Array
}

// cellsFor ends the block, and returns values with a cell in place of each one whose
// receiver is resident.
func (r *rewriter) cellsFor(values []ir.Atom, receivers []ir.Param) []ir.Atom {
	values = slices.Clone(values)
	for i, receiver := range receivers {
		if made := r.recipes[values[i].Name]; made != nil && r.cellOf(values[i].Name) == 0 {
			own := r.b.Param(receiver.Hint, receiver.Type)
			stm, inputs := &ir.Stm{Exp: &ir.Identity{Value: values[i]}, Results: []ir.Param{own}, Pos: r.b.Pos}, []ir.Name{values[i].Name}
			if ir.Is[*ir.Index](made.stm) && r.pending == nil {
				stm, inputs = made.stm.Binding(stm.Results, made.stm.Exp), made.inputs
			}
			r.addToBlock(stm, inputs, traits{})
			values[i] = own.Atom()
		}
	}
	r.flush()
	for i, receiver := range receivers {
		if !r.isResident(receiver.Name) {
			continue
		}
		if cell := r.cellOf(values[i].Name); cell != 0 {
			values[i] = ir.Var(cell)
		} else {
			values[i] = r.b.Let(receiver.Hint, cellType(receiver.Type), &ir.ArrayLit{Rows: []ir.Atom{values[i]}})
		}
	}
	return values
}
