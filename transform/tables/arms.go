package tables

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// family is a set of arms that differ only in their constants.
type family struct {
	// body is that of the first arm, and constants are its own, in order.
	body      *ir.Body
	constants []prim.Value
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
	byShape := map[string]int{}
	for _, arm := range slices.Compact(slices.Sorted(slices.Values(winners))) {
		shape, constants := shapeOf(arms[arm])
		number, seen := byShape[shape]
		if !seen || shape == "" {
			number, byShape[shape] = len(families), len(families)
			families = append(families, &family{body: arms[arm], constants: constants, varies: make([]bool, len(constants))})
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

// shapeOf describes an arm without its constants, and returns those. The shape is
// empty if the arm does more than apply scalar operators.
func shapeOf(arm *ir.Body) (shape string, constants []prim.Value) {
	if slices.ContainsFunc(arm.Stms, func(stm *ir.Stm) bool { return !isScalarOperator(stm) }) {
		return "", nil
	}
	blanked := withConstants(arm, func(c prim.Value) ir.Atom {
		constants = append(constants, c)
		return ir.Const(prim.FromBits(c.Type, 0))
	})
	// A name of the arm's own is written as its position.
	text, own := []byte("arm"), map[ir.Name]int{}
	operands := ir.Walker{OnAtom: func(a ir.Atom) bool {
		if position, isOwn := own[a.Name]; isOwn {
			text = fmt.Appendf(text, " #%d", position)
		} else {
			text = fmt.Appendf(text, " %d:%d:%d", a.Name, a.Const.Type, a.Const.Bits)
		}
		return false
	}}
	for i, stm := range blanked.Stms {
		text = fmt.Appendf(text, ";%T %v %v", stm.Exp, stm.Results[0].Type.Elem, stm.Certs)
		if e, ok := stm.Exp.(*ir.Apply); ok {
			text = append(text, e.Op.String()...)
		}
		operands.Exp(stm.Exp)
		own[stm.Results[0].Name] = i
	}
	text = append(text, ';')
	operands.AtomList(blanked.Results)
	return string(text), constants
}

// withConstants replaces the constants of an arm of scalar operators. A divisor or an exponent
// stays, since the operator is far cheaper when that is known.
func withConstants(arm *ir.Body, replace func(prim.Value) ir.Atom) *ir.Body {
	m := ir.Mapper{OnAtom: func(a ir.Atom) ir.Atom {
		if a.IsVar() || a.Const.Type == prim.Unit {
			return a
		}
		return replace(a.Const)
	}}
	m.OnApply = func(e *ir.Apply) *ir.Apply {
		switch e.Op {
		case prim.Div, prim.Mod, prim.Quot, prim.Rem, prim.Pow:
			return &ir.Apply{Op: e.Op, Type: e.Type, Args: []ir.Atom{m.Atom(e.Args[0]), e.Args[1]}}
		default:
			return m.InApply(e)
		}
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
