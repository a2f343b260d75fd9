package unflatten

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// Pass splits the axes of kernels.
var Pass = transform.Pass{Name: "unflatten", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

// splitter works on one function.
type splitter struct {
	b       *ir.Builder
	uses    map[ir.Name]int
	applies map[ir.Name]*ir.Apply
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	return ctx.EachBody(prog, isReshape, func(b *ir.Builder, fun *ir.Fun) *ir.Body {
		s := splitter{b, map[ir.Name]int{}, map[ir.Name]*ir.Apply{}}
		w := ir.Walker{OnUse: func(name ir.Name) { s.uses[name]++ }, OnStm: func(stm *ir.Stm) bool {
			if e, ok := stm.Exp.(*ir.Apply); ok {
				s.applies[stm.Results[0].Name] = e
			}
			return true
		}}
		w.Body(fun.Body)
		return s.body(fun.Body)
	})
}

func isReshape(stm *ir.Stm) bool {
	_, ok := stm.Exp.(*ir.Reshape)
	return ok
}

func (s splitter) body(body *ir.Body) *ir.Body {
	reshapes := map[ir.Name]*ir.Stm{}
	for _, stm := range body.Stms {
		if e, ok := stm.Exp.(*ir.Reshape); ok && s.uses[e.Array] == 1 {
			reshapes[e.Array] = stm
		}
	}
	inner, result := ir.Mapper{OnBody: s.body}, &ir.Body{Results: body.Results}
	moved := map[*ir.Stm]bool{}
	for i, stm := range body.Stms {
		if moved[stm] {
			continue
		}
		if kernel, ok := stm.Exp.(*ir.SegMap); ok {
			sizes, certs := s.axesOf(stm, kernel, reshapes)
			if checks, movable := checksFor(certs, body.Stms[i:]); sizes != nil && movable {
				for _, check := range checks {
					if !moved[check] {
						result.Stms, moved[check] = append(result.Stms, check), true
					}
				}
				stm = s.split(stm, kernel, sizes[0], sizes[1])
				stm.Certs = slices.Concat(stm.Certs, certs)
			}
		} else if ir.IsControl(stm.Exp) {
			stm = inner.Stm(stm)
		}
		result.Stms = append(result.Stms, stm)
	}
	return result
}

// checksFor returns the statements that make some certificates, and whether they can all come first.
func checksFor(certs []ir.Name, stms []*ir.Stm) (checks []*ir.Stm, movable bool) {
	if len(certs) > 0 {
		checks = uses.NeededFor(&ir.Body{Stms: stms}, ir.Vars(certs)...)
	}
	return checks, !slices.ContainsFunc(checks, func(stm *ir.Stm) bool {
		_, asserts := stm.Exp.(*ir.Assert)
		return !asserts && !effects.IsArithmetic(stm.Exp)
	})
}

// axesOf returns the two sizes into which all of a kernel's results are unflattened, or nil,
// and the certificates for those that the kernel lacks.
func (s splitter) axesOf(stm *ir.Stm, kernel *ir.SegMap, reshapes map[ir.Name]*ir.Stm) (sizes []ir.Atom, certs []ir.Name) {
	if len(kernel.Space) != 1 {
		return nil, nil
	}
	product := s.applies[kernel.Space[0].Size.Name]
	for _, p := range stm.Results {
		reshape := reshapes[p.Name]
		if product == nil || product.Op != prim.Mul || reshape == nil {
			return nil, nil
		}
		shape := reshape.Results[0].Type.Shape
		if len(shape) != p.Type.Rank()+1 || !slices.Equal(shape[2:], p.Type.Shape[1:]) ||
			!ir.Product(shape[:2]...).Same(ir.Product(product.Args...)) || sizes != nil && !slices.Equal(sizes, shape[:2]) {
			return nil, nil
		}
		sizes = shape[:2]
		for _, cert := range reshape.Certs {
			if !slices.Contains(stm.Certs, cert) && !slices.Contains(certs, cert) {
				certs = append(certs, cert)
			}
		}
	}
	return sizes, certs
}

func (s splitter) split(stm *ir.Stm, kernel *ir.SegMap, rows, columns ir.Atom) *ir.Stm {
	b, flat := s.b, kernel.Space[0].Index
	b.Pos = stm.Pos
	row, column := b.Axis(rows), b.Axis(columns)
	// There is a column wherever the body runs, so a divisor may be guarded against zero.
	isWidth := func(a ir.Atom) bool {
		e := s.applies[a.Name]
		return a == columns || e != nil && e.Op == prim.Max && slices.Contains(e.Args, columns) && slices.Contains(e.Args, ir.Int(1))
	}
	var m ir.Mapper
	m.OnStm = func(stm *ir.Stm) *ir.Stm {
		e, ok := stm.Exp.(*ir.Apply)
		if !ok || len(e.Args) != 2 || e.Args[0] != flat.Atom() || !isWidth(e.Args[1]) {
			return m.InStm(stm)
		}
		index := *stm
		switch e.Op {
		case prim.Div, prim.Quot:
			index.Exp = &ir.Identity{Value: row.Index.Atom()}
		case prim.Mod, prim.Rem:
			index.Exp = &ir.Identity{Value: column.Index.Atom()}
		default:
		}
		return &index
	}
	split, wider := *stm, *kernel
	wider.Space, wider.Body = []ir.Axis{row, column}, b.Body(func() []ir.Atom {
		start := b.Apply(prim.Mul, row.Index.Atom(), columns)
		b.Bind([]ir.Param{flat}, &ir.Apply{Op: prim.Add, Type: prim.I64, Args: []ir.Atom{start, column.Index.Atom()}})
		for _, stm := range kernel.Body.Stms {
			b.Emit(m.Stm(stm))
		}
		return kernel.Body.Results
	})
	split.Exp, split.Results = &wider, slices.Clone(stm.Results)
	for i, p := range split.Results {
		split.Results[i].Type = ir.ArrayOf(p.Type.Row(), rows, columns)
	}
	return &split
}
