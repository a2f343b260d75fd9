package coverage

import (
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Check reports each match and pattern in def that some value escapes.
func Check(def *typed.Def) diag.List {
	var c checker
	c.irrefutable(def.Params...)
	c.exp(def.Body)
	return c.errors
}

type checker struct {
	errors diag.List
	steps  int // of the present search
}

// escapes describes the values of type t that match no row, or returns "".
func (c *checker) escapes(at diag.Span, rows []row, t typed.Type) string {
	c.steps = 0
	examples := c.missing(rows, []typed.Type{t})
	if c.steps > limits.MatchSteps && examples == nil {
		c.errors.Add(diag.Errorf(at, "more than %d steps are needed to tell whether this matches every value", limits.MatchSteps)).
			Hintf("end with `case _ -> ...`")
	}
	return describe(examples)
}

func (c *checker) exp(e typed.Exp) {
	switch e := e.(type) { // partial
	case *typed.Match:
		rows := make([]row, len(e.Arms))
		for i, arm := range e.Arms {
			rows[i] = row{arm.Pattern}
		}
		if escaped := c.escapes(e.Span, rows, e.Value.Info().Type); escaped != "" {
			c.errors.Add(diag.Errorf(e.Span.To(e.Value.Info().Span), "this `match` has no case for %s", escaped)).
				Hintf("add what is missing, or end with `case _ -> ...`")
		}
	case *typed.Let:
		c.irrefutable(e.Pattern)
	case *typed.LetFunc:
		c.irrefutable(e.Def.Params...)
	case *typed.Lambda:
		c.irrefutable(e.Params...)
	case *typed.Loop:
		c.irrefutable(e.Param)
		if form, ok := e.Form.(*typed.ForIn); ok {
			c.irrefutable(form.Elem)
		}
	}
	typed.EachChild(e, c.exp)
}

func (c *checker) irrefutable(patterns ...typed.Pattern) {
	for _, p := range patterns {
		if matchesAll(p) {
			continue
		}
		if escaped := c.escapes(p.Info().Span, []row{{p}}, p.Info().Type); escaped != "" {
			c.errors.Add(diag.Errorf(p.Info().Span, "this pattern must match every value, but it misses %s", escaped)).
				Hintf("bind a name here, and take it apart with `match`")
		}
	}
}

// describe lists one-column examples in a sentence.
func describe(examples []example) string {
	var texts []string
	for _, e := range examples[:min(len(examples), maxExamples-1)] {
		texts = append(texts, "`"+e[0]+"`")
	}
	if len(examples) >= maxExamples {
		texts = append(texts, "others")
	}
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " or " + texts[last]
	}
	return strings.Join(texts, "")
}
