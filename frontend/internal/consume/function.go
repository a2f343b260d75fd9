package consume

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// closure checks a local function of type t, and returns it as a value.
func (c *checker) closure(t typed.Type, params []typed.Pattern, result typed.Type, declared bool, body typed.Exp) value {
	captured, inferred := c.function(params, result, declared, body)
	return value{blocks: captured, signature: withResult(t, len(params), inferred)}
}

// function checks a function. It returns the memory that it captures, and its result type with `*` wherever that is true.
func (c *checker) function(params []typed.Pattern, result typed.Type, declared bool, body typed.Exp) (blocks, typed.Type) {
	before := len(c.trail)
	c.enter("function")
	for _, param := range params {
		c.sizes(param.Info().Type)
		c.bind(param, c.parameter(param, false))
	}
	if declared {
		c.sizes(result)
	}
	v := c.exp(body)
	returned := returned{checker: c, span: typed.ResultSpan(body), shared: v.shared(), declared: declared, constant: len(params) == 0}
	inferred := returned.mark(result, v)
	var captured []*block
	for _, u := range c.leave() {
		captured = append(captured, u.block)
	}
	c.trail = c.trail[:before]
	return setOf(captured), inferred
}

// parameter returns new memory for a parameter. A name in it is borrowed unless
// its type has a `*`, or it has no annotation and ownedByDefault is set.
func (c *checker) parameter(p typed.Pattern, ownedByDefault bool) value {
	node := p.Info()
	owned := ownedByDefault && !node.Annotated
	if record, ok := p.(*typed.RecordPattern); ok {
		fields := make([]value, len(record.Fields))
		for i, field := range record.Fields {
			fields[i] = c.parameter(field, owned)
		}
		return value{fields: fields}
	}
	v := c.fresh(node.Type)
	starred := typed.HasUnique(node.Type)
	for _, b := range v.all() {
		b.starred, b.borrowed = starred, !starred && !owned
	}
	return v
}

// returned judges the result of a function.
type returned struct {
	*checker
	span     diag.Span
	shared   blocks // between parts of the result
	declared bool
	constant bool
}

// mark checks v against the marks of its type t, and returns t with the marks that v deserves.
func (r returned) mark(t typed.Type, v value) typed.Type {
	switch t := t.(type) {
	case *typed.Record:
		fields := slices.Clone(t.Fields)
		for i := range fields {
			fields[i].Type = r.mark(fields[i].Type, v.field(i))
		}
		return &typed.Record{Fields: fields}
	case *typed.Func:
		return withMarks(t, v.signature)
	case *typed.Array, *typed.Named, *typed.Sum:
		return subst.WithUnique(t, !r.constant && r.isOwn(v, r.declared && typed.HasUnique(t)))
	case typed.Prim:
	}
	return t
}

// isOwn reports whether nothing else can reach the memory of a leaf. If that is promised, it must be so.
func (r returned) isOwn(leaf value, promised bool) bool {
	var problem *diag.Diagnostic
	if b := leaf.blocks.find(func(b *block) bool { return b.owner != nil && b.owner.Kind == typed.Global }); b != nil {
		promised = true
		problem = diag.Errorf(r.span, "a function cannot return memory of the top-level constant %s", b.describe())
	} else if b := leaf.blocks.find(r.isForeign); b != nil {
		problem = diag.Errorf(r.span, "this result is declared with `*`, but may share memory with %s, which the function does not own", b.describe())
	} else if leaf.blocks.find(r.shared.has) != nil {
		problem = diag.Errorf(r.span, "a part of this result is declared with `*`, but may share memory with another part")
	}
	if problem != nil && promised {
		r.report(problem).Hintf("return a copy: `copy (...)`")
	}
	return problem == nil
}

// withResult replaces what a function of type t returns after count parameters.
func withResult(t typed.Type, count int, result typed.Type) typed.Type {
	if count == 0 {
		return result
	}
	function := *t.(*typed.Func)
	function.Result.Type = withResult(function.Result.Type, count-1, result)
	return &function
}

// withMarks returns t with the result marks of a signature for it.
func withMarks(t, marks typed.Type) typed.Type {
	switch t := t.(type) {
	case *typed.Func:
		if signature, known := marks.(*typed.Func); known {
			return withResult(t, 1, withMarks(t.Result.Type, signature.Result.Type))
		}
	case *typed.Record:
		fields := slices.Clone(t.Fields)
		for i := range fields {
			fields[i].Type = withMarks(fields[i].Type, fieldOf(marks, i))
		}
		return &typed.Record{Fields: fields}
	case *typed.Array, *typed.Named, *typed.Sum:
		return subst.WithUnique(t, isFresh(marks))
	case typed.Prim:
	}
	return t
}
