package differentiate

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// emitter adds to a builder the shapes of code that derivatives are made of.
type emitter struct{ *ir.Builder }

// none stands for a derivative that is known to be zero.
var none ir.Atom

func present(a ir.Atom) bool { return a != none }

func number(t prim.Type, x float64) ir.Atom {
	return ir.Const(prim.Convert(t, prim.FloatValue(prim.F64, x)))
}

// under gives the statements that follow a position and certificates, until the
// function that it returns is called.
func (b emitter) under(pos source.Pos, certs []ir.Name) (restore func()) {
	oldPos, oldCerts := b.Pos, b.Certs
	b.Pos, b.Certs = pos, certs
	return func() { b.Pos, b.Certs = oldPos, oldCerts }
}

// body is Body for a statement that has the certificates itself.
func (b emitter) body(build func() []ir.Atom) *ir.Body {
	defer b.under(b.Pos, nil)()
	return b.Body(build)
}

func (b emitter) emitAll(stms []*ir.Stm) {
	for _, stm := range stms {
		b.Emit(stm)
	}
}

// renamed copies a node with new binders, and these values for some of its free names.
func renamed[T ir.Node](b emitter, node T, subst map[ir.Name]ir.Atom) T {
	node = ir.Rename(node, b.Fresh, subst)
	b.DeclareAll(node)
	return node
}

// inlined emits such a copy of a body, and returns its results.
func (b emitter) inlined(body *ir.Body, subst map[ir.Name]ir.Atom) []ir.Atom {
	return b.Builder.Splice(renamed(b, body, subst))
}

func (b emitter) like(atoms []ir.Atom) []ir.Param { return b.Builder.Like(atoms) }

func (b emitter) bind(results []ir.Param, e ir.Exp) []ir.Atom {
	b.Bind(results, e)
	return ir.Atoms(results)
}

// alias gives a value another name, which is not active and has the current certificates.
func (b emitter) alias(a ir.Atom) ir.Atom { return b.Let("", b.TypeOf(a), &ir.Identity{Value: a}) }

func (b emitter) define(results []ir.Param, values []ir.Atom) {
	for i, a := range values {
		b.Bind(results[i:i+1:i+1], &ir.Identity{Value: a})
	}
}

func (b emitter) filled(t ir.Type, value ir.Atom) ir.Atom {
	if !t.IsArray() {
		return value
	}
	return b.Let("", t, &ir.Replicate{Value: value})
}

func (b emitter) zeros(t ir.Type) ir.Atom { return b.filled(t, ir.Const(prim.Value{Type: t.Elem})) }

func (b emitter) orZeros(a ir.Atom, t ir.Type) ir.Atom {
	if present(a) {
		return a
	}
	return b.zeros(t)
}

func (b emitter) at(array ir.Atom, indices ...ir.Atom) ir.Atom {
	return b.Index(array, ir.Points(indices)...)
}

// rows indexes each of the arrays.
func (b emitter) rows(arrays []ir.Atom, indices ...ir.Atom) []ir.Atom {
	return mapped(arrays, func(array ir.Atom) ir.Atom {
		if !present(array) {
			return none
		}
		return b.at(array, indices...)
	})
}

func (b emitter) update(array ir.Atom, slice []ir.DimIndex, value ir.Atom) ir.Atom {
	return b.Builder.Update(array, slice, value)
}

func (b emitter) plus(i ir.Atom, n int64) ir.Atom { return b.Apply(prim.Add, i, ir.Int(n)) }

// mirrored is the index that is as far from the end of n as i is from the start.
func (b emitter) mirrored(i, n ir.Atom) ir.Atom { return b.Apply(prim.Sub, b.plus(n, -1), i) }

func (b emitter) reversed(array ir.Atom) ir.Atom {
	n := b.TypeOf(array).Shape[0]
	return b.Index(array, ir.Span(b.plus(n, -1), n, ir.Int(-1)))
}

// swapped exchanges the two outer dimensions.
func (b emitter) swapped(array ir.Atom) ir.Atom {
	perm := ir.InOrder(b.TypeOf(array).Rank())
	perm[0], perm[1] = 1, 0
	return b.Rearrange(array, perm)
}

// inside computes whether the indices are within the leading sizes.
func (b emitter) inside(indices, sizes []ir.Atom) ir.Atom {
	return b.Builder.InBounds(indices, sizes)
}

// choose emits a branch whose arms yield the same types.
func (b emitter) choose(cond ir.Atom, then, otherwise func() []ir.Atom) []ir.Atom {
	e := &ir.If{Cond: cond, Then: b.body(then), Else: b.body(otherwise)}
	return b.bind(b.like(e.Then.Results), e)
}

func just(values ...ir.Atom) func() []ir.Atom { return func() []ir.Atom { return values } }

func (b emitter) justZeros(t ir.Type) func() []ir.Atom {
	return func() []ir.Atom { return []ir.Atom{b.zeros(t)} }
}

// readOrZeros reads an element or row that may be out of range.
func (b emitter) readOrZeros(array ir.Atom, indices []ir.Atom) ir.Atom {
	t := b.TypeOf(array)
	read := func() []ir.Atom { return []ir.Atom{b.at(array, indices...)} }
	return b.choose(b.inside(indices, t.Shape), read, b.justZeros(ir.SliceType(t, ir.Points(indices))))[0]
}

// resultsOf makes the binders for a sweep.
func (b emitter) resultsOf(e *ir.Sweep) []ir.Param {
	scanned := ir.OperandCount(e.Scans)
	folded := scanned + ir.OperandCount(e.Reduces)
	results := make([]ir.Param, len(e.Body.Results))
	for i, a := range e.Body.Results {
		t := b.TypeOf(a)
		if i < scanned || i >= folded {
			t = ir.ArrayOf(t, e.Axis.Size)
		}
		results[i] = b.Param("", t)
	}
	return results
}

// generator gives the values at an index.
type generator func(i ir.Atom) []ir.Atom

func (b emitter) rowsOf(arrays []ir.Atom) generator {
	return func(i ir.Atom) []ir.Atom { return b.rows(arrays, i) }
}

func (b emitter) sweep(n ir.Atom, scans, reduces []*ir.Operator, values generator) []ir.Atom {
	e := &ir.Sweep{Scans: scans, Reduces: reduces, Axis: b.Axis(n)}
	e.Body = b.body(func() []ir.Atom { return values(e.Axis.Index.Atom()) })
	return b.bind(b.resultsOf(e), e)
}

func (b emitter) tabulate(n ir.Atom, values generator) []ir.Atom { return b.sweep(n, nil, nil, values) }

func (b emitter) reduce(n ir.Atom, op *ir.Operator, values generator) []ir.Atom {
	return b.sweep(n, nil, []*ir.Operator{op}, values)
}

func (b emitter) scan(n ir.Atom, op *ir.Operator, values generator) []ir.Atom {
	return b.sweep(n, []*ir.Operator{op}, nil, values)
}

// nest emits one map inside another for each of the sizes.
func (b emitter) nest(shape []ir.Atom, values func(indices []ir.Atom) []ir.Atom) []ir.Atom {
	if len(shape) == 0 {
		return values(nil)
	}
	return b.tabulate(shape[0], func(i ir.Atom) []ir.Atom {
		return b.nest(shape[1:], func(rest []ir.Atom) []ir.Atom { return values(append([]ir.Atom{i}, rest...)) })
	})
}

// add adds two scalars or arrays, either of which may be none.
func (b emitter) add(x, y ir.Atom) ir.Atom {
	if !present(x) {
		return y
	} else if !present(y) {
		return x
	}
	t := b.TypeOf(x)
	op := prim.Add
	if t.Elem == prim.Bool {
		op = prim.Or
	}
	return b.nest(t.Shape, func(i []ir.Atom) []ir.Atom { return []ir.Atom{b.Apply(op, b.at(x, i...), b.at(y, i...))} })[0]
}

// total sums a scalar over a space.
func (b emitter) total(shape []ir.Atom, elem prim.Type, value func(indices []ir.Atom) ir.Atom) ir.Atom {
	if len(shape) == 0 {
		return value(nil)
	}
	return b.reduce(shape[0], b.sum(ir.Scalar(elem)), func(i ir.Atom) []ir.Atom {
		return []ir.Atom{b.total(shape[1:], elem, func(rest []ir.Atom) ir.Atom { return value(append([]ir.Atom{i}, rest...)) })}
	})[0]
}

func (b emitter) operator(neutral []ir.Atom, commutative bool, combine func(left, right []ir.Atom) []ir.Atom) *ir.Operator {
	op := &ir.Operator{Neutral: neutral, Commutative: commutative, Left: b.like(neutral), Right: b.like(neutral)}
	op.Body = b.body(func() []ir.Atom { return combine(ir.Atoms(op.Left), ir.Atoms(op.Right)) })
	return op
}

// primitive makes an operator of a commutative scalar one.
func (b emitter) primitive(op prim.Op, neutral ir.Atom) *ir.Operator {
	return b.operator([]ir.Atom{neutral}, true, func(x, y []ir.Atom) []ir.Atom { return []ir.Atom{b.Apply(op, x[0], y[0])} })
}

// sum makes the addition of values of a type, and emits its neutral element.
func (b emitter) sum(t ir.Type) *ir.Operator {
	return b.operator([]ir.Atom{b.zeros(t)}, true, func(x, y []ir.Atom) []ir.Atom { return []ir.Atom{b.add(x[0], y[0])} })
}

func (b emitter) combine(op *ir.Operator, left, right []ir.Atom) []ir.Atom {
	return b.Builder.Combine(op, left, right)
}

// scatter consumes the destinations, and writes to them from each point of a space.
// The point yields rank indices, and then values.
func (b emitter) scatter(dests []ir.Atom, rank int, op *ir.Operator, space []ir.Atom, point func(indices []ir.Atom) []ir.Atom) []ir.Atom {
	e := &ir.Scatter{Targets: []ir.Target{{Dests: names(dests), Rank: rank, Combine: op}}, Axis: b.Axis(b.Poly(ir.Product(space...)))}
	e.Body = b.body(func() []ir.Atom {
		indices := make([]ir.Atom, len(space))
		rest := e.Axis.Index.Atom()
		for d := len(space) - 1; d > 0; d-- {
			indices[d], rest = b.Apply(prim.Rem, rest, space[d]), b.Apply(prim.Quot, rest, space[d])
		}
		if len(space) > 0 {
			indices[0] = rest
		}
		return point(indices)
	})
	return b.bind(b.like(dests), e)
}

// instances makes binders for what params describe. Sizes are replaced as subst says,
// to which it adds the new names.
func (b emitter) instances(params []ir.Param, subst map[ir.Name]ir.Atom) []ir.Param {
	return mapped(params, func(p ir.Param) ir.Param {
		instance := b.Param(p.Hint, ir.Substitute(p.Type, subst))
		subst[p.Name] = instance.Atom()
		return instance
	})
}

// call emits a call, and returns its results.
func (b emitter) call(callee *ir.Fun, args []ir.Atom, attrs []string) []ir.Atom {
	subst := map[ir.Name]ir.Atom{}
	for i, p := range callee.Params {
		subst[p.Name] = args[i]
	}
	results := b.instances(callee.Results, subst)
	b.Emit(&ir.Stm{Certs: b.Certs, Exp: &ir.Call{Fun: callee.Name, Args: args}, Results: results, Attrs: attrs, Pos: b.Pos})
	return ir.Atoms(results)
}

func mapped[T, U any](xs []T, f func(T) U) []U {
	ys := make([]U, len(xs))
	for i, x := range xs {
		ys[i] = f(x)
	}
	return ys
}

// picked returns the elements at some positions.
func picked[T any](xs []T, positions []int) []T {
	return mapped(positions, func(i int) T { return xs[i] })
}

// where returns the positions of the elements that satisfy a test.
func where[T any](xs []T, test func(T) bool) (positions []int) {
	for i, x := range xs {
		if test(x) {
			positions = append(positions, i)
		}
	}
	return positions
}

func names(atoms []ir.Atom) []ir.Name {
	return mapped(atoms, func(a ir.Atom) ir.Name { return a.Name })
}

// isSizeIn reports whether the type of one of params names p.
func isSizeIn(p ir.Param, params []ir.Param) bool {
	return p.Type.Same(ir.Scalar(prim.I64)) &&
		slices.ContainsFunc(params, func(q ir.Param) bool { return slices.Contains(q.Type.Shape, p.Atom()) })
}

func withExp(stm *ir.Stm, results []ir.Param, e ir.Exp) *ir.Stm {
	return &ir.Stm{Certs: stm.Certs, Exp: e, Results: results, Attrs: stm.Attrs, Pos: stm.Pos}
}
