package sizes

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// causality follows a finished tree in the order of evaluation, and checks that no
// value is made from a type before the unknown sizes in that type are computed.
type causality struct {
	*sizer
	computed map[*typed.Binding]bool
	order    []*typed.Binding
	// fine remembers types that passed, until something is forgotten.
	fine map[typed.Type]bool
}

func (s *sizer) checkCausality(def *typed.Def) {
	c := causality{sizer: s, computed: map[*typed.Binding]bool{}, fine: map[typed.Type]bool{}}
	c.exp(def.Body)
}

func (c *causality) compute(sizes ...*typed.Binding) {
	for _, size := range sizes {
		c.computed[size] = true
		c.order = append(c.order, size)
	}
}

// apart checks expressions whose sizes are of no use to what follows them.
func (c *causality) apart(expressions ...typed.Exp) {
	mark := len(c.order)
	for _, e := range expressions {
		c.exp(e)
	}
	if len(c.order) > mark {
		for _, size := range c.order[mark:] {
			delete(c.computed, size)
		}
		c.order, c.fine = c.order[:mark], map[typed.Type]bool{}
	}
}

func (c *causality) need(span diag.Span, what string, t typed.Type) {
	if _, isPrim := t.(typed.Prim); isPrim || c.fine[t] {
		return
	}
	size := subst.FindInType(t, func(b *typed.Binding) bool {
		return b.Kind == typed.Unknown && c.variables[b] != nil && !c.computed[b]
	})
	if size != nil {
		scope.Fail(diag.Errorf(span, "the size `%s` is needed before it is computed, against the causality rule: %s has type `%s`", size.Name, what, typed.TypeString(t)).
			Notef(size.Span, "`%s` is %s", size.Name, c.variables[size].origin).
			Hintf("bind the expression that computes the size with an earlier `let`"))
	}
	c.fine[t] = true
}

func (c *causality) function(params []typed.Pattern, body typed.Exp) {
	for _, param := range params {
		c.need(param.Info().Span, "this parameter", param.Info().Type)
	}
	c.apart(body)
}

func (c *causality) exp(e typed.Exp) {
	switch e := e.(type) { // partial
	case *typed.Var:
		c.compute(e.Binds...)
		c.need(e.Span, "this", e.Type)
	case *typed.Hole:
		c.need(e.Span, "this hole", e.Type)
	case *typed.ArrayLit, *typed.Construct:
		typed.EachChild(e, c.exp)
		c.need(e.Info().Span, "this", e.Info().Type)
	case *typed.Apply:
		if e.Infix && len(e.Args) == 1 { // a section is a function from the start
			c.exp(e.Fun)
		}
		typed.EachChild(e, func(child typed.Exp) {
			c.exp(child)
			for _, arg := range e.Args {
				if arg.Value == child && arg.Size != nil {
					c.compute(arg.Size)
				}
			}
		})
	case *typed.Lambda:
		c.function(e.Params, e.Body)
	case *typed.LetFunc:
		c.function(e.Def.Params, e.Def.Body)
		c.exp(e.Body)
	case *typed.If:
		c.exp(e.Cond)
		c.apart(e.Then)
		c.apart(e.Else)
	case *typed.Match:
		c.exp(e.Value)
		for _, arm := range e.Arms {
			c.apart(arm.Body)
		}
	case *typed.Loop:
		c.exp(e.Init)
		switch form := e.Form.(type) {
		case *typed.For:
			c.exp(form.Bound)
		case *typed.ForIn:
			c.exp(form.Array)
		case *typed.While:
			c.apart(form.Cond)
		}
		c.apart(e.Body)
	default:
		typed.EachChild(e, c.exp)
	}
	c.compute(e.Info().Binds...)
}
