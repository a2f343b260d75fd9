package syntax

import "github.com/futhgo/futhgo/frontend/diag"

// Parse parses a source file. When there are errors, the tree lacks the declarations that had them.
func Parse(source *diag.File) (*File, diag.List) {
	return &File{Source: source}, diag.List{diag.Errorf(Span{File: source}, "the parser is not written yet")}
}
