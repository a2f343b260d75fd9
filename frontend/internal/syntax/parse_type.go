package syntax

func (p *parser) typ() Type {
	p.enter()
	defer p.leave()
	start := p.here()
	if p.accept(tokQuestion) {
		if !p.is(tokLBracket) {
			p.fail(p.unexpected("a size such as `[n]`"))
		}
		sizes := p.sizeBinders()
		p.expect(tokDot)
		inner := p.typ()
		return &ExistsType{p.since(start), sizes, inner}
	}
	if p.atNamedParam() {
		p.advance()
		name := p.name()
		p.advance()
		param := p.typ()
		p.expectFor(tokRParen, start)
		p.expect(tokArrow)
		result := p.typ()
		return &FuncType{p.since(start), &name, param, result}
	}
	t := p.typeTerm()
	if p.accept(tokArrow) {
		result := p.typ()
		return &FuncType{p.since(start), nil, t, result}
	}
	return t
}

// atNamedParam looks for `(name:`.
func (p *parser) atNamedParam() bool {
	return p.is(tokLParen) && p.peek(1).kind == tokName && p.peek(2).kind == tokColon
}

// typeTerm parses a type that has no arrow outside brackets.
func (p *parser) typeTerm() Type {
	p.enter()
	defer p.leave()
	start := p.here()
	switch {
	case p.acceptSymbol("*"):
		inner := p.typeTerm()
		return &UniqueType{p.since(start), inner}
	case p.is(tokLBracket):
		size := p.size()
		elem := p.typeTerm()
		return &ArrayType{p.since(start), size, elem}
	case p.is(tokConstructor):
		return p.sumType()
	case p.is(tokName):
		named := &NamedType{Name: p.qualName()}
		for startsTypeAtom(p.token().kind) || p.is(tokLBracket) {
			named.Args = append(named.Args, p.typeArg())
		}
		named.Span = p.since(start)
		return named
	}
	return p.typeAtom()
}

// size parses `[e]`, or `[]` as nil.
func (p *parser) size() Exp {
	opener := p.advance()
	if p.accept(tokRBracket) {
		return nil
	}
	size := p.exp()
	p.expectFor(tokRBracket, opener)
	return size
}

func (p *parser) typeArg() TypeArg {
	start := p.here()
	if p.is(tokLBracket) {
		size := p.size()
		return TypeArg{Span: p.since(start), Size: size}
	}
	t := p.typeAtom()
	return TypeArg{Span: t.Pos(), Type: t}
}

func (p *parser) sumType() Type {
	sum := &SumType{Span: p.here()}
	for len(sum.Constructors) == 0 || p.acceptSymbol("|") {
		constructor := Constructor{Name: p.constructor()}
		for startsTypeAtom(p.token().kind) || p.is(tokLBracket) {
			constructor.Payload = append(constructor.Payload, p.payload())
		}
		sum.Constructors = append(sum.Constructors, constructor)
	}
	sum.Span = p.since(sum.Span)
	return sum
}

// payload parses an atom or an array of one, so `#a [n]t u` has two payloads.
func (p *parser) payload() Type {
	if !p.is(tokLBracket) {
		return p.typeAtom()
	}
	p.enter()
	defer p.leave()
	start := p.here()
	size := p.size()
	elem := p.payload()
	return &ArrayType{p.since(start), size, elem}
}

func startsTypeAtom(k kind) bool { return k == tokName || k == tokLParen || k == tokLBrace }

func (p *parser) typeAtom() Type {
	start := p.here()
	switch {
	case p.is(tokName):
		name := p.qualName()
		return &NamedType{Span: name.Span, Name: name}
	case p.accept(tokLBrace):
		fields := fieldList(p, start, p.fieldType)
		return &RecordType{p.since(start), fields}
	case !p.accept(tokLParen):
		p.fail(p.unexpected("a type"))
	case p.accept(tokRParen):
		return &TupleType{Span: p.since(start)}
	}
	first := p.typ()
	if p.is(tokComma) {
		elems := tupleRest(p, start, first, p.typ)
		return &TupleType{p.since(start), elems}
	}
	p.expectFor(tokRParen, start)
	return &ParensType{p.since(start), first}
}

func (p *parser) fieldType() FieldType {
	name := p.field()
	p.expect(tokColon)
	return FieldType{name, p.typ()}
}

func (p *parser) typeParams() []TypeParam {
	var params []TypeParam
	for p.is(tokLBracket) || p.is(tokQuote) {
		param := TypeParam{IsSize: p.is(tokLBracket)}
		start := p.advance()
		if param.IsSize {
			param.Name = p.name()
			p.expectFor(tokRBracket, start)
		} else {
			param.Lift = p.liftedness()
			param.Name = p.name()
		}
		param.Span = p.since(start)
		params = append(params, param)
	}
	return params
}

func (p *parser) liftedness() Liftedness {
	switch {
	case p.accept(tokTilde):
		return SizeLifted
	case p.acceptSymbol("^"):
		return Lifted
	}
	return Unlifted
}
