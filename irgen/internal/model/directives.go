package model

import (
	"go/ast"
	"go/token"
	"iter"
	"strings"
)

// directive is a comment line such as "//ir:variant Exp".
type directive struct {
	pos  token.Pos
	verb string
	args []string
}

func directives(doc *ast.CommentGroup) iter.Seq[directive] {
	return func(yield func(directive) bool) {
		if doc == nil {
			return
		}
		for _, line := range doc.List {
			rest, ok := strings.CutPrefix(line.Text, "//ir:")
			if words := strings.Fields(rest); ok && len(words) > 0 && !yield(directive{line.Pos(), words[0], words[1:]}) {
				return
			}
		}
	}
}

func (d directive) is(verb string, args int) bool { return d.verb == verb && len(d.args) == args }

func (l *loader) reject(d directive) {
	l.fail(d.pos, "unknown or misplaced directive //ir:%s", strings.Join(append([]string{d.verb}, d.args...), " "))
}

func (l *loader) packageDirectives(file *ast.File) {
	for d := range directives(file.Doc) {
		switch {
		case d.is("package", 1):
			l.schema.Path = d.args[0]
		case d.is("text", 0):
			l.schema.Text = true
		default:
			l.reject(d)
		}
	}
}

func (l *loader) typeDirectives(t declaration) {
	for d := range directives(t.doc) {
		switch {
		case d.is("variant", 1) && t.Kind == Struct:
			sum := l.byName[d.args[0]]
			if sum == nil || sum.Kind != Sum {
				l.fail(d.pos, "%s is not an interface of the schema", d.args[0])
				continue
			}
			t.Of, t.Pointer = sum, true
			sum.Variants = append(sum.Variants, t.Type)
		case d.is("extern", 1) && strings.Contains(d.args[0], "."):
			path, pointer := strings.CutPrefix(d.args[0], "*")
			dot := strings.LastIndex(path, ".")
			t.Kind, t.Pointer, t.Package, t.Foreign = Extern, pointer, path[:dot], path[dot+1:]
		case d.verb == "stage" && len(d.args) > 0 && t.Kind == Struct:
			t.Stages = l.stages(d.pos, d.args...)
		case d.is("atom", 0) && t.Kind == Struct:
			l.schema.Atom = t.Type
		case d.is("text", 1) && d.args[0] == "custom" && t.Kind == Struct:
			t.CustomText = true
		case d.is("text", 1) && d.args[0] == "lines":
			t.Lines = true
		case d.is("text", 1) && d.args[0] == "required" && t.Kind == Struct:
			t.Required = true
		default:
			l.reject(d)
		}
	}
}
