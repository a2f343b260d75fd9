package syntax

import (
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
)

// maxErrors bounds the errors of one file; further ones are mostly consequences.
const maxErrors = 20

// Parse parses a source file. When there are errors, the tree lacks the declarations that had them.
func Parse(source *diag.File) (*File, diag.List) { return newParser(source, false).wholeFile() }

// Skim is Parse for a file that is known to be right, and of which little will be used. It stops at the name of
// each value, and leaves the rest to Finish. No declaration may start with an attribute or with `let`.
func Skim(source *diag.File) (*File, diag.List) { return newParser(source, true).wholeFile() }

func (p *parser) wholeFile() (*File, diag.List) {
	source := p.file
	file := &File{Source: source}
	docs := p.docs[0]
	isAboutFile := len(docs) > 1 || len(docs) == 1 && (p.is(tokEOF) || p.is(tokImport) || p.is(tokOpen))
	if isAboutFile || len(docs) == 1 && strings.Count(source.Text[docs[0].End:p.token().start], "\n") > 1 {
		file.Doc = docText(docs[0])
	}
	if isAboutFile {
		p.docs[0] = docs[1:]
		p.tokens[0].hasDoc = len(docs) > 1
	}
	file.Decs = sequence(p, tokEOF, startsDec, p.dec)
	file.Imports = p.imports
	return file, p.finish()
}

// SkimSpecs is Skim for a file that is the inside of a module type.
func SkimSpecs(source *diag.File) ([]Spec, diag.List) {
	p := newParser(source, true)
	specs := sequence(p, tokEOF, startsSpec, p.spec)
	return specs, p.finish()
}

type parser struct {
	file    *diag.File
	tokens  []token
	docs    map[int][]Span
	next    int // index of the current token
	depth   int
	imports []*ImportModule
	errors  diag.List
	skims   bool
}

func newParser(source *diag.File, skims bool) *parser {
	l := lex(source)
	return &parser{file: source, tokens: l.tokens, docs: l.docs, errors: l.errors, skims: skims}
}

func (p *parser) finish() diag.List {
	if len(p.errors) == 0 {
		for i, t := range p.tokens {
			if t.hasDoc {
				p.errors.Add(diag.Errorf(p.docs[i][0], "a documentation comment must come just before a declaration")).
					Hintf("start an ordinary comment with `--` and no `|`")
			}
		}
	}
	errors := p.errors.Sorted()
	return errors[:min(len(errors), maxErrors)]
}

func (p *parser) token() token         { return p.tokens[p.next] }
func (p *parser) peek(ahead int) token { return p.tokens[min(p.next+ahead, len(p.tokens)-1)] }
func (p *parser) is(k kind) bool       { return p.tokens[p.next].kind == k }
func (p *parser) text(t token) string  { return p.file.Text[t.start:t.end] }
func (p *parser) span(t token) Span    { return Span{File: p.file, Start: t.start, End: t.end} }
func (p *parser) here() Span           { return p.span(p.token()) }

func (p *parser) isSymbol(symbol string) bool { return p.is(tokSymbol) && p.text(p.token()) == symbol }

// touches reports whether the current token follows the last with no space between.
func (p *parser) touches() bool { return p.tokens[p.next-1].end == p.token().start }

// since returns the span from start to the end of the last token taken.
func (p *parser) since(start Span) Span {
	start.End = p.tokens[p.next-1].end
	return start
}

// advance takes the current token, which is not tokEOF.
func (p *parser) advance() Span {
	span := p.here()
	p.next++
	return span
}

func (p *parser) accept(k kind) bool {
	if !p.is(k) {
		return false
	}
	p.next++
	return true
}

func (p *parser) acceptSymbol(symbol string) bool { return p.isSymbol(symbol) && p.accept(tokSymbol) }

func (p *parser) expect(k kind) Span {
	if !p.is(k) {
		p.fail(p.unexpected("`" + spelling[k] + "`"))
	}
	return p.advance()
}

// expectFor takes the token that continues or closes the phrase started by opener.
func (p *parser) expectFor(k kind, opener Span) {
	if !p.accept(k) {
		p.fail(p.unexpected("`"+spelling[k]+"`").Notef(opener, "to go with this `%s`", opener.Source()))
	}
}

func (p *parser) unexpected(wanted string) *diag.Diagnostic {
	found := p.token()
	if found.kind == tokEOF && p.next > 0 {
		end := p.tokens[p.next-1].end
		return diag.Errorf(Span{File: p.file, Start: end, End: end}, "unexpected end of file; expected %s", wanted)
	}
	problem := diag.Errorf(p.here(), "unexpected `%.80s`; expected %s", p.text(found), wanted)
	if text := p.text(found); found.kind == tokSymbol && wanted == "`=`" && strings.HasPrefix(text, "=") && text != "==" {
		problem.Hintf("`%s` reads as one operator; put a space after `=`", text)
	}
	return problem
}

// bailout unwinds the parser to the enclosing sequence of declarations or specs.
type bailout struct{}

func (p *parser) fail(problem *diag.Diagnostic) {
	if !p.is(tokInvalid) {
		p.errors.Add(problem)
	}
	panic(bailout{})
}

// enter and leave bracket each step of recursion.
func (p *parser) enter() {
	if p.depth++; p.depth > limits.Nesting {
		p.fail(diag.Errorf(p.here(), "this is nested more than %d levels deep", limits.Nesting).
			Hintf("name some of the inner parts with `let` or `def`"))
	}
}

func (p *parser) leave() { p.depth-- }

// sequence parses items up to closer, which it leaves. After an error it resumes at the next item.
func sequence[T any](p *parser, closer kind, starts func(kind) bool, item func() T) []T {
	var items []T
	for !p.is(closer) && !p.is(tokEOF) {
		first := p.next
		if !p.attempt(func() { items = append(items, item()) }) {
			p.resynchronise(first, closer, starts)
		}
	}
	return items
}

func (p *parser) attempt(parse func()) (ok bool) {
	depth := p.depth
	defer func() {
		if ok {
			return
		}
		if cause := recover(); cause != (bailout{}) {
			panic(cause)
		}
		p.depth = depth
	}()
	parse()
	return true
}

// resynchronise skips the rest of the broken item that starts at token first.
func (p *parser) resynchronise(first int, closer kind, starts func(kind) bool) {
	if len(p.errors) >= maxErrors {
		p.next = len(p.tokens) - 1
		return
	}
	failed := max(p.next, first+1)
	braces := 0
	for p.next = first; !p.is(tokEOF); p.next++ {
		k := p.token().kind
		if p.next >= failed && braces == 0 && (k == closer || starts(k) && p.startsLine()) {
			return
		}
		if k == tokLBrace {
			braces++
		} else if k == tokRBrace && braces > 0 {
			braces--
		}
	}
}

// startsLine keeps a reserved word that is misused as a name from being taken for a declaration.
func (p *parser) startsLine() bool {
	return strings.Contains(p.file.Text[p.tokens[p.next-1].end:p.token().start], "\n")
}

// commaList parses `a, b, c` with an optional trailing comma, and the closer of opener.
func commaList[T any](p *parser, opener Span, closer kind, item func() T) []T {
	var items []T
	for !p.is(closer) {
		items = append(items, item())
		if !p.accept(tokComma) {
			break
		}
	}
	p.expectFor(closer, opener)
	return items
}

// tupleRest parses what follows the first element of a tuple, from the comma to the parenthesis.
func tupleRest[T any](p *parser, opener Span, first T, item func() T) []T {
	p.expect(tokComma)
	elems := append(make([]T, 0, 4), first, item())
	for p.accept(tokComma) && !p.is(tokRParen) {
		elems = append(elems, item())
	}
	p.expectFor(tokRParen, opener)
	p.limitFields(opener, len(elems))
	return elems
}

// fieldList parses the fields of a record, and its closing brace.
func fieldList[T any](p *parser, opener Span, field func() T) []T {
	fields := commaList(p, opener, tokRBrace, field)
	p.limitFields(opener, len(fields))
	return fields
}

func (p *parser) limitFields(opener Span, count int) {
	if count > limits.Fields {
		p.fail(diag.Errorf(opener, "a record or tuple can have at most %d fields", limits.Fields).Hintf("use an array for many values of one type"))
	}
}

// doc claims the documentation comment before the current token.
func (p *parser) doc() string {
	if !p.token().hasDoc {
		return ""
	}
	docs := p.docs[p.next]
	p.tokens[p.next].hasDoc = len(docs) > 1 // the earlier ones document nothing
	return docText(docs[len(docs)-1])
}
