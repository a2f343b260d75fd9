package driver

import (
	"strings"

	"github.com/futhgo/futhgo/driver/futhark"
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/transform"
)

// A Diagnostic is one problem in the source.
type Diagnostic struct {
	// Warning is set if it does not stop compilation.
	Warning bool
	// It is about the text from Start up to End. Both are zero if that is the whole program.
	Start, End futhark.Position
	Message    string
	// Hint says what to try, and may be empty.
	Hint  string
	Notes []Note

	rendered string
}

// A Note adds a fact to a diagnostic, usually about another place.
type Note struct {
	Start, End futhark.Position
	Message    string

	_ [0]func() // so that fields of any type can be added
}

// String returns the diagnostic as the command line prints it, with its source line.
func (d Diagnostic) String() string {
	if d.rendered == "" {
		return d.Start.String() + ": " + d.Message
	}
	return d.rendered
}

// Diagnostics are those of one compilation, in order of position.
type Diagnostics []Diagnostic

func (ds Diagnostics) Error() string {
	texts := make([]string, len(ds))
	for i, d := range ds {
		texts[i] = d.String()
	}
	return strings.Join(texts, "\n\n")
}

func fromFrontend(d *diag.Diagnostic) Diagnostic {
	converted := Diagnostic{Warning: d.Severity == diag.Warning, Message: d.Message, Hint: d.Hint, rendered: d.String()}
	converted.Start, converted.End = ends(d.Span)
	for _, note := range d.Notes {
		start, end := ends(note.Span)
		converted.Notes = append(converted.Notes, Note{Start: start, End: end, Message: note.Message})
	}
	return converted
}

func ends(span diag.Span) (start, end futhark.Position) {
	if span.File != nil {
		start.File, end.File = span.File.Name, span.File.Name
		start.Line, start.Column = span.File.LineColumn(span.Start)
		end.Line, end.Column = span.File.LineColumn(span.End)
	}
	return start, end
}

func fromUnsupported(u *transform.Unsupported) Diagnostic {
	position := futhark.Position(u.Pos.User())
	return Diagnostic{Start: position, End: position, Message: u.What + " is not supported", rendered: u.Error()}
}
