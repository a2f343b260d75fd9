package unused

import (
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Check returns a warning for each name that def binds and never uses.
func Check(def *typed.Def) diag.List {
	c := checker{used: map[*typed.Binding]bool{}, sizesSeen: map[typed.Exp]bool{}}
	c.function(def.Params, def.Result)
	c.exp(def.Body)
	var warnings diag.List
	for _, name := range c.bound {
		if !c.used[name] && !name.Invented && !strings.HasPrefix(name.Name, "_") {
			warnings.Add(diag.Warningf(name.Span, "`%s` is never used", name.Name)).Hintf("if that is meant, call it `_%s`", name.Name)
		}
	}
	return warnings
}

type checker struct {
	bound     []*typed.Binding
	used      map[*typed.Binding]bool
	sizesSeen map[typed.Exp]bool // sizes are shared between types
}

func (c *checker) exp(e typed.Exp) {
	switch e := e.(type) { // partial
	case *typed.Var:
		c.used[e.Binding] = true
	case *typed.Apply:
		for _, leaf := range e.Leaves {
			c.exp(leaf)
		}
		if e.Leaves != nil {
			return
		}
	case *typed.Let:
		c.pattern(e.Pattern)
	case *typed.LetFunc:
		c.bound = append(c.bound, e.Def.Binding)
		c.function(e.Def.Params, e.Def.Result)
	case *typed.Lambda:
		c.function(e.Params, e.Result)
	case *typed.Match:
		for _, arm := range e.Arms {
			c.pattern(arm.Pattern)
		}
	case *typed.Loop:
		// A loop's parameter is also its result, so it is never idle.
		c.sizes(e.Param.Info().Type)
		if form, ok := e.Form.(*typed.ForIn); ok {
			c.pattern(form.Elem)
		}
	case *typed.Ascribe, *typed.Coerce:
		c.sizes(e.Info().Type)
	}
	typed.EachChild(e, c.exp)
}

func (c *checker) function(params []typed.Pattern, result typed.Result) {
	for _, param := range params {
		c.pattern(param)
	}
	c.sizes(result.Type)
}

func (c *checker) pattern(p typed.Pattern) {
	typed.EachName(p, func(name *typed.Binding) { c.bound = append(c.bound, name) })
	c.sizes(p.Info().Type)
}

func (c *checker) sizes(t typed.Type) {
	typed.EachSize(t, func(size typed.Exp) {
		if !c.sizesSeen[size] {
			c.sizesSeen[size] = true
			c.exp(size)
		}
	})
}
