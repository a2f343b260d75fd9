package tables

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// family is a set of arms that differ only in their constants.
type family struct {
	// body is that of the first arm, and shape and constants are as shapeOf has them.
	body, shape *ir.Body
	constants   []prim.Value
	// varies says which constants differ between the arms, and slots where those are read from.
	varies []bool
	slots  []*slot
}

// slot is a table with a constant for each cell. A cell belongs to one family, so families share slots.
type slot struct {
	values []prim.Value
	read   func(cell ir.Atom) ir.Atom
}

// member is an arm that some cell takes.
type member struct {
	family    int
	constants []prim.Value
}

// choose binds results to those of the arm that winners gives for a cell.
func (f *function) choose(results []ir.Param, arms []*ir.Body, winners []int, cell ir.Atom) {
	families, members := familiesOf(arms, winners)
	slots := assignSlots(families, len(winners))
	numbers := make([]prim.Value, len(winners))
	for at, arm := range winners {
		m := members[arm]
		numbers[at] = prim.IntValue(prim.I32, int64(m.family))
		for i, s := range families[m.family].slots {
			if s != nil {
				s.values[at] = m.constants[i]
			}
		}
	}
	for _, s := range slots {
		s.read = f.reader(s.values)
	}
	if len(families) == 1 {
		f.b.Define(results, f.b.Splice(f.armOf(families[0], cell))...)
		return
	}
	number := f.reader(numbers)(cell)
	var tree func(results []ir.Param, from, to int) []ir.Atom
	side := func(from, to int) *ir.Body {
		if to-from == 1 {
			return f.armOf(families[from], cell)
		}
		return f.b.Nested(func() []ir.Atom { return tree(f.b.Instances(results, map[ir.Name]ir.Atom{}), from, to) })
	}
	tree = func(results []ir.Param, from, to int) []ir.Atom {
		middle := (from + to) / 2
		isFirstHalf := f.b.Apply(prim.Lt, number, ir.Const(prim.IntValue(prim.I32, int64(middle))))
		return f.b.LetAll(results, &ir.If{Cond: isFirstHalf, Then: side(from, middle), Else: side(middle, to)})
	}
	tree(results, 0, len(families))
}

// familiesOf sorts the arms that are among the winners into families.
func familiesOf(arms []*ir.Body, winners []int) (families []*family, members map[int]member) {
	members = map[int]member{}
	byHash := map[uint64]int{}
	for _, arm := range list.SortedSet(winners) {
		shape, constants := shapeOf(arms[arm])
		var hash uint64
		if shape != nil {
			hash = ir.Hash(shape)
		}
		number, seen := byHash[hash]
		if !seen || shape == nil || families[number].shape == nil || !ir.Equal(shape, families[number].shape) {
			number, byHash[hash] = len(families), len(families)
			families = append(families, &family{body: arms[arm], shape: shape, constants: constants, varies: make([]bool, len(constants))})
		}
		kin := families[number]
		for i, c := range constants {
			kin.varies[i] = kin.varies[i] || c != kin.constants[i]
		}
		members[arm] = member{number, constants}
	}
	return families, members
}

// assignSlots gives each constant that varies a slot of its type, and returns all the slots.
func assignSlots(families []*family, cells int) (all []*slot) {
	byType := map[prim.Type][]*slot{}
	for _, kin := range families {
		taken := map[prim.Type]int{}
		kin.slots = make([]*slot, len(kin.constants))
		for i, c := range kin.constants {
			if !kin.varies[i] {
				continue
			}
			if taken[c.Type] == len(byType[c.Type]) {
				s := &slot{values: slices.Repeat([]prim.Value{prim.FromBits(c.Type, 0)}, cells)}
				byType[c.Type], all = append(byType[c.Type], s), append(all, s)
			}
			kin.slots[i] = byType[c.Type][taken[c.Type]]
			taken[c.Type]++
		}
	}
	return all
}

// isPlain reports whether a statement may be in a family's arm. It cannot fail, so its source position does not matter.
func isPlain(stm *ir.Stm) bool {
	return isScalarOperator(stm) || ir.Is[*ir.Index](stm) || ir.Is[*ir.ArrayLit](stm) || ir.Is[*ir.Reshape](stm) || ir.Is[*ir.Manifest](stm)
}

// shapeOf returns an arm with zeros for its constants, and those. The shape is nil unless the arm is plain.
func shapeOf(arm *ir.Body) (shape *ir.Body, constants []prim.Value) {
	if !list.All(arm.Stms, isPlain) {
		return nil, nil
	}
	shape = withConstants(arm, func(c prim.Value) ir.Atom {
		constants = append(constants, c)
		return ir.Const(prim.FromBits(c.Type, 0))
	})
	return shape, constants
}

// withConstants replaces the constants of a plain arm, other than sizes. A divisor or an
// exponent stays too, since the operator is far cheaper when that is known.
func withConstants(arm *ir.Body, replace func(prim.Value) ir.Atom) *ir.Body {
	var m ir.Mapper
	m.OnAtom = func(a ir.Atom) ir.Atom {
		if a.IsVar() || a.Const.Type == prim.Unit {
			return a
		}
		return replace(a.Const)
	}
	m.OnParam = func(p ir.Param) ir.Param { return p }
	m.OnDimIndex = func(dim ir.DimIndex) ir.DimIndex {
		dim.Start = m.Atom(dim.Start)
		return dim
	}
	m.OnApply = func(e *ir.Apply) *ir.Apply {
		if e.Op.Divides() || e.Op == prim.Pow {
			return &ir.Apply{Op: e.Op, Type: e.Type, Args: []ir.Atom{m.Atom(e.Args[0]), e.Args[1]}}
		}
		return m.InApply(e)
	}
	return m.Body(arm)
}

// armOf returns the one arm that stands for a family.
func (f *function) armOf(kin *family, cell ir.Atom) *ir.Body {
	if !slices.Contains(kin.varies, true) {
		return f.body(kin.body)
	}
	return f.b.Nested(func() []ir.Atom {
		slots := kin.slots
		return f.b.Splice(withConstants(kin.body, func(c prim.Value) ir.Atom {
			s := slots[0]
			if slots = slots[1:]; s == nil {
				return ir.Const(c)
			}
			return s.read(cell)
		}))
	})
}

// withPooledLiterals makes an arm take the literals that it reads or yields from the pool. Arms
// that differ in those then differ only in offsets, and the literals are no parameters of the kernel.
func (f *function) withPooledLiterals(arm *ir.Body) *ir.Body {
	return f.b.Nested(func() []ir.Atom {
		for _, stm := range arm.Stms {
			switch read, isRead := stm.Exp.(*ir.Index); {
			case isRead && f.literals[read.Array] != nil && stm.Results[0].Type.IsScalar():
				f.b.Emit(stm.Binding(stm.Results, &ir.Index{Array: f.viewOf(f.literals[read.Array]).Name, Slice: read.Slice}))
			case ir.Is[*ir.ArrayConst](stm) && f.literals[stm.Results[0].Name] != nil:
				f.b.Bind(stm.Results, &ir.Manifest{Array: f.viewOf(stm).Name})
			default:
				f.b.Emit(stm)
			}
		}
		results := slices.Clone(arm.Results)
		for i, result := range results {
			if literal := f.literals[result.Name]; literal != nil && !f.classes.Exclusive(result.Name) && !slices.Contains(arm.Stms, literal) {
				results[i] = f.viewOf(literal)
			}
		}
		return results
	})
}
