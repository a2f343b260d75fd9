package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a diagnostic stops compilation.
type Severity uint8

// The severities. Only an Error stops compilation.
const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string {
	if s == Warning {
		return "warning"
	}
	return "error"
}

// A Diagnostic is one problem in the source.
type Diagnostic struct {
	Severity Severity
	Span     Span
	Message  string // starts in lower case, with code in `backquotes`
	Notes    []Note
	Hint     string // what to try, or ""
}

// A Note adds a fact to a diagnostic, usually about another place.
type Note struct {
	Span    Span // may be zero
	Message string
}

// Errorf returns an error at span.
func Errorf(span Span, format string, args ...any) *Diagnostic {
	return &Diagnostic{Severity: Error, Span: span, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a warning at span.
func Warningf(span Span, format string, args ...any) *Diagnostic {
	return &Diagnostic{Severity: Warning, Span: span, Message: fmt.Sprintf(format, args...)}
}

// Notef adds a note to d and returns d.
func (d *Diagnostic) Notef(span Span, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{span, fmt.Sprintf(format, args...)})
	return d
}

// Hintf sets the hint of d and returns d.
func (d *Diagnostic) Hintf(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// String renders d without colour.
func (d *Diagnostic) String() string { return List{d}.Error() }

// A List is the diagnostics of one compilation.
type List []*Diagnostic

// Add appends d to the list and returns d, so that notes can be chained on.
func (l *List) Add(d *Diagnostic) *Diagnostic {
	*l = append(*l, d)
	return d
}

// HasErrors reports whether anything in l is more than a warning.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d *Diagnostic) bool { return d.Severity == Error })
}

// Sorted returns l ordered by file name and position, without repeats.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, compare)
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return compare(a, b) == 0 })
}

func compare(a, b *Diagnostic) int {
	return cmp.Or(
		cmp.Compare(fileName(a.Span), fileName(b.Span)),
		cmp.Compare(a.Span.Start, b.Span.Start),
		cmp.Compare(a.Severity, b.Severity),
		cmp.Compare(a.Message, b.Message),
	)
}

func fileName(s Span) string {
	if s.File == nil {
		return ""
	}
	return s.File.Name
}

// Error renders l without colour, so that a List can travel as an error.
func (l List) Error() string { return strings.TrimSuffix(l.Render(Plain), "\n") }
