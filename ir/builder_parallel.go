package ir

import (
	"github.com/futhgo/futhgo/ir/prim"
)

// Operator makes an operator on tuples like its neutral element.
func (b *Builder) Operator(neutral []Atom, commutative bool, combine func(left, right []Atom) []Atom) *Operator {
	op := &Operator{Neutral: neutral, Commutative: commutative, Left: b.Like(neutral), Right: b.Like(neutral)}
	op.Body = b.Nested(func() []Atom { return combine(Atoms(op.Left), Atoms(op.Right)) })
	return op
}

// Primitive makes an Operator of a scalar operator that is associative and commutative.
func (b *Builder) Primitive(op prim.Op, neutral Atom) *Operator {
	return b.Operator([]Atom{neutral}, true, func(x, y []Atom) []Atom { return []Atom{b.Apply(op, x[0], y[0])} })
}

// Combine emits a copy of an operator's body, applied to these operands.
func (b *Builder) Combine(op *Operator, left, right []Atom) []Atom {
	operands := map[Name]Atom{}
	for i := range op.Left {
		operands[op.Left[i].Name], operands[op.Right[i].Name] = left[i], right[i]
	}
	return b.Inline(op.Body, operands)
}

// SweepResults declares a variable for each result of a sweep.
func (b *Builder) SweepResults(e *Sweep) []Param {
	scanned := OperandCount(e.Scans)
	results := make([]Param, len(e.Body.Results))
	for i, value := range e.Body.Results {
		t := b.TypeOf(value)
		if i < scanned || i >= e.Folded() {
			t = ArrayOf(t, e.Axis.Size)
		}
		results[i] = b.Param("", t)
	}
	return results
}

// Sweep emits a sweep, whose body yields what values returns for an index.
func (b *Builder) Sweep(size Atom, scans, reduces []*Operator, values func(i Atom) []Atom) []Atom {
	e := &Sweep{Scans: scans, Reduces: reduces, Axis: b.Axis(size)}
	e.Body = b.Nested(func() []Atom { return values(e.Axis.Index.Atom()) })
	return b.LetAll(b.SweepResults(e), e)
}

// Tabulate emits a map.
func (b *Builder) Tabulate(size Atom, values func(i Atom) []Atom) []Atom {
	return b.Sweep(size, nil, nil, values)
}

// Reduce emits a sweep with one reduction.
func (b *Builder) Reduce(size Atom, op *Operator, values func(i Atom) []Atom) []Atom {
	return b.Sweep(size, nil, []*Operator{op}, values)
}

// Scan emits a sweep with one scan.
func (b *Builder) Scan(size Atom, op *Operator, values func(i Atom) []Atom) []Atom {
	return b.Sweep(size, []*Operator{op}, nil, values)
}

// MapNest emits one map inside another for each size of a shape.
func (b *Builder) MapNest(shape []Atom, values func(indices []Atom) []Atom) []Atom {
	if len(shape) == 0 {
		return values(nil)
	}
	return b.Tabulate(shape[0], func(i Atom) []Atom {
		return b.MapNest(shape[1:], func(rest []Atom) []Atom { return values(append([]Atom{i}, rest...)) })
	})
}

// Scatter consumes the destinations, writes to them from each index below size, and
// returns them. A point yields rank indices and then a value for each destination.
// With an operator it is a histogram.
func (b *Builder) Scatter(dests []Atom, rank int, op *Operator, size Atom, point func(i Atom) []Atom) []Atom {
	e := &Scatter{Targets: []Target{{Dests: NamesOf(dests), Rank: rank, Combine: op}}, Axis: b.Axis(size)}
	e.Body = b.Nested(func() []Atom { return point(e.Axis.Index.Atom()) })
	return b.LetAll(b.Like(dests), e)
}

// ScatterOver is Scatter from each point of a shape.
func (b *Builder) ScatterOver(dests []Atom, rank int, op *Operator, shape []Atom, point func(indices []Atom) []Atom) []Atom {
	return b.Scatter(dests, rank, op, b.Poly(Product(shape...)), func(i Atom) []Atom { return point(b.Unravel(i, shape)) })
}
