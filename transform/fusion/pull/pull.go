package pull

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/fusion/fuse"
	"github.com/futhgo/futhgo/transform/simplify"
)

// Pass pulls in every function, which should be simplified, and stays so.
// Pass.At(ir.GPU) is the same after kernel extraction.
// Disabling fusion disables it too.
var Pass = transform.Pass{Name: "pull", From: ir.SOACs, To: ir.SOACs, Optional: true, Run: run}

// maxRounds bounds the work on a chain of maps, of which a round halves the length.
const maxRounds = 3

// maxTableRounds does the same for tables, of which a round takes the last of a chain.
const maxTableRounds = 6

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	if !ctx.Enabled(fuse.Pass.Name) {
		return prog, nil
	}
	funs, globals := prog.FunsByName(), prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		fun = withTables(ctx, fun, funs, globals)
		if shrunk := withoutIdleAxes(fun, funs, globals); shrunk != fun {
			return simplify.Fun(ctx, shrunk, funs, globals), nil
		}
		return fun, nil
	})
}

// withTables is Fun, and also pulls the tables that are only reduced; see tables.go.
func withTables(ctx *transform.Context, fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	if !ir.Any(fun.Body, makesTable) {
		return Fun(ctx, fun, funs, globals)
	}
	tiled := map[ir.Name]bool{}
	for range maxTableRounds {
		if exposed := withExposedTables(fun, globals); exposed != fun {
			fun = simplify.Fun(ctx, exposed, funs, globals)
		}
		fun = Fun(ctx, fun, funs, globals)
		s := surveyOf(fun)
		if !slices.ContainsFunc(s.maps, (*producer).foldsTable) {
			break
		}
		p := &tablePuller{puller: newPuller(s, fun, funs, globals), instead: replacements{}, tiled: tiled}
		for _, maker := range s.maps {
			p.plan(maker)
		}
		if len(p.instead) == 0 {
			break
		}
		fun = simplify.Fun(ctx, p.b.Finish(fun, p.instead.applied(p.b, fun.Body)), funs, globals)
	}
	return fun
}

// Fun pulls in one function. Of funs it reads only the signatures of the callees.
func Fun(ctx *transform.Context, fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	for range maxRounds {
		s := surveyOf(fun)
		if !slices.ContainsFunc(s.maps, (*producer).isOnlyRead) {
			break
		}
		p := newPuller(s, fun, funs, globals)
		if !p.choose() {
			break
		}
		fun = simplify.Fun(ctx, p.b.Finish(fun, p.b.Rewrite(fun.Body, p.replace)), funs, globals)
	}
	if shaped := withShapedKernels(fun, globals); shaped != fun {
		return simplify.Fun(ctx, shaped, funs, globals)
	}
	return fun
}

type puller struct {
	*survey
	b      *ir.Builder
	chosen map[*ir.Stm]*site
	defs   uses.Definitions
	// overwrites numbers the statements in program order, as the survey does.
	overwrites uses.Overwrites
	// values follows the arithmetic and the loads.
	values *variance.Table
}

func newPuller(s *survey, fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param) *puller {
	p := &puller{survey: s, b: ir.BuilderFor(fun, globals), defs: uses.Definitions{}, overwrites: uses.NewOverwrites(alias.ClassesOf(fun, funs), funs)}
	followed, clock := uses.Definitions{}, 0
	ir.Each(fun.Body, func(stm *ir.Stm) {
		clock++
		p.overwrites.Add(stm, clock)
		p.defs.Add(stm)
		if effects.Of(stm).Only(effects.Computes | effects.Loads) {
			followed.Add(stm)
		}
	})
	p.values = variance.New(func(ir.Name) bool { return true }, followed)
	return p
}

// replace leaves the maps in place, as dead code.
func (p *puller) replace(stm *ir.Stm) (replaced bool) {
	if made := p.producers[stm]; made != nil {
		p.b.Emit(made.flatViews...)
	} else if at := p.chosen[stm]; at != nil {
		p.compute(at)
		return true
	}
	return false
}

// position emits the indices in the map's array of the element that a site reads, and its
// row-major number if a reshape has needed that.
func (p *puller) position(at *site) (indices []ir.Atom, flat ir.Atom) {
	indices = ir.Starts(at.read.Slice)
	for _, view := range slices.Backward(at.views) {
		switch e := view.Exp.(type) { // partial
		case *ir.Rearrange:
			indices = ir.Permuted(indices, ir.Inverse(e.Perm))
		case *ir.Reshape:
			flat = p.b.Ravel(indices, view.Results[0].Type.Shape)
			indices = p.b.Unravel(flat, p.b.Lookup(e.Array).Type.Shape)
		}
	}
	return indices, flat
}

// compute emits the code of an element in place of its read.
func (p *puller) compute(at *site) {
	code, certs := at.code, at.certs()
	p.b.Pos = at.stm.Pos
	indices, flat := p.position(at)
	names := map[ir.Name]ir.Atom{}
	for d, index := range code.indices {
		names[index.Name] = indices[d]
	}
	rename := ir.Renamer(p.b.Fresh, names)
	for _, original := range code.stms {
		stm := rename.Stm(original).After(certs)
		if view := at.of.maker.flatViewFor[original]; view != 0 && at.isFlattened() {
			stm.Exp = &ir.Index{Array: view, Slice: []ir.DimIndex{ir.At(flat)}}
		}
		p.b.Emit(stm)
	}
	result := ir.Substitute(&ir.Stm{Certs: code.certs, Exp: &ir.Identity{Value: code.value}}, names)
	p.b.Emit(&ir.Stm{Certs: slices.Concat(result.Certs, certs), Exp: result.Exp, Results: at.stm.Results, Pos: at.stm.Pos})
}

// flattenInputs plans flat views of the arrays that a flattened map reads at its own
// index, which then takes no division.
func (p *puller) flattenInputs(at *site) {
	maker, shape := at.of.maker, p.b.Lookup(at.of.name).Type.Shape
	for _, stm := range at.code.stms {
		read, ok := stm.Exp.(*ir.Index)
		if !ok || !ir.IsPoint(read.Slice, at.code.indices) || maker.flatViewFor[stm] != 0 || p.mayBeStrided(read.Array) {
			continue
		}
		if t := p.b.Lookup(read.Array).Type; slices.Equal(t.Shape, shape) {
			maker.flatViews = append(maker.flatViews, p.b.Collect(func() {
				p.b.Pos = maker.stm.Pos
				flat := ir.Type{Elem: t.Elem, Shape: []ir.Atom{p.b.Poly(ir.Product(shape...))}}
				maker.flatViewFor[stm] = p.b.Let("", flat, &ir.Reshape{Array: read.Array}).Name
			})...)
		}
	}
}

// mayBeStrided reports whether a flat view of an array may take a copy.
func (p *puller) mayBeStrided(array ir.Name) bool {
	def := p.defs[array]
	if def != nil && ir.Is[*ir.Reshape](def) {
		return p.mayBeStrided(ir.SourceOf(def.Exp, 0))
	}
	return def != nil && len(def.Results) == 1 && effects.Of(def).Has(effects.Views|effects.Calls)
}
