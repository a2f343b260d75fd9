package consume

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// report records a problem, unless one is already known at that place.
func (c *checker) report(problem *diag.Diagnostic) *diag.Diagnostic {
	if !slices.ContainsFunc(c.errors, func(d *diag.Diagnostic) bool { return d.Span.Start == problem.Span.Start }) {
		c.errors.Add(problem)
	}
	return problem
}

// quoted describes a variable, or else an expression.
func quoted(name string) string {
	if name == "" {
		return "this value"
	}
	return "`" + name + "`"
}

func (b *block) describe() string {
	if b.owner == nil {
		return "a temporary"
	}
	return quoted(b.owner.Name)
}

// explainConsumed reports a problem with the variable name, whose block b was consumed.
func (c *checker) explainConsumed(problem *diag.Diagnostic, name string, b *block) {
	where := b.consumed
	if where.reported {
		return
	}
	where.reported = true
	if where.name == name && name != "" {
		problem.Notef(where.span, "it is consumed here")
	} else {
		problem.Notef(where.span, "%s is consumed here, and the two may share memory", quoted(where.name))
	}
	c.report(problem).Hintf("consume a copy instead: `copy %s`", cmp.Or(b.consumed.name, "(...)"))
}

func (c *checker) stillNeeded(e typed.Exp, b *block) {
	name := nameOf(e)
	c.explainConsumed(diag.Errorf(e.Info().Span, "%s is consumed while it is still needed here", quoted(name)), name, b)
}

func (c *checker) cannotConsume(e typed.Exp, b *block) {
	name := nameOf(e)
	subject := "it"
	if b.owner != nil && b.owner.Name != name {
		subject = "it may share memory with " + b.describe() + ", which"
	}
	reason := "comes from outside the enclosing " + c.body.kind
	hint := "consume a copy instead: `copy " + cmp.Or(name, "(...)") + "`"
	if b.borrowed && b.owner != nil && b.owner.Kind == typed.Global {
		reason = "is a top-level constant"
	} else if b.borrowed && b.owner != nil {
		reason = "is a parameter with no `*` in its type"
		if !holdsFunction(b.owner.Type) {
			hint = "put `*` before the type of " + b.describe() + ", or " + hint
		}
	}
	problem := c.report(diag.Errorf(e.Info().Span, "%s cannot be consumed: %s %s", quoted(name), subject, reason))
	if b.owner != nil {
		problem.Notef(b.owner.Span, "%s is bound here", b.describe())
	}
	problem.Hint = hint
}
