package syntax

import (
	"cmp"

	"github.com/futhgo/futhgo/frontend/diag"
)

// startsDec lists where parsing may resume after an error. `let` and `#[` also occur in expressions.
func startsDec(k kind) bool {
	switch k {
	case tokDef, tokEntry, tokType, tokModule, tokOpen, tokImport, tokLocal:
		return true
	}
	return false
}

func startsSpec(k kind) bool { return k == tokVal || k == tokType || k == tokModule || k == tokInclude }

func (p *parser) dec() Dec { return p.decorated("", nil) }

// decorated parses a declaration that inherits what came before an enclosing `local`.
func (p *parser) decorated(doc string, attrs []Attr) Dec {
	p.enter()
	defer p.leave()
	for doc = cmp.Or(p.doc(), doc); p.is(tokAttr); doc = cmp.Or(p.doc(), doc) {
		attrs = append(attrs, p.attribute())
	}
	start := p.here()
	switch {
	case p.accept(tokLocal):
		inner := p.decorated(doc, attrs)
		return &LocalDec{p.since(start), inner}
	case p.is(tokDef) || p.is(tokEntry) || p.is(tokLet):
		return p.valDec(doc, attrs)
	case p.accept(tokType):
		dec := &TypeDec{Doc: doc, Lift: p.liftedness(), Name: p.name(), Params: p.typeParams()}
		p.expect(tokEquals)
		dec.Type = p.typ()
		dec.Span = p.since(start)
		return dec
	case p.accept(tokOpen):
		module := p.module()
		return &OpenDec{p.since(start), module}
	case p.is(tokImport):
		imported := p.importModule()
		return &ImportDec{imported.Span, imported}
	case !p.accept(tokModule):
		p.fail(p.unexpected("a declaration"))
	case p.accept(tokType):
		name := p.name()
		p.expect(tokEquals)
		sig := p.sig()
		return &SigDec{p.since(start), name, sig}
	}
	dec := &ModuleDec{Name: p.name()}
	for p.is(tokLParen) {
		dec.Params = append(dec.Params, p.moduleParam())
	}
	if p.accept(tokColon) {
		dec.Sig = p.sig()
	}
	p.expect(tokEquals)
	dec.Body = p.module()
	dec.Span = p.since(start)
	return dec
}

func (p *parser) valDec(doc string, attrs []Attr) Dec {
	dec := &ValDec{Doc: doc, Attrs: attrs, Entry: p.is(tokEntry)}
	keyword := p.advance()
	after := p.peek(1).kind
	isInfix := startsPatAtom(p.token().kind) && !p.atOperatorInParens()
	if p.is(tokName) {
		// `def x == y` defines an operator, but `def x =-1` only lacks a space.
		isInfix = after == tokBacktick || after == tokSymbol && startsPatAtom(p.peek(2).kind) && p.peek(2).kind != tokInt
	}
	if isInfix {
		left := p.patAtom()
		if !p.atOperator() {
			p.fail(diag.Errorf(left.Pos(), "`%s` binds a name, not a pattern", keyword.Source()).
				Hintf("name the whole value, then define each part from it"))
		}
		dec.Name = p.boundOperator()
		dec.Params = []Pat{left, p.patAtom()}
	} else {
		dec.Name = p.boundName()
	}
	dec.Unparsed = p.rest(startsDec, func() {
		if !isInfix {
			dec.TypeParams, dec.Params = p.typeParams(), p.params()
		}
		if p.accept(tokColon) {
			dec.Result = p.typ()
		}
		dec.Body = p.definition()
	})
	dec.Span = p.since(keyword)
	return dec
}

func (p *parser) importModule() *ImportModule {
	keyword := p.advance()
	if !p.is(tokString) {
		p.fail(p.unexpected("a path in double quotes"))
	}
	path := stringValue(p.advance().Source())
	imported := &ImportModule{p.since(keyword), path}
	p.imports = append(p.imports, imported)
	return imported
}

func (p *parser) moduleParam() ModuleParam {
	opener := p.expect(tokLParen)
	name := p.name()
	p.expect(tokColon)
	sig := p.sig()
	p.expectFor(tokRParen, opener)
	return ModuleParam{p.since(opener), name, sig}
}

func (p *parser) module() Module {
	p.enter()
	defer p.leave()
	start := p.here()
	if p.accept(tokBackslash) {
		lambda := &LambdaModule{Param: p.moduleParam()}
		if p.accept(tokColon) {
			lambda.Result = p.sigTerm()
		}
		p.expect(tokArrow)
		lambda.Body = p.module()
		lambda.Span = p.since(start)
		return lambda
	}
	module := p.moduleAtom()
	for p.is(tokName) || p.is(tokLParen) || p.is(tokLBrace) {
		arg := p.moduleAtom()
		module = &ApplyModule{p.since(start), module, arg}
	}
	for p.accept(tokColon) {
		sig := p.sig()
		module = &AscribeModule{p.since(start), module, sig}
	}
	return module
}

func (p *parser) moduleAtom() Module {
	start := p.here()
	switch {
	case p.is(tokImport):
		return p.importModule()
	case p.accept(tokLParen):
		module := p.module()
		p.expectFor(tokRParen, start)
		return module
	case p.accept(tokLBrace):
		decs := sequence(p, tokRBrace, startsDec, p.dec)
		p.closeBraces(start)
		return &StructModule{p.since(start), decs}
	case !p.is(tokName):
		p.fail(p.unexpected("a module"))
	}
	name := p.qualName()
	return &NamedModule{name.Span, name}
}

// closeBraces ends a sequence. If recovery has skipped to the end of the file, that is no new error.
func (p *parser) closeBraces(opener Span) {
	if p.is(tokEOF) && len(p.errors) > 0 {
		panic(bailout{})
	}
	p.expectFor(tokRBrace, opener)
}

func (p *parser) sig() Sig {
	p.enter()
	defer p.leave()
	start := p.here()
	if p.atNamedParam() {
		param := p.moduleParam()
		p.expect(tokArrow)
		result := p.sig()
		return &FuncSig{p.since(start), &param.Name, param.Sig, result}
	}
	sig := p.sigTerm()
	if p.accept(tokArrow) {
		result := p.sig()
		return &FuncSig{p.since(start), nil, sig, result}
	}
	return sig
}

// sigTerm parses a module type with its refinements.
func (p *parser) sigTerm() Sig {
	start := p.here()
	sig := p.sigAtom()
	for p.accept(tokWith) {
		name, params := p.qualName(), p.typeParams()
		p.expect(tokEquals)
		t := p.typ()
		sig = &WithSig{p.since(start), sig, name, params, t}
	}
	return sig
}

func (p *parser) sigAtom() Sig {
	start := p.here()
	switch {
	case p.accept(tokLParen):
		sig := p.sig()
		p.expectFor(tokRParen, start)
		return sig
	case p.accept(tokLBrace):
		specs := sequence(p, tokRBrace, startsSpec, p.spec)
		p.closeBraces(start)
		return &SpecsSig{p.since(start), specs}
	case !p.is(tokName):
		p.fail(p.unexpected("a module type"))
	}
	name := p.qualName()
	return &NamedSig{name.Span, name}
}

func (p *parser) spec() Spec {
	doc := p.doc()
	for ; p.is(tokAttr); doc = cmp.Or(p.doc(), doc) {
		p.attribute()
	}
	start := p.here()
	switch {
	case p.accept(tokVal):
		spec := &ValSpec{}
		if p.atOperator() {
			spec.Name = p.boundOperator()
		} else {
			spec.Name = p.boundName()
		}
		spec.Unparsed = p.rest(startsSpec, func() {
			spec.TypeParams = p.typeParams()
			p.expect(tokColon)
			spec.Type = p.typ()
		})
		spec.Span = p.since(start)
		return spec
	case p.accept(tokType):
		spec := &TypeSpec{Doc: doc, Lift: p.liftedness(), Name: p.name(), Params: p.typeParams()}
		if p.accept(tokEquals) {
			spec.Type = p.typ()
		}
		spec.Span = p.since(start)
		return spec
	case p.accept(tokModule):
		name := p.name()
		p.expect(tokColon)
		sig := p.sig()
		return &ModuleSpec{p.since(start), name, sig}
	case !p.accept(tokInclude):
		p.fail(p.unexpected("`val`, `type`, `module` or `include`"))
	}
	sig := p.sig()
	return &IncludeSpec{p.since(start), sig}
}
