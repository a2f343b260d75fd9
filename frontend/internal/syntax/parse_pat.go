package syntax

func (p *parser) pat() Pat { return p.patWith(p.typ) }

// patWith parses a pattern, and its ascription with typ: after `case` an arrow is not part of the type.
func (p *parser) patWith(typ func() Type) Pat {
	p.enter()
	start := p.here()
	var pat Pat
	switch {
	case p.is(tokAttr):
		attr := p.attribute()
		inner := p.patWith(typ)
		pat = &AttrPat{p.since(start), attr, inner}
	case p.is(tokConstructor):
		construct := &ConstructPat{Name: p.constructor()}
		for startsPatAtom(p.token().kind) || p.isSymbol("-") {
			construct.Args = append(construct.Args, p.patAtom())
		}
		construct.Span = p.since(start)
		pat = construct
	default:
		pat = p.patAtom()
	}
	if p.accept(tokColon) {
		t := typ()
		pat = &AscribePat{p.since(start), pat, t}
	}
	p.leave()
	return pat
}

func startsPatAtom(k kind) bool {
	switch k {
	case tokName, tokUnderscore, tokLParen, tokLBrace, tokConstructor, tokInt, tokFloat, tokChar, tokTrue, tokFalse:
		return true
	}
	return false
}

func (p *parser) params() []Pat {
	var params []Pat
	for startsPatAtom(p.token().kind) {
		params = append(params, p.patAtom())
	}
	return params
}

func (p *parser) someParams() []Pat {
	if !startsPatAtom(p.token().kind) {
		p.fail(p.unexpected("a parameter"))
	}
	return p.params()
}

func (p *parser) patAtom() Pat {
	start := p.here()
	switch {
	case p.is(tokName) || p.atOperatorInParens():
		name := p.boundName()
		return &NamePat{p.since(start), name}
	case p.accept(tokUnderscore):
		return &WildPat{start}
	case p.is(tokConstructor):
		return &ConstructPat{Span: start, Name: p.constructor()}
	case p.accept(tokLBrace):
		fields := fieldList(p, start, p.fieldPat)
		return &RecordPat{p.since(start), fields}
	case p.accept(tokLParen):
		if p.accept(tokRParen) {
			return &TuplePat{Span: p.since(start)}
		}
		first := p.pat()
		if p.is(tokComma) {
			elems := tupleRest(p, start, first, p.pat)
			return &TuplePat{p.since(start), elems}
		}
		p.expectFor(tokRParen, start)
		return &ParensPat{p.since(start), first}
	}
	negative := (p.peek(1).kind == tokInt || p.peek(1).kind == tokFloat) && p.acceptSymbol("-")
	literal := p.literal()
	if literal == nil {
		problem := p.unexpected("a pattern")
		if p.token().kind.isKeyword() {
			problem.Hintf("`%s` is a reserved word", start.Source())
		}
		p.fail(problem)
	}
	return &LitPat{p.since(start), negative, literal}
}

func (p *parser) fieldPat() FieldPat {
	named := p.is(tokName)
	name := p.field()
	if !named || p.is(tokEquals) {
		p.expect(tokEquals)
		return FieldPat{name, p.pat()}
	}
	var pat Pat = &NamePat{name.Span, name}
	if p.accept(tokColon) {
		t := p.typ()
		pat = &AscribePat{p.since(name.Span), pat, t}
	}
	return FieldPat{name, pat}
}
