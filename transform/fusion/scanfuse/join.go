package scanfuse

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// valuesOf returns a new body for some values of a scan's, over another space.
func (f *fuser) valuesOf(scan *ir.SegScan, values []ir.Atom, space []ir.Axis) *ir.Body {
	names := map[ir.Name]ir.Atom{}
	for d, axis := range scan.Space {
		names[axis.Index.Name] = space[d].Index.Atom()
	}
	return ir.Renamed(f.b, &ir.Body{Stms: uses.NeededFor(scan.Body, values...), Results: values}, names)
}

func (f *fuser) newLast(array ir.Param) ir.Param {
	return f.b.Param(array.Hint, ir.ArrayOf(array.Type.Row(), ir.Int(1)))
}

// reduceEarly emits the reduction that stands in for the last elements of a scan.
func (f *fuser) reduceEarly(p *pair, lasts map[ir.Name]ir.Name) {
	if !p.needsReduction() {
		return
	}
	scan := p.exp()
	reduce := &ir.SegReduce{Space: []ir.Axis{f.b.Axis(ir.Int(1)), f.b.Axis(scan.Space[0].Size)}}
	for _, op := range scan.Ops {
		own := *ir.Rename(op, f.b.Fresh, nil)
		own.Commutative = own.Commutative || op.Primitives() != nil
		reduce.Ops = append(reduce.Ops, &own)
	}
	operands := ir.OperandCount(scan.Ops)
	reduce.Body = f.valuesOf(scan, scan.Body.Results[:operands], reduce.Space[1:])
	totals := make([]ir.Param, operands)
	for i, array := range p.scan.Results[:operands] {
		totals[i] = f.newLast(array)
		lasts[array.Name] = totals[i].Name
	}
	f.b.Emit(&ir.Stm{Certs: p.scan.Certs, Exp: reduce, Results: totals, Pos: p.scan.Pos})
}

// joint is a kernel in the making.
type joint struct {
	*fuser
	kernel  *ir.SegScatter
	certs   []ir.Name
	results []ir.Param
	yields  []ir.Atom
}

// write adds a target for a new array.
func (j *joint) write(array ir.Param, indices []ir.Atom, value ir.Atom) {
	dest := j.b.Param(array.Hint, array.Type)
	j.b.Emit(&ir.Stm{Certs: j.certs, Exp: &ir.Scratch{}, Results: []ir.Param{dest}, Pos: j.b.Pos})
	j.kernel.Targets = append(j.kernel.Targets, ir.Target{Dests: []ir.Name{dest.Name}, Rank: len(indices)})
	j.results, j.yields = append(j.results, array), append(append(j.yields, indices...), value)
}

// join emits the one kernel for a pair.
func (f *fuser) join(p *pair, consumer *ir.Stm, lasts map[ir.Name]ir.Name) {
	scan, space := p.exp(), ir.SpaceOf(consumer.Exp)
	operands := ir.OperandCount(scan.Ops)
	certs := slices.Concat(p.scan.Certs, consumer.Certs)
	prefix := &ir.Prefix{Ops: scan.Ops, Operands: f.valuesOf(scan, scan.Body.Results[:operands], space)}
	for _, array := range p.scan.Results[:operands] {
		prefix.Scanned = append(prefix.Scanned, f.b.Param(array.Hint, ir.Scalar(array.Type.Elem)))
	}
	mapped := f.valuesOf(scan, scan.Body.Results[operands:], space)
	values := append(ir.Atoms(prefix.Scanned), mapped.Results...)
	var reading ir.Mapper
	reading.OnStm = func(stm *ir.Stm) *ir.Stm {
		if read, ok := stm.Exp.(*ir.Index); ok {
			if i := slices.Index(ir.Names(p.scan.Results), read.Array); i >= 0 {
				return stm.With(&ir.Identity{Value: values[i]})
			}
		}
		return reading.InStm(stm)
	}

	j := &joint{fuser: f, certs: certs, kernel: &ir.SegScatter{Space: space, Scan: prefix}}
	point := ir.Indices(space)
	body := reading.Body(ir.ParallelOf(consumer.Exp).Body)
	if e, ok := consumer.Exp.(*ir.SegScatter); ok {
		j.kernel.Targets, j.results, j.yields = slices.Clone(e.Targets), slices.Clone(consumer.Results), slices.Clone(body.Results)
	} else {
		for i, array := range consumer.Results {
			j.write(array, point, body.Results[i])
		}
	}
	stms := slices.Concat(mapped.Stms, body.Stms)
	for i, array := range p.scan.Results {
		switch fate := p.fates[i]; {
		case fate.wholeLate:
			j.write(array, point, values[i])
		case fate.lastLate && !p.needsReduction():
			var at ir.Atom
			stms = append(stms, f.b.Collect(func() {
				isLast := f.b.Apply(prim.Eq, f.b.Apply(prim.Add, point[0], ir.Int(1)), space[0].Size)
				at = f.b.Apply(prim.Select, isLast, ir.Int(0), ir.Int(-1))
			})...)
			last := f.newLast(array)
			lasts[array.Name] = last.Name
			j.write(last, []ir.Atom{at}, values[i])
		}
	}
	j.kernel.Body = &ir.Body{Stms: stms, Results: j.yields}
	f.b.Emit(&ir.Stm{Certs: certs, Exp: j.kernel, Results: j.results, Pos: p.scan.Pos})
}
