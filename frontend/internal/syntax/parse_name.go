package syntax

import (
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
)

func identAt(span Span) Ident { return Ident{span, span.Source()} }

func unqualified(name Ident) QualName { return QualName{Span: name.Span, Name: name} }

func (p *parser) name() Ident {
	if !p.is(tokName) {
		problem := p.unexpected("a name")
		if p.token().kind.isKeyword() {
			problem.Hintf("`%s` is a reserved word", p.text(p.token()))
		}
		p.fail(problem)
	}
	return identAt(p.advance())
}

func (p *parser) qualName() QualName {
	name := unqualified(p.name())
	for p.is(tokDot) && p.peek(1).kind == tokName {
		p.advance()
		name.Quals = append(name.Quals, name.Name)
		name.Name = p.name()
	}
	name.Span = p.since(name.Span)
	return name
}

func (p *parser) constructor() Ident {
	if !p.is(tokConstructor) {
		p.fail(p.unexpected("a constructor such as `#name`"))
	}
	span := p.advance()
	return Ident{span, span.Source()[len("#"):]}
}

// field parses a name or a decimal number.
func (p *parser) field() Ident {
	if p.is(tokName) {
		return p.name()
	}
	digits := p.text(p.token())
	if !p.is(tokInt) || strings.Trim(digits, "0123456789") != "" {
		p.fail(p.unexpected("a field name"))
	}
	if len(digits) > 1 && digits[0] == '0' {
		p.fail(diag.Errorf(p.here(), "a field number cannot start with a zero"))
	}
	return identAt(p.advance())
}

// operator parses a symbol, perhaps qualified, or a name in backquotes.
func (p *parser) operator() QualName {
	if p.is(tokBacktick) {
		opener := p.advance()
		name := p.qualName()
		p.expectFor(tokBacktick, opener)
		return name
	}
	name := QualName{Span: p.advance()}
	rest := name.Span
	for text := rest.Source(); !isSymbolStart(text[0]); text = rest.Source() {
		qual := rest
		qual.End = qual.Start + int32(strings.IndexByte(text, '.'))
		name.Quals = append(name.Quals, identAt(qual))
		rest.Start = qual.End + 1
	}
	name.Name = identAt(rest)
	return name
}

// boundOperator parses an operator where it is being defined.
func (p *parser) boundOperator() Ident {
	name := p.operator()
	if len(name.Quals) > 0 {
		p.fail(diag.Errorf(name.Span, "the operator being defined cannot be qualified"))
	}
	if symbol := name.Name.Name; symbol == "&&" || symbol == "||" {
		p.fail(diag.Errorf(name.Span, "`%s` cannot be redefined, as no function can short-circuit", symbol))
	}
	return name.Name
}

func (p *parser) atOperatorInParens() bool {
	return p.is(tokLParen) && p.peek(1).kind == tokSymbol && p.peek(2).kind == tokRParen
}

// boundName parses `name` or `(op)`.
func (p *parser) boundName() Ident {
	if !p.atOperatorInParens() {
		return p.name()
	}
	p.advance()
	name := p.boundOperator()
	p.advance()
	return name
}

// attribute parses `#[attr]`.
func (p *parser) attribute() Attr {
	opener := p.advance()
	attr := p.attr()
	p.expectFor(tokRBracket, opener)
	return attr
}

func (p *parser) attr() Attr {
	if !p.is(tokName) && !p.is(tokInt) {
		p.fail(p.unexpected("an attribute"))
	}
	p.enter()
	named := p.is(tokName)
	start := p.advance()
	attr := Attr{Name: start.Source(), Compound: named && p.is(tokLParen)}
	if attr.Compound {
		attr.Args = commaList(p, p.advance(), tokRParen, p.attr)
	}
	attr.Span = p.since(start)
	p.leave()
	return attr
}
