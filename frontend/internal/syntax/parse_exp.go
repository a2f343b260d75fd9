package syntax

import "github.com/futhgo/futhgo/frontend/diag"

// exp parses an expression with any ascriptions and coercions after it.
func (p *parser) exp() Exp { return p.ascriptions(p.infix(levelRange)) }

func (p *parser) ascriptions(x Exp) Exp {
	for {
		switch {
		case p.accept(tokColon):
			t := p.typ()
			x = &Ascribe{p.since(x.Pos()), x, t}
		case p.accept(tokCoerce):
			t := p.typ()
			x = &Coerce{p.since(x.Pos()), x, t}
		default:
			return x
		}
	}
}

// infixLevel returns the level of the infix form that continues here, if one does.
// An operator just before `)` belongs to a section.
func (p *parser) infixLevel() level {
	switch t := p.token(); t.kind {
	case tokSymbol:
		if p.peek(1).kind != tokRParen {
			return t.level
		}
	case tokBacktick:
		closer := 2
		for p.peek(closer).kind == tokDot {
			closer += 2
		}
		if p.peek(closer+1).kind != tokRParen {
			return levelBacktick
		}
	case tokWith:
		return levelWith
	case tokDotDot, tokThrough, tokUpTo, tokDownTo:
		return levelRange
	}
	return levelNone
}

// infix parses an expression whose infix forms all bind at least as tightly as lowest.
func (p *parser) infix(lowest level) Exp {
	p.enter()
	left := p.prefix()
	for level := p.infixLevel(); level >= lowest; level = p.infixLevel() {
		switch level {
		case levelRange:
			left = p.rangeFrom(left)
		case levelWith:
			left = p.update(left)
		default:
			op := p.operator()
			if level != levelPipeLeft {
				level++
			}
			right := p.infix(level)
			left = &Binary{p.since(left.Pos()), op, left, right}
		}
	}
	p.leave()
	return left
}

func (p *parser) rangeFrom(start Exp) Exp {
	r := &Range{Start: start}
	if p.is(tokDotDot) {
		dots := p.advance()
		r.Second = p.infix(levelRange + 1)
		if !p.is(tokThrough) && !p.is(tokUpTo) && !p.is(tokDownTo) {
			p.fail(diag.Errorf(dots, "this range has no end").
				Hintf("write `a..<b` to stop before `b`, or `a...b` to include it"))
		}
	}
	switch p.token().kind {
	case tokUpTo:
		r.Kind = UpTo
	case tokDownTo:
		r.Kind = DownTo
	}
	p.advance()
	r.End = p.infix(levelRange + 1)
	r.Span = p.since(start.Pos())
	return r
}

func (p *parser) update(x Exp) Exp {
	p.advance()
	path := p.path()
	p.expect(tokEquals)
	value := p.infix(levelWith + 1)
	return &Update{p.since(x.Pos()), x, path, value}
}

// path parses `[i].f[j]` or `f.g[i]`.
func (p *parser) path() []Step {
	path := []Step{p.step()}
	for p.is(tokLBracket) || p.accept(tokDot) {
		path = append(path, p.step())
	}
	return path
}

func (p *parser) step() Step {
	if !p.is(tokLBracket) {
		field := p.field()
		return Step{Span: field.Span, Field: field}
	}
	opener := p.advance()
	if p.is(tokRBracket) {
		p.fail(p.unexpected("an index").Hintf("to pass an empty array, put a space before the `[`"))
	}
	dims := commaList(p, opener, tokRBracket, p.dimIndex)
	return Step{Span: p.since(opener), IsIndex: true, Dims: dims}
}

func (p *parser) dimIndex() DimIndex {
	var dim DimIndex
	if !p.is(tokColon) {
		dim.Start = p.infix(levelRange)
	}
	if !p.accept(tokColon) {
		return DimIndex{Fix: dim.Start}
	}
	dim.End = p.slicePart()
	if p.accept(tokColon) {
		dim.Stride = p.slicePart()
	}
	return dim
}

func (p *parser) slicePart() Exp {
	if p.is(tokColon) || p.is(tokComma) || p.is(tokRBracket) {
		return nil
	}
	return p.infix(levelRange)
}

// prefix parses a form that its first token decides.
func (p *parser) prefix() Exp {
	start := p.here()
	switch p.token().kind {
	case tokLet:
		return p.lets()
	case tokIf:
		return p.conditional()
	case tokLoop:
		return p.loop()
	case tokMatch:
		return p.match()
	case tokBackslash:
		return p.lambda()
	case tokAssert:
		p.advance()
		cond := p.atom()
		x := p.exp()
		return &Assert{p.since(start), cond, x}
	case tokAttr:
		attr := p.attribute()
		x := p.exp()
		return &AttrExp{p.since(start), attr, x}
	case tokBang:
		p.advance()
		x := p.infix(levelPrefix)
		return &Not{p.since(start), x}
	case tokConstructor:
		name := p.constructor()
		args := p.arguments()
		return &Construct{p.since(start), name, args}
	}
	if p.acceptSymbol("-") {
		x := p.infix(levelPrefix)
		return &Negate{p.since(start), x}
	}
	head := p.atom()
	if args := p.arguments(); args != nil {
		return &Apply{p.since(start), head, args}
	}
	return head
}

// arguments parses atoms. The last argument may be an anonymous function without parentheses.
func (p *parser) arguments() []Exp {
	var args []Exp
	for startsAtom(p.token().kind) {
		if args == nil {
			args = make([]Exp, 0, 3)
		}
		args = append(args, p.atom())
	}
	if p.is(tokBackslash) {
		args = append(args, p.infix(levelPrefix))
	}
	return args
}

func startsAtom(k kind) bool {
	switch k {
	case tokName, tokConstructor, tokInt, tokFloat, tokChar, tokString, tokTrue, tokFalse,
		tokLParen, tokLBracket, tokLBrace, tokHole:
		return true
	}
	return false
}

// atom parses an operand with its indexings and projections. `a[i]` indexes, but `a [i]` applies.
func (p *parser) atom() Exp {
	x := p.primary()
	for {
		switch {
		case p.is(tokLBracket) && p.touches():
			dims := p.step().Dims
			x = &Index{p.since(x.Pos()), x, dims}
		case p.accept(tokDot):
			field := p.field()
			x = &Project{p.since(x.Pos()), x, field}
		default:
			return x
		}
	}
}

// literal returns nil if there is no number, character or truth value here.
func (p *parser) literal() Exp {
	switch k := p.token().kind; k {
	case tokInt:
		return intLiteral(p.advance())
	case tokFloat:
		return floatLiteral(p.advance())
	case tokChar:
		return charLiteral(p.advance())
	case tokTrue, tokFalse:
		return &BoolLit{p.advance(), k == tokTrue}
	}
	return nil
}

func (p *parser) primary() Exp {
	start := p.here()
	switch p.token().kind {
	case tokName:
		name := p.qualName()
		if !p.is(tokDot) || p.peek(1).kind != tokLParen {
			return &Var{name.Span, name}
		}
		p.advance()
		opener := p.advance()
		x := p.exp()
		p.expectFor(tokRParen, opener)
		return &LocalOpen{p.since(start), name, x}
	case tokConstructor:
		return &Construct{Span: start, Name: p.constructor()}
	case tokString:
		return &StringLit{p.advance(), stringValue(start.Source())}
	case tokDot:
		if p.peek(1).kind == tokInt {
			p.fail(p.unexpected("an expression").Hintf("a number starts with a digit: `0.%s`", p.text(p.peek(1))))
		}
	case tokHole:
		return &Hole{p.advance()}
	case tokLParen:
		return p.parenthesised()
	case tokLBracket:
		elems := commaList(p, p.advance(), tokRBracket, p.exp)
		return &Array{p.since(start), elems}
	case tokLBrace:
		fields := fieldList(p, p.advance(), p.fieldInit)
		return &Record{p.since(start), fields}
	}
	literal := p.literal()
	if literal == nil {
		p.fail(p.unexpected("an expression"))
	}
	return literal
}

func (p *parser) fieldInit() FieldInit {
	named := p.is(tokName)
	name := p.field()
	if named && (p.is(tokComma) || p.is(tokRBrace)) {
		return FieldInit{name, &Var{name.Span, unqualified(name)}}
	}
	p.expect(tokEquals)
	return FieldInit{name, p.exp()}
}

// parenthesised parses a tuple, a section or an expression in parentheses.
func (p *parser) parenthesised() Exp {
	opener := p.advance()
	switch {
	case p.accept(tokRParen):
		return &Tuple{Span: p.since(opener)}
	case p.accept(tokDot):
		path := p.path()
		p.expectFor(tokRParen, opener)
		return &PathSection{p.since(opener), path}
	case p.atOperator() && (!p.isSymbol("-") || p.peek(1).kind == tokRParen):
		section := &OpSection{Op: p.operator()}
		if !p.is(tokRParen) {
			section.Right = p.infix(levelRange)
		}
		p.expectFor(tokRParen, opener)
		section.Span = p.since(opener)
		return section
	}
	x := p.infix(levelRange)
	if p.atOperator() {
		op := p.operator()
		p.expectFor(tokRParen, opener)
		return &OpSection{Span: p.since(opener), Op: op, Left: x}
	}
	x = p.ascriptions(x)
	if p.is(tokComma) {
		elems := tupleRest(p, opener, x, p.exp)
		return &Tuple{p.since(opener), elems}
	}
	p.expectFor(tokRParen, opener)
	return &Parens{p.since(opener), x}
}

func (p *parser) atOperator() bool { return p.is(tokSymbol) || p.is(tokBacktick) }
