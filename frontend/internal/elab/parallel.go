package elab

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// inner evaluates the function of a parallel statement. The attributes around
// the statement are not meant for what is nested in it.
func (f *function) inner(eval func() value) *block {
	return f.block(func() value {
		f.attrs = nil
		return eval()
	})
}

// tabulate makes an array of n rows, which have the shape s.
func (f *function) tabulate(n ir.Atom, s *shape, row func(i ir.Atom) value) value {
	certs := f.axisProof(n)
	index := f.indexParam("i", n)
	body := f.inner(func() value { return row(index.Atom()) })
	rows := atoms(body.result)
	dims := f.rowSizes(rows, index.Name, n, s, row)

	results := make([]ir.Param, len(rows))
	for i, a := range rows {
		// The body checks these sizes too, but the result is made before it runs, and even if it never does.
		for _, dim := range dims[i] {
			certs = append(certs, f.axisProof(dim)...)
		}
		results[i] = f.b.Param("", ir.Type{Elem: f.elem(a), Shape: append([]ir.Atom{n}, dims[i]...)})
	}
	sweep := &ir.Sweep{Axis: ir.Axis{Size: n, Index: index}, Body: f.close(body, func() []ir.Atom {
		for i, a := range rows {
			rows[i] = f.conform(a, dims[i])
		}
		return rows
	})}
	return withAtoms(body.result, f.emit(results, sweep, certs...))
}

// rowSizes finds, outside of a map, the sizes of the rows that its body yields.
// The names from index on are the body's own. Those sizes come from the type or,
// if it hides them, from computing the first row.
func (f *function) rowSizes(rows []ir.Atom, index ir.Name, n ir.Atom, s *shape, row func(ir.Atom) value) [][]ir.Atom {
	dims := make([][]ir.Atom, len(rows))
	outside := map[ir.Name]ir.Atom{}
	var leaves []leafShape
	var probed []ir.Atom
	place := 0
	for i, a := range rows {
		dims[i] = slices.Clone(f.dims(a))
		for d, dim := range dims[i] {
			if place++; dim.Name < index {
				continue
			}
			size, ok := outside[dim.Name]
			if !ok && s != nil {
				if leaves == nil {
					leaves = s.leaves()
				}
				size, ok = f.force(leaves[i].dims[d])
			}
			if !ok {
				if probed == nil {
					probed = f.probe(n, row)
				}
				size = probed[place-1]
			}
			outside[dim.Name], dims[i][d] = size, size
		}
	}
	return dims
}

// probe lists all the sizes of the first of n rows, or zeros if there is none.
func (f *function) probe(n ir.Atom, row func(ir.Atom) value) []ir.Atom {
	var sizes tuple
	first := f.inner(func() value {
		for _, a := range atoms(row(ir.Int(0))) {
			for _, dim := range f.dims(a) {
				sizes = append(sizes, leaf(f.proven(dim)))
			}
		}
		return sizes
	})
	results := make([]ir.Param, len(sizes))
	zeros := make([]ir.Atom, len(sizes))
	for i := range sizes {
		results[i], zeros[i] = f.sizeParam(), ir.Int(0)
	}
	return f.emit(results, &ir.If{
		Cond: f.op(prim.Lt, ir.Int(0), n),
		Then: f.close(first, func() []ir.Atom { return atoms(sizes) }),
		Else: &ir.Body{Results: zeros},
	})
}

// operator makes an operator on values of these types.
func (f *function) operator(types []ir.Type, neutral value, combine func(a, b value) value, commutative bool) *ir.Operator {
	op := &ir.Operator{Commutative: commutative}
	for _, t := range types {
		op.Left, op.Right = append(op.Left, f.b.Param("", t)), append(op.Right, f.b.Param("", t))
	}
	f.unnamed(op.Left)
	f.unnamed(op.Right)
	op.Neutral = f.conformAll(atoms(neutral), op.Left)
	body := f.inner(func() value {
		return combine(withAtoms(neutral, ir.Atoms(op.Left)), withAtoms(neutral, ir.Atoms(op.Right)))
	})
	op.Body = f.close(body, func() []ir.Atom { return f.conformAll(atoms(body.result), op.Left) })
	return op
}

type foldKind uint8

const (
	reduction foldKind = iota
	commutativeReduction
	inclusiveScan
)

// fold reduces or scans n elements, each of which is a row of existing arrays.
func (f *function) fold(n ir.Atom, neutral value, combine func(a, b value) value, kind foldKind, element func(i ir.Atom) value) value {
	index := f.indexParam("i", n)
	body := f.inner(func() value { return element(index.Atom()) })
	operands := atoms(body.result)
	types := make([]ir.Type, len(operands))
	results := make([]ir.Param, len(operands))
	for i, a := range operands {
		types[i] = f.b.TypeOf(a)
		if kind == inclusiveScan {
			results[i] = f.b.Param("", ir.ArrayOf(types[i], n))
		} else {
			results[i] = f.b.Param("", types[i])
		}
	}
	sweep := &ir.Sweep{Axis: ir.Axis{Size: n, Index: index}, Body: f.close(body, func() []ir.Atom { return operands })}
	ops := []*ir.Operator{f.operator(types, neutral, combine, kind == commutativeReduction)}
	if kind == inclusiveScan {
		sweep.Scans = ops
	} else {
		sweep.Reduces = ops
	}
	return withAtoms(neutral, f.emit(results, sweep, f.axisProof(n)...))
}

// scatter writes values to dest at indices, which have a leaf for each dimension
// that they index. With combine it is a histogram.
func (f *function) scatter(dest, indices, values, neutral value, combine func(a, b value) value) value {
	target := ir.Target{Rank: len(atoms(indices))}
	var results []ir.Param
	var rows []ir.Type
	for _, a := range atoms(dest) {
		t := f.b.TypeOf(a)
		target.Dests, results = append(target.Dests, a.Name), append(results, f.b.Param("", t))
		rows = append(rows, ir.Type{Elem: t.Elem, Shape: t.Shape[target.Rank:]})
	}
	if combine != nil {
		target.Combine = f.operator(rows, neutral, combine, true)
	}
	n := f.length(indices)
	index := f.indexParam("i", n)
	body := f.body(func() []ir.Atom {
		list := atoms(f.row(indices, index.Atom()))
		for i, a := range atoms(f.row(values, index.Atom())) {
			list = append(list, f.conform(a, rows[i].Shape))
		}
		return list
	})
	scatter := &ir.Scatter{Targets: []ir.Target{target}, Axis: ir.Axis{Size: n, Index: index}, Body: body}
	return withAtoms(dest, f.emit(results, scatter, f.axisProof(n)...))
}
