package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// The adjoint of an array that every point of a sweep reads is a sum of arrays:
//
//	w = sweep i < n reducing (map2 (+)) { c = costly(i); sweep j < m { c * x[i, j] } }
//
// Moving the sum inwards leaves the nest that a matrix product is written as:
//
//	cs = sweep i < n { costly(i) }
//	w  = sweep j < m { sweep i < n reducing (+) { cs[i] * x[i, j] } }

const (
	// maxUnrolled is the longest vector that is summed as so many scalars instead.
	maxUnrolled = 8
	// maxRepeated bounds the float operations that are repeated for each column.
	maxRepeated = 8
)

func (p *program) interchangeSums(fun *ir.Fun) *ir.Fun {
	b := emitter{ir.BuilderFor(fun, p.globals)}
	var m ir.Mapper
	m.OnOperator = func(op *ir.Operator) *ir.Operator { return op }
	m.OnBody = func(body *ir.Body) *ir.Body {
		return b.Body(func() []ir.Atom {
			for _, stm := range body.Stms {
				b.interchange(m.Stm(stm))
			}
			return body.Results
		})
	}
	out := *fun
	out.Body = m.Body(fun.Body)
	out.Names = b.Names()
	return &out
}

// arraySum is a result of a sweep that sums arrays.
type arraySum struct {
	result         ir.Param
	value, neutral ir.Atom
	// perm, if set, leads from the sum of value to the result.
	perm []int
}

// splitter takes apart one sweep. The head is what stays of it.
type splitter struct {
	emitter
	stm     *ir.Stm
	sweep   *ir.Sweep
	defs    map[ir.Name]*ir.Stm
	saved   map[ir.Name]ir.Param
	head    []headResult
	reduces []*ir.Operator
}

type headResult struct {
	param ir.Param
	value ir.Atom
}

// interchange emits a statement without sums of arrays.
func (b emitter) interchange(stm *ir.Stm) {
	isArraySum := func(op *ir.Operator) bool { return len(op.Left) == 1 && isArray(op.Left[0]) && b.isSum(op) }
	e, ok := stm.Exp.(*ir.Sweep)
	if !ok || !slices.ContainsFunc(e.Reduces, isArraySum) {
		b.Emit(stm)
		return
	}
	defer b.under(stm.Pos, stm.Certs)()
	s := &splitter{emitter: b, stm: stm, sweep: e, defs: map[ir.Name]*ir.Stm{}, saved: map[ir.Name]ir.Param{}}
	for _, inner := range e.Body.Stms {
		for _, p := range inner.Results {
			s.defs[p.Name] = inner
		}
	}
	next := 0
	keep := func(n int) {
		for ; n > 0; n, next = n-1, next+1 {
			s.head = append(s.head, headResult{stm.Results[next], e.Body.Results[next]})
		}
	}
	keep(ir.OperandCount(e.Scans))
	var producers []*ir.Stm
	groups := map[*ir.Stm][]arraySum{}
	stms := slices.Clip(e.Body.Stms)
	var after []*ir.Stm
	for _, op := range e.Reduces {
		if !isArraySum(op) {
			s.reduces = append(s.reduces, op)
			keep(len(op.Left))
			continue
		}
		sum := arraySum{result: stm.Results[next], value: e.Body.Results[next], neutral: op.Neutral[0]}
		next++
		if width, known := sum.result.Type.Shape[0].Int(); known && 0 < width && width <= maxUnrolled && sum.result.Type.Rank() == 1 {
			reads, literal := s.unroll(sum, width)
			stms, after = append(stms, reads...), append(after, literal...)
			continue
		}
		producer := s.producerOf(&sum)
		if groups[producer] == nil {
			producers = append(producers, producer)
		}
		groups[producer] = append(groups[producer], sum)
	}
	keep(len(stm.Results) - next)
	for _, producer := range producers {
		after = append(after, b.Collect(func() { s.columns(producer, groups[producer]) })...)
	}
	values := mapped(s.head, func(h headResult) ir.Atom { return h.value })
	head := &ir.Sweep{Scans: e.Scans, Reduces: s.reduces, Axis: e.Axis, Body: pruned(&ir.Body{Stms: stms}, values)}
	b.Emit(withExp(stm, mapped(s.head, func(h headResult) ir.Param { return h.param }), head))
	b.emitAll(after)
}

// unroll adds a reduction for each element to the head.
func (s *splitter) unroll(sum arraySum, width int64) (reads, literal []*ir.Stm) {
	var totals []ir.Atom
	for j := range width {
		op, total := s.sum(sum.result.Type.Row()), s.Param("", sum.result.Type.Row())
		op.Neutral[0] = s.at(sum.neutral, ir.Int(j))
		reads = append(reads, s.Collect(func() { s.head = append(s.head, headResult{total, s.at(sum.value, ir.Int(j))}) })...)
		s.reduces, totals = append(s.reduces, op), append(totals, total.Atom())
	}
	return reads, s.Collect(func() { s.Bind([]ir.Param{sum.result}, &ir.ArrayLit{Rows: totals}) })
}

// producerOf returns the inner map that makes the value of a sum, looking through a
// transposition. Failing that it makes a map that only reads the value.
func (s *splitter) producerOf(sum *arraySum) *ir.Stm {
	def := s.defs[sum.value.Name]
	if def != nil && len(def.Certs) == 0 {
		if e, ok := def.Exp.(*ir.Rearrange); ok {
			sum.value, sum.perm, def = ir.Var(e.Array), e.Perm, s.defs[e.Array]
			sum.neutral = s.Rearrange(sum.neutral, inverse(e.Perm))
		}
	}
	if def != nil {
		if e, ok := def.Exp.(*ir.Sweep); ok && slices.Index(ir.Atoms(def.Results), sum.value) >= ir.OperandCount(e.Scans)+ir.OperandCount(e.Reduces) {
			if _, _, ok := s.inputs(def, false); ok {
				return def
			}
		}
	}
	return s.Collect(func() {
		sum.value = s.tabulate(s.TypeOf(sum.value).Shape[0], s.rowsOf([]ir.Atom{sum.value}))[0]
	})[0]
}

// inputs divides what a statement needs from the body into statements to repeat and
// values to save. It fails if one of those has a size that varies.
func (s *splitter) inputs(user *ir.Stm, repeatFloats bool) (repeated []*ir.Stm, saved []ir.Name, ok bool) {
	seen, floats := map[ir.Name]bool{}, 0
	ok = true
	var need func(stm *ir.Stm)
	need = func(stm *ir.Stm) {
		for _, name := range ir.Free(stm) {
			def := s.defs[name]
			if def == nil || seen[name] {
				continue
			}
			seen[name] = true
			if cheap, float := isCheap(def); cheap && (repeatFloats || !float) {
				if need(def); float {
					floats++
				}
				repeated = append(repeated, def)
				continue
			}
			saved = append(saved, name)
			ok = ok && !slices.ContainsFunc(s.Lookup(name).Type.Shape, func(size ir.Atom) bool {
				return s.defs[size.Name] != nil || size == s.sweep.Axis.Index.Atom()
			})
		}
	}
	if need(user); repeatFloats && (floats > maxRepeated || !ok) {
		return s.inputs(user, false)
	}
	return repeated, saved, ok
}

// isCheap reports whether a statement is about as cheap to repeat as its value is to load,
// and whether it is arithmetic on floats.
func isCheap(stm *ir.Stm) (cheap, float bool) {
	switch e := stm.Exp.(type) {
	case *ir.Apply:
		simple := []prim.Op{prim.Add, prim.Sub, prim.Mul, prim.Neg, prim.Abs, prim.Min, prim.Max, prim.Select, prim.Eq, prim.Ne, prim.Lt, prim.Le}
		return !e.Type.IsFloat() || slices.Contains(simple, e.Op), e.Type.IsFloat()
	case *ir.Identity, *ir.Convert, *ir.Assert, *ir.Index, *ir.FlatIndex, *ir.Rearrange, *ir.Reshape, *ir.Replicate, *ir.Iota:
		return true, false
	default:
		return false, false
	}
}

// columns emits the sums of some results of a producer, with the producer's axis outermost.
func (s *splitter) columns(producer *ir.Stm, sums []arraySum) {
	positions := mapped(sums, func(sum arraySum) int { return slices.Index(ir.Atoms(producer.Results), sum.value) })
	inner := producer.Exp.(*ir.Sweep)
	column := &ir.Sweep{Axis: inner.Axis, Body: pruned(inner.Body, picked(inner.Body.Results, positions))}
	repeated, saved, _ := s.inputs(withExp(producer, nil, column), true)
	outer := s.sweep.Axis
	totals := s.tabulate(column.Axis.Size, func(j ir.Atom) []ir.Atom {
		e := &ir.Sweep{Axis: s.Axis(outer.Size)}
		for _, sum := range sums {
			op := s.sum(s.TypeOf(sum.value).Row())
			op.Neutral[0] = s.at(sum.neutral, j)
			e.Reduces = append(e.Reduces, op)
		}
		e.Body = s.body(func() []ir.Atom {
			values := map[ir.Name]ir.Atom{outer.Index.Name: e.Axis.Index.Atom(), column.Axis.Index.Name: j}
			for _, name := range saved {
				values[name] = s.at(s.save(name), e.Axis.Index.Atom())
			}
			stms := slices.Clone(repeated)
			for _, stm := range column.Body.Stms {
				certified := *stm
				certified.Certs = slices.Concat(producer.Certs, stm.Certs)
				stms = append(stms, &certified)
			}
			return sequential.Splice(s.Builder, renamed(s.emitter, &ir.Body{Stms: stms, Results: column.Body.Results}, values))
		})
		results := s.resultsOf(e)
		s.interchange(&ir.Stm{Exp: e, Results: results, Pos: s.stm.Pos})
		return ir.Atoms(results)
	})
	for i, sum := range sums {
		s.define([]ir.Param{sum.result}, []ir.Atom{s.Rearrange(totals[i], sum.perm)})
	}
}

// save makes the head yield an array of a value.
func (s *splitter) save(name ir.Name) ir.Atom {
	if _, done := s.saved[name]; !done {
		p := s.Lookup(name)
		s.saved[name] = s.Param(p.Hint, ir.ArrayOf(p.Type, s.sweep.Axis.Size))
		s.head = append(s.head, headResult{s.saved[name], p.Atom()})
	}
	return s.saved[name].Atom()
}

func inverse(perm []int) []int {
	out := make([]int, len(perm))
	for i, d := range perm {
		out[d] = i
	}
	return out
}
