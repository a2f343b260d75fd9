package scope

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Context is the state that all parts of the checker share for one program.
type Context struct {
	Diagnostics diag.List
	// Operators holds the overloaded operators, whatever shadows them.
	Operators map[string]*typed.Binding

	lastID int
	depth  int
	errors int
}

// Enter and Leave bracket a step of recursion over the syntax.
func (c *Context) Enter(at diag.Span) {
	if c.depth++; c.depth > limits.Depth {
		Fail(limits.TooDeep(at))
	}
}

// Leave ends what Enter has begun.
func (c *Context) Leave() { c.depth-- }

// Require abandons the current declaration if there is a problem.
func Require(problem *diag.Diagnostic) {
	if problem != nil {
		Fail(problem)
	}
}

// NextID returns a positive number larger than any before it.
func (c *Context) NextID() int {
	c.lastID++
	return c.lastID
}

// NewBinding makes a name that the source spells.
func (c *Context) NewBinding(name string, kind typed.Kind, span diag.Span, t typed.Type) *typed.Binding {
	return &typed.Binding{ID: c.NextID(), Name: name, Kind: kind, Span: span, Type: t}
}

// InventSize makes a size variable that the source does not spell.
func (c *Context) InventSize(kind typed.Kind, span diag.Span) *typed.Binding {
	b := c.NewBinding("d", kind, span, typed.I64)
	b.Invented = true
	return b
}

// Warnf reports a warning.
func (c *Context) Warnf(span diag.Span, format string, args ...any) *diag.Diagnostic {
	return c.Diagnostics.Add(diag.Warningf(span, format, args...))
}

// stop is the panic that abandons a declaration, with or without a message.
type stop struct{ reason *diag.Diagnostic }

// Fail abandons the current declaration with an error.
func Fail(reason *diag.Diagnostic) { panic(stop{reason}) }

// Failf abandons the current declaration with an error that needs no notes.
func Failf(span diag.Span, format string, args ...any) { Fail(diag.Errorf(span, format, args...)) }

// Abandon gives up on the current declaration, because of an error that has been reported.
func Abandon() { panic(stop{}) }

// Attempt runs check, and reports whether it got through without being abandoned.
// Once there are too many errors it runs nothing.
func (c *Context) Attempt(check func()) bool {
	if c.errors >= limits.Errors {
		return false
	}
	depth := c.depth
	reason, ok := Try(check)
	if c.depth = depth; reason != nil {
		c.Diagnostics.Add(reason)
		if c.errors++; c.errors == limits.Errors {
			reason.Notef(diag.Span{}, "checking stops here, after %d errors", limits.Errors)
		}
	}
	return ok
}

// Try is Attempt that returns the error, if there is one, instead of reporting it.
func Try(check func()) (reason *diag.Diagnostic, ok bool) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case stop:
			reason = caught.reason
		default:
			panic(caught)
		}
	}()
	check()
	return nil, true
}
