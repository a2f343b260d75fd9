package pull

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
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

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	if !ctx.Enabled(fuse.Pass.Name) {
		return prog, nil
	}
	funs, globals := prog.FunsByName(), prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) { return Fun(fun, funs, globals), nil })
}

// Fun pulls in one function. Of funs it reads only the signatures of the callees.
func Fun(fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param) *ir.Fun {
	for range maxRounds {
		s := surveyOf(fun, funs)
		if !slices.ContainsFunc(s.maps, (*producer).isOnlyRead) {
			break
		}
		p := &puller{survey: s, b: ir.BuilderFor(fun, globals), classes: alias.ClassesOf(fun, funs)}
		if !p.choose() {
			break
		}
		fun = simplify.Fun(p.rewrite(fun), funs, globals)
	}
	return fun
}

type puller struct {
	*survey
	b       *ir.Builder
	classes *alias.Classes
	chosen  map[*ir.Stm]*site
}

// rewrite leaves the maps in place, as dead code.
func (p *puller) rewrite(fun *ir.Fun) *ir.Fun {
	var m ir.Mapper
	m.OnBody = func(body *ir.Body) *ir.Body {
		return p.b.Body(func() []ir.Atom {
			for _, stm := range body.Stms {
				if at := p.chosen[stm]; at != nil {
					p.compute(at)
					continue
				}
				p.b.Emit(m.Stm(stm))
				if made := p.producers[stm]; made != nil {
					for _, view := range made.flatViews {
						p.b.Emit(view)
					}
				}
			}
			return body.Results
		})
	}
	out := *fun
	out.Body = m.Body(fun.Body)
	out.Names = p.b.Names()
	return &out
}

// compute emits the code of an element in place of its read.
func (p *puller) compute(at *site) {
	code, certs := at.code, slices.Concat(at.stm.Certs, at.of.maker.stm.Certs)
	p.b.Pos = at.stm.Pos
	var indices []ir.Atom
	for _, d := range at.read.Slice {
		indices = append(indices, d.Start)
	}
	var flat ir.Atom
	for _, view := range slices.Backward(at.views) {
		certs = append(certs, view.Certs...)
		switch e := view.Exp.(type) {
		case *ir.Rearrange:
			original := make([]ir.Atom, len(indices))
			for i, dim := range e.Perm {
				original[dim] = indices[i]
			}
			indices = original
		case *ir.Reshape:
			flat = p.linear(indices, view.Results[0].Type.Shape)
			indices = p.split(flat, p.b.Lookup(e.Array).Type.Shape)
		default:
		}
	}
	names := map[ir.Name]ir.Atom{}
	for d, index := range code.indices {
		names[index] = indices[d]
	}
	rename := ir.Renamer(p.b.Fresh, names)
	for _, original := range code.stms {
		stm := new(*rename.Stm(original))
		if view := at.of.maker.flatViewFor[original]; view != 0 && at.isFlattened() {
			stm.Exp = &ir.Index{Array: view, Slice: []ir.DimIndex{ir.At(flat)}}
		}
		stm.Certs = slices.Concat(stm.Certs, certs)
		p.b.Emit(stm)
	}
	result := ir.Substitute(&ir.Stm{Certs: code.certs, Exp: &ir.Identity{Value: code.value}}, names)
	p.b.Emit(&ir.Stm{Certs: slices.Concat(result.Certs, certs), Exp: result.Exp, Results: at.stm.Results, Pos: at.stm.Pos})
}

func (p *puller) linear(indices, shape []ir.Atom) ir.Atom {
	flat := indices[0]
	for d := 1; d < len(shape); d++ {
		flat = p.b.Apply(prim.Add, p.b.Apply(prim.Mul, flat, shape[d]), indices[d])
	}
	return flat
}

func (p *puller) split(flat ir.Atom, shape []ir.Atom) []ir.Atom {
	indices := make([]ir.Atom, len(shape))
	for d := len(shape) - 1; d > 0; d-- {
		indices[d], flat = p.b.Apply(prim.Rem, flat, shape[d]), p.b.Apply(prim.Quot, flat, shape[d])
	}
	indices[0] = flat
	return indices
}

// flattenInputs plans flat views of the arrays that a flattened map reads at its own
// index, which then takes no division.
func (p *puller) flattenInputs(at *site) {
	maker, shape := at.of.maker, p.b.Lookup(at.of.name).Type.Shape
	for _, stm := range at.code.stms {
		read, ok := stm.Exp.(*ir.Index)
		if !ok || !at.code.isOwnIndex(read) || maker.flatViewFor[stm] != 0 || p.isView[read.Array] {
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
