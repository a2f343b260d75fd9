package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/transform/internal/distribute"
	"github.com/futhgo/futhgo/transform/internal/sequential"
)

// nest is the maps around a statement.
type nest struct {
	axes []ir.Axis
	// certs guard all the work in the nest.
	certs []ir.Name
	// natural are the sizes that those show not to be negative.
	natural []ir.Atom
	// steering holds the names that the host needs, in the body that is being distributed.
	steering map[ir.Name]bool
	// outerOnly leaves all inner parallelism to the threads of the nest.
	outerOnly bool
	// repeats is set where the same arrays may pass through a kernel many times, as in a loop
	// that has been interchanged with all the axes.
	repeats bool
}

func (n nest) depth() int { return len(n.axes) }

func (n nest) sizes() []ir.Atom { return ir.Sizes(n.axes) }

func (n nest) indices() []ir.Atom { return ir.Indices(n.axes) }

// expanded is the type of an array with a t for each point.
func (n nest) expanded(t ir.Type) ir.Type { return ir.ArrayOf(t, n.sizes()...) }

func (n nest) after(certs []ir.Name) nest {
	n.certs = slices.Concat(n.certs, certs)
	return n
}

// expansion is an array with an element for each point of the first depth axes of a nest.
type expansion struct {
	array ir.Atom
	depth int
}

// nestExtractor extracts the kernels of one outermost construct.
type nestExtractor struct {
	*extractor
	*distribute.Distributor
	// expansions has the array behind each recipe that only reads one.
	expansions map[*distribute.Recipe]expansion
	// sharing has in one class the expanded arrays that may share memory.
	sharing alias.Partition
	progress
	// refused is why the last attempt that failed did so.
	refused string
}

// within returns n with one more axis.
func (f *nestExtractor) within(n nest, axis ir.Axis) nest {
	f.demandRegular(axis.Size)
	n = f.checked(n, axis.Size)
	f.Pin(axis.Index.Name)
	f.widened++
	n.axes, n.repeats = append(slices.Clip(n.axes), axis), false
	return n
}

// bind says that the arrays hold the values of params at each point of n.
func (f *nestExtractor) bind(n nest, params []ir.Param, arrays []ir.Atom) {
	if n.depth() == 0 {
		f.b.Define(params, arrays[:len(params)]...)
		return
	}
	defer f.b.Under(f.b.Pos, nil)()
	for i, p := range params {
		f.demandRegular(p.Type.Shape...)
		f.Define(p, func() { f.b.Bind(params[i:i+1:i+1], &ir.Index{Array: arrays[i].Name, Slice: ir.Points(n.indices())}) })
		f.expansions[f.RecipeOf(p.Name)] = expansion{arrays[i], n.depth()}
	}
}

// thread returns body as sequential code for one point of n.
func (f *nestExtractor) thread(n nest, body *ir.Body, owned ...ir.Name) *ir.Body {
	return sequential.Body(f.b, f.point(n, body, owned...))
}

// point returns body after whatever gets it the varying values that it uses, at one point of n.
// None of it comes before the nest's guards. It consumes the owned arrays without copying them.
func (f *nestExtractor) point(n nest, body *ir.Body, owned ...ir.Name) *ir.Body {
	guards := f.guards(n)
	if len(guards) == 0 {
		return f.Point(body, nil, owned...)
	}
	defer f.b.Under(f.b.Pos, guards)()
	return f.Point(f.b.Body(func() (results []ir.Atom) {
		for _, stm := range body.Stms {
			f.b.Emit(stm.After(guards))
		}
		results = append(results, list.Map(body.Results, f.b.Alias)...)
		return results
	}), nil, owned...)
}

// guards returns the certificates of n that only its points have.
func (f *nestExtractor) guards(n nest) []ir.Name {
	return list.Filter(n.certs, f.Varies)
}

// hostCerts returns the certificates that a host statement in n must have.
func (f *nestExtractor) hostCerts(n nest) []ir.Name {
	return slices.DeleteFunc(slices.Concat(f.b.Certs, n.certs), f.Varies)
}

// launch emits a kernel that was built from the names of the nest, and returns
// its results, which have these types.
func (f *nestExtractor) launch(n nest, kernel ir.Exp, results []ir.Param) []ir.Atom {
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
func (f *nestExtractor) arraysFor(n nest, values []ir.Atom) []ir.Param {
	params := f.b.Like(values)
	for i := range params {
		params[i].Type = n.expanded(params[i].Type)
	}
	f.b.Declare(params...)
	return params
}

// segMap computes the results of body at every point.
func (f *nestExtractor) segMap(n nest, body *ir.Body) []ir.Atom {
	if len(body.Results) == 0 {
		return nil
	}
	if rows, owned := f.rowsInPlace(n, body); len(owned) > 0 {
		return f.updateRows(n, body, rows, owned)
	}
	return f.launch(n, &ir.SegMap{Space: n.axes, Body: f.thread(n, body)}, f.arraysFor(n, body.Results))
}

// onOneThread runs an outermost statement in a kernel of one point.
func (f *nestExtractor) onOneThread(stm *ir.Stm) {
	own := ir.Copied(f.b, stm)
	n := f.within(nest{}, f.b.Axis(ir.Int(1)))
	n.repeats = true
	rows := map[ir.Name]ir.Atom{}
	for _, dest := range ir.Vars(alias.Consumed(own, f.funs)) {
		row := f.b.Like([]ir.Atom{dest})
		f.bind(n, row, []ir.Atom{f.b.Reshape(dest, n.expanded(row[0].Type).Shape)})
		rows[dest.Name] = row[0].Atom()
	}
	f.Postpone(own.Results, func() { f.b.Emit(ir.Substitute(own, rows)) })
	arrays := f.segMap(n, &ir.Body{Results: ir.Atoms(own.Results)})
	f.bind(nest{}, stm.Results, f.b.RowsAt(arrays, ir.Int(0)))
}
