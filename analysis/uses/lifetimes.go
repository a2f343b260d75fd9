package uses

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// Lifetimes are positions among the statements of a body. Its results come after them all.
type Lifetimes struct {
	// LastUse has that of each array that a statement of the body binds, or else zero.
	LastUse map[ir.Name]int
	// Overwritten has, for each statement, the first later one that consumes memory that
	// it uses. The statement can sink only to before that.
	Overwritten []int
}

// LifetimesIn analyses a body of the function that classes are for. It looks callees up in funs.
func LifetimesIn(body *ir.Body, classes *alias.Classes, funs map[string]*ir.Fun) Lifetimes {
	at := len(body.Stms)
	l := Lifetimes{map[ir.Name]int{}, slices.Repeat([]int{math.MaxInt}, at+1)}
	for _, stm := range body.Stms {
		for _, p := range stm.Results {
			if p.Type.IsArray() {
				l.LastUse[p.Name] = 0
			}
		}
	}
	// nextConsumer has, for a class, the first statement after the present one that consumes it.
	nextConsumer := map[ir.Name]int{}
	var consumed []ir.Name
	var w ir.Walker
	w.OnUse = func(name ir.Name) {
		if last, own := l.LastUse[name]; own && last < at {
			l.LastUse[name] = at
		}
		if classes.Consumed(name) && nextConsumer[classes.Class(name)] > at {
			l.Overwritten[at] = min(l.Overwritten[at], nextConsumer[classes.Class(name)])
		}
	}
	w.OnStm = func(stm *ir.Stm) bool {
		if effects.Of(stm).Has(effects.Consumes | effects.Calls) {
			consumed = append(consumed, ir.AliasingOf(stm.Exp, funs).Consumed...)
		}
		return true
	}
	w.AtomList(body.Results)
	for at--; at >= 0; at-- {
		consumed = consumed[:0]
		w.Stm(body.Stms[at])
		for _, array := range consumed {
			nextConsumer[classes.Class(array)] = at
		}
	}
	return l
}
