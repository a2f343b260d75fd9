package limits

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// A Gauge measures types as trees, in time that depends only on how large they are as graphs.
type Gauge struct {
	// Follow, if set, returns what a type variable stands for, and any other type as it is.
	Follow func(typed.Type) typed.Type

	known map[typed.Type]extent
}

type extent struct{ parts, depth int }

// worthKeeping is the number of parts from which a table is quicker than counting again.
const worthKeeping = 32

// Check returns the error, if t is too large or too deep.
func (g *Gauge) Check(at diag.Span, t typed.Type) *diag.Diagnostic {
	switch e := g.measure(t, 0); {
	case e.depth > TypeDepth:
		return TypeTooDeep(at)
	case e.parts > TypeParts:
		return TypeTooLarge(at)
	}
	return nil
}

func (g *Gauge) measure(t typed.Type, level int) extent {
	if g.Follow != nil {
		t = g.Follow(t)
	}
	e := extent{parts: 1}
	if _, isPrim := t.(typed.Prim); isPrim || level > TypeDepth {
		return e
	}
	if known, ok := g.known[t]; ok {
		return known
	}
	subst.EachPart(t, func(part typed.Type) {
		if e.parts <= TypeParts {
			inner := g.measure(part, level+1)
			e = extent{e.parts + inner.parts, max(e.depth, inner.depth+1)}
		}
	})
	if e.parts >= worthKeeping && level+e.depth <= TypeDepth { // else the count was cut short
		if g.known == nil {
			g.known = map[typed.Type]extent{}
		}
		g.known[t] = e
	}
	return e
}

// CheckSizes returns the error, if the sizes in t have too many different parts.
func CheckSizes(at diag.Span, t typed.Type) *diag.Diagnostic {
	seen := map[typed.Exp]bool{}
	var visit func(typed.Exp)
	visit = func(e typed.Exp) {
		if _, isVar := e.(*typed.Var); !isVar && e != nil && !seen[e] && len(seen) <= TypeParts {
			seen[e] = true
			typed.EachChild(e, visit)
		}
	}
	if typed.EachSize(t, visit); len(seen) > TypeParts {
		return diag.Errorf(at, "the sizes in this type have more than %d parts", TypeParts).Hintf("declare the result with `[]` for a size")
	}
	return nil
}
