package extract

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// nest is the maps around a statement.
type nest struct {
	axes []ir.Axis
	// certs guard all the work in the nest.
	certs []ir.Name
	// natural are the sizes that those show not to be negative.
	natural []ir.Atom
	// outerOnly leaves all inner parallelism to the threads of the nest.
	outerOnly bool
}

func (n nest) depth() int { return len(n.axes) }

func (n nest) sizes() []ir.Atom {
	sizes := make([]ir.Atom, len(n.axes))
	for i, axis := range n.axes {
		sizes[i] = axis.Size
	}
	return sizes
}

func (n nest) indices() []ir.Atom {
	indices := make([]ir.Atom, len(n.axes))
	for i, axis := range n.axes {
		indices[i] = axis.Index.Atom()
	}
	return indices
}

// expanded is the type of an array with a t for each point.
func (n nest) expanded(t ir.Type) ir.Type { return ir.ArrayOf(t, n.sizes()...) }

func (n nest) after(certs []ir.Name) nest {
	n.certs = slices.Concat(n.certs, certs)
	return n
}

// recipe says how a kernel gets a value that differs between the points of a
// nest: by running stm, or by indexing array with the first depth indices. An
// index of the nest has neither.
type recipe struct {
	stm *ir.Stm
	// pending marks a statement that is too dear to replay, and that no kernel
	// has run yet.
	pending bool
	array   ir.Atom
	depth   int
	// order is that of the source.
	order int
	// cost counts the statements that a replay takes.
	cost int
	// local marks an array that the nest made, and so may also consume.
	local bool
	// open marks an accumulator, which a kernel must not copy.
	open bool
}

// flattener extracts the kernels of one outermost construct.
type flattener struct {
	*extractor
	// recipes has every name that varies. All others are in scope on the host.
	recipes map[ir.Name]*recipe
	// sharing is a union-find of the expanded arrays that may share memory.
	sharing map[ir.Name]ir.Name
	clock   int
	progress
	// refused is why the last attempt that failed did so.
	refused string
}

func (f *flattener) define(name ir.Name, r recipe) {
	f.clock++
	r.order = f.clock
	f.recipes[name] = &r
}

func (f *flattener) varies(name ir.Name) bool { return f.recipes[name] != nil }

func (f *flattener) anyVaries(atoms []ir.Atom) bool {
	return slices.ContainsFunc(atoms, func(a ir.Atom) bool { return f.varies(a.Name) })
}

// within returns n with one more axis.
func (f *flattener) within(n nest, axis ir.Axis) nest {
	f.demandRegular(axis.Size)
	n = f.checked(n, axis.Size)
	f.define(axis.Index.Name, recipe{})
	f.widened++
	n.axes = append(slices.Clip(n.axes), axis)
	return n
}

// bind says that the arrays hold the values of params at each point of n.
func (f *flattener) bind(n nest, params []ir.Param, arrays []ir.Atom) {
	for i, p := range params {
		if n.depth() == 0 {
			f.b.Bind([]ir.Param{p}, &ir.Identity{Value: arrays[i]})
			continue
		}
		f.demandRegular(p.Type.Shape...)
		f.define(p.Name, recipe{array: arrays[i], depth: n.depth(), cost: 1, local: true})
	}
}

// needed returns the varying names that these depend on, in source order.
func (f *flattener) needed(names []ir.Name) (all []ir.Name) {
	seen := map[ir.Name]bool{}
	for work := slices.Clone(names); len(work) > 0; {
		name := work[len(work)-1]
		work = work[:len(work)-1]
		if r := f.recipes[name]; r != nil && !seen[name] {
			seen[name] = true
			all = append(all, name)
			if r.stm != nil {
				work = append(work, ir.Free(r.stm)...)
			}
		}
	}
	slices.SortFunc(all, func(x, y ir.Name) int { return cmp.Compare(f.recipes[x].order, f.recipes[y].order) })
	return all
}

// thread returns body as sequential code for one point of n.
func (f *flattener) thread(n nest, body *ir.Body) *ir.Body {
	return sequential.Body(f.b, f.point(n, body))
}

// point returns body after whatever gets it the varying values that it uses, at
// one point of n.
func (f *flattener) point(n nest, body *ir.Body) *ir.Body {
	b := f.b
	guards := slices.DeleteFunc(slices.Clone(n.certs), func(c ir.Name) bool { return !f.varies(c) })
	needed := f.needed(append(ir.Free(body), guards...))
	consuming := slices.ContainsFunc(needed, func(name ir.Name) bool {
		r := f.recipes[name]
		return r.pending && f.holdsConsumption(r.stm)
	})
	outer := b.Certs
	defer func() { b.Certs = outer }()
	b.Certs = nil
	return b.Body(func() []ir.Atom {
		var last *ir.Stm
		for _, name := range needed {
			switch r := f.recipes[name]; {
			case r.array.IsVar():
				f.load(n, b.Lookup(name), r, consuming)
			case r.stm != nil && r.stm != last:
				last = r.stm
				b.Emit(f.behind(guards, r))
			}
		}
		return f.guarded(body, guards)
	})
}

// behind returns a recipe's statement, certified by the guards that precede it.
func (f *flattener) behind(guards []ir.Name, r *recipe) *ir.Stm {
	if len(guards) == 0 {
		return r.stm
	}
	stm := *r.stm
	stm.Certs = slices.Clip(stm.Certs)
	for _, guard := range guards {
		if f.recipes[guard].order < r.order && !slices.Contains(ir.Names(stm.Results), guard) {
			stm.Certs = append(stm.Certs, guard)
		}
	}
	return &stm
}

// load binds p to this point's part of an expanded array. A kernel cannot
// consume what is outside it, so one that consumes takes copies.
func (f *flattener) load(n nest, p ir.Param, r *recipe, consuming bool) {
	point := ir.Points(n.indices()[:r.depth])
	if consuming && p.Type.IsArray() && !r.open && r.depth == n.depth() {
		f.b.Bind([]ir.Param{p}, &ir.Manifest{Array: f.b.Index(r.array, point...).Name})
	} else {
		f.b.Bind([]ir.Param{p}, &ir.Index{Array: r.array.Name, Slice: point})
	}
}

// guarded emits body so that none of it comes before the guards.
func (f *flattener) guarded(body *ir.Body, guards []ir.Name) []ir.Atom {
	if len(guards) == 0 {
		return f.b.Splice(body)
	}
	for _, stm := range body.Stms {
		later := *stm
		later.Certs = slices.Concat(stm.Certs, guards)
		f.b.Emit(&later)
	}
	f.b.Certs = guards
	results := make([]ir.Atom, len(body.Results))
	for i, result := range body.Results {
		results[i] = f.b.Let("", f.b.TypeOf(result), &ir.Identity{Value: result})
	}
	return results
}

// hostCerts returns the certificates that a host statement in n must have.
func (f *flattener) hostCerts(n nest) []ir.Name {
	return slices.DeleteFunc(slices.Concat(f.b.Certs, n.certs), f.varies)
}

// launch emits a kernel that was built from the names of the nest, and returns
// its results, which have these types.
func (f *flattener) launch(n nest, kernel ir.Exp, results []ir.Param) []ir.Atom {
	for _, p := range results {
		f.demandRegular(p.Type.Shape...)
		n = f.checked(n, p.Type.Shape...)
	}
	if !f.spoilt() {
		f.refuse(f.obstacleToThreads(kernel))
	}
	if !f.spoilt() {
		kernel = ir.Copied(f.b, kernel)
	}
	f.b.Emit(&ir.Stm{Certs: f.hostCerts(n), Exp: kernel, Results: results, Pos: f.b.Pos})
	return ir.Atoms(results)
}

// arraysFor declares an array over n for each value.
func (f *flattener) arraysFor(n nest, values []ir.Atom) []ir.Param {
	params := f.b.Like(values)
	for i := range params {
		params[i].Type = n.expanded(params[i].Type)
	}
	f.b.Declare(params...)
	return params
}

// segMap computes the results of body at every point.
func (f *flattener) segMap(n nest, body *ir.Body) []ir.Atom {
	if len(body.Results) == 0 {
		return nil
	}
	return f.launch(n, &ir.SegMap{Space: n.axes, Body: f.thread(n, body)}, f.arraysFor(n, body.Results))
}

// onOneThread runs an outermost statement in a kernel of one point.
func (f *flattener) onOneThread(stm *ir.Stm) {
	own := ir.Copied(f.b, stm)
	n := f.within(nest{}, f.b.Axis(ir.Int(1)))
	arrays := f.segMap(n, f.b.Body(func() []ir.Atom {
		copied := map[ir.Name]ir.Atom{}
		for _, dest := range ir.AliasingOf(own.Exp, f.funs).Consumed {
			copied[dest] = f.b.Copy(ir.Var(dest))
		}
		f.b.Emit(ir.Substitute(own, copied))
		return ir.Atoms(own.Results)
	}))
	f.bind(nest{}, stm.Results, f.firstRows(arrays))
}

func (f *flattener) firstRows(arrays []ir.Atom) []ir.Atom {
	rows := make([]ir.Atom, len(arrays))
	for i, array := range arrays {
		rows[i] = f.b.Index(array, ir.At(ir.Int(0)))
	}
	return rows
}
