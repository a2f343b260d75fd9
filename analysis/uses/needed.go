package uses

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Counts has the number of uses of each name. Going backwards through a body and adding
// the statements whose results are used finds what is live.
type Counts map[ir.Name]int

// In counts the uses in some nodes.
func In(nodes ...ir.Node) Counts {
	c := Counts{}
	c.Add(nodes...)
	return c
}

// BeyondLoads counts the uses in a node that are not the array of a read of one element.
func BeyondLoads(n ir.Node) Counts {
	c := In(n)
	ir.Each(n, func(stm *ir.Stm) {
		if effects.IsLoad(stm) {
			c[stm.Exp.(*ir.Index).Array]--
		}
	})
	return c
}

// Add counts the uses in more nodes.
func (c Counts) Add(nodes ...ir.Node) {
	for _, n := range nodes {
		ir.EachUse(n, func(name ir.Name) { c[name]++ })
	}
}

// Has reports whether a variable is used.
func (c Counts) Has(p ir.Param) bool { return c[p.Name] > 0 }

// NeededFor returns the statements of a body that some of its values depend on.
func NeededFor(body *ir.Body, values ...ir.Atom) []*ir.Stm {
	return Prune(body, values, func(stm *ir.Stm, _ Counts) *ir.Stm { return stm }).Stms
}

// Prune returns the part of a body that yields some values. Trim may give it less
// of a statement, knowing which of its results are used.
func Prune(body *ir.Body, values []ir.Atom, trim func(*ir.Stm, Counts) *ir.Stm) *ir.Body {
	part := &ir.Body{Results: values}
	used := In(part)
	for _, stm := range slices.Backward(body.Stms) {
		if slices.ContainsFunc(stm.Results, used.Has) {
			stm = trim(stm, used)
			part.Stms = append(part.Stms, stm)
			used.Add(stm)
		}
	}
	slices.Reverse(part.Stms)
	return part
}

// Definitions has the statement that binds each name.
type Definitions map[ir.Name]*ir.Stm

// DefinitionsIn finds those at any depth.
func DefinitionsIn(n ir.Node) Definitions {
	d := Definitions{}
	ir.Each(n, func(stm *ir.Stm) { d.Add(stm) })
	return d
}

// Add records the results of statements.
func (d Definitions) Add(stms ...*ir.Stm) {
	for _, stm := range stms {
		ir.Record(d, stm.Results, stm)
	}
}

// Exp returns the expression that binds a name, or nil.
func (d Definitions) Exp(name ir.Name) ir.Exp {
	if def := d[name]; def != nil {
		return def.Exp
	}
	return nil
}

// Apply returns the application of one of some operators that defines a, or nil.
func (d Definitions) Apply(a ir.Atom, ops ...prim.Op) *ir.Apply {
	if e, ok := d.Exp(a.Name).(*ir.Apply); ok && slices.Contains(ops, e.Op) {
		return e
	}
	return nil
}
