package syntax

import "github.com/futhgo/futhgo/frontend/diag"

// An openLet is a binding whose body is still to be parsed.
type openLet struct {
	node Exp
	span *Span
	body *Exp
}

// lets parses a run of bindings and their body in a loop, since generated code has very long runs.
func (p *parser) lets() Exp {
	run := make([]openLet, 0, 8)
	for p.is(tokLet) {
		keyword := p.advance()
		run = append(run, p.binding(keyword))
		if !p.is(tokLet) {
			p.expectFor(tokIn, keyword)
		}
	}
	x := p.exp()
	for i := len(run) - 1; i >= 0; i-- {
		*run[i].body, *run[i].span = x, p.since(*run[i].span)
		x = run[i].node
	}
	return x
}

func (p *parser) binding(keyword Span) openLet {
	after := p.peek(1).kind
	if p.atOperatorInParens() {
		after = p.peek(3).kind
	}
	switch {
	case p.is(tokName) && (after == tokDot || after == tokLBracket && p.indexFollows()):
		let := &LetUpdate{Span: keyword, Name: p.name()}
		p.accept(tokDot)
		let.Path = p.path()
		let.Value = p.definition()
		return openLet{let, &let.Span, &let.Body}
	case (p.is(tokName) || p.atOperatorInParens()) && (startsPatAtom(after) || after == tokLBracket || after == tokQuote):
		let := &LetFun{Span: keyword, Name: p.boundName(), TypeParams: p.typeParams(), Params: p.someParams()}
		if p.accept(tokColon) {
			let.Result = p.typ()
		}
		let.Value = p.definition()
		return openLet{let, &let.Span, &let.Body}
	}
	let := &Let{Span: keyword, Sizes: p.sizeBinders(), Pat: p.pat()}
	let.Value = p.definition()
	return openLet{let, &let.Span, &let.Body}
}

// indexFollows tells `let a[i] = v` from `let f [n] x = e`, at the name.
func (p *parser) indexFollows() bool {
	ahead := 1
	for p.peek(ahead).kind == tokLBracket && p.peek(ahead+1).kind == tokName && p.peek(ahead+2).kind == tokRBracket {
		ahead += 3
	}
	after := p.peek(ahead).kind
	return p.token().end == p.peek(1).start && !startsPatAtom(after) && after != tokQuote
}

// definition parses `= e`.
func (p *parser) definition() Exp {
	p.expect(tokEquals)
	return p.exp()
}

// sizeBinders parses `[n][m]`, or nothing.
func (p *parser) sizeBinders() []Ident {
	var sizes []Ident
	for p.is(tokLBracket) {
		opener := p.advance()
		sizes = append(sizes, p.name())
		p.expectFor(tokRBracket, opener)
	}
	return sizes
}

func (p *parser) conditional() Exp {
	keyword := p.advance()
	cond := p.exp()
	p.expectFor(tokThen, keyword)
	then := p.exp()
	p.expectFor(tokElse, keyword)
	otherwise := p.exp()
	return &If{p.since(keyword), cond, then, otherwise}
}

func (p *parser) loop() Exp {
	keyword := p.advance()
	if p.is(tokLBracket) {
		p.fail(diag.Errorf(p.here(), "a loop cannot bind sizes").Hintf("write `[]` for a size that changes"))
	}
	loop := &Loop{Pat: p.pat()}
	if p.accept(tokEquals) {
		loop.Init = p.exp()
	}
	loop.Form = p.loopForm()
	p.expectFor(tokDo, keyword)
	loop.Body = p.exp()
	loop.Span = p.since(keyword)
	return loop
}

func (p *parser) loopForm() LoopForm {
	start := p.here()
	if p.accept(tokWhile) {
		cond := p.exp()
		return &While{p.since(start), cond}
	}
	if !p.accept(tokFor) {
		p.fail(p.unexpected("`for` or `while`"))
	}
	if (p.is(tokName) || p.is(tokUnderscore)) && p.text(p.peek(1)) == "<" {
		index := identAt(p.advance())
		p.advance()
		bound := p.exp()
		return &ForRange{p.since(start), index, bound}
	}
	pat := p.pat()
	if !p.accept(tokIn) {
		p.fail(p.unexpected("`in`").Hintf("a loop runs `for i < n` or `for x in xs`"))
	}
	array := p.exp()
	return &ForIn{p.since(start), pat, array}
}

func (p *parser) match() Exp {
	keyword := p.advance()
	match := &Match{X: p.exp()}
	for len(match.Cases) == 0 || p.is(tokCase) {
		start := p.here()
		p.expectFor(tokCase, keyword)
		pat := p.patWith(p.typeTerm)
		p.expect(tokArrow)
		body := p.exp()
		match.Cases = append(match.Cases, Case{p.since(start), pat, body})
	}
	match.Span = p.since(keyword)
	return match
}

func (p *parser) lambda() Exp {
	start := p.advance()
	lambda := &Lambda{Params: p.someParams()}
	if p.accept(tokColon) {
		lambda.Result = p.typeTerm()
	}
	p.expect(tokArrow)
	lambda.Body = p.exp()
	lambda.Span = p.since(start)
	return lambda
}
