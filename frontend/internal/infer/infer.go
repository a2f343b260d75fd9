package infer

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Facts is what the size phase needs besides the tree.
type Facts struct {
	// The annotations of patterns, outermost first; of ascriptions, coercions and
	// the results of lambdas; and of the results of definitions.
	Patterns map[typed.Pattern][]*Annotation
	Exps     map[typed.Exp]*Annotation
	Results  map[*typed.Def]*Annotation
	// Floats has the values of the integer literals that turned out to be floats.
	Floats map[*typed.IntLit]float64

	skeletons subst.Mapper
}

// Skeleton resolves a type that this phase left in the tree. Only its structure
// means anything, not its sizes or stars.
func (f *Facts) Skeleton(t typed.Type) typed.Type { return f.skeletons.Type(t) }

// inferrer checks one top-level definition or type.
type inferrer struct {
	*scope.Context
	*Facts
	scope     *scope.Scope
	outer     *scope.Scope // around the definition
	shadowed  []shadowed
	variables []*variable
	literals  []literal
	equals    []*typed.Var        // the uses of == and !=
	tunables  []*typed.Attributed // the uses of #[param]
	implicit  bool                // the source does not spell the names that are being looked up

	self     *typed.Binding // the function being defined
	selfUses []*typed.Var

	effort   effort
	compound []*typed.Node // the expressions whose types may have parts
	written  limits.Gauge  // for annotations
}

// shadowed records what a local name hides in its scope.
type shadowed struct {
	name     string
	previous scope.Term
}

func newInferrer(c *scope.Context, outer *scope.Scope) *inferrer {
	return &inferrer{Context: c, scope: outer.Nest(), outer: outer, Facts: &Facts{
		Patterns: map[typed.Pattern][]*Annotation{},
		Exps:     map[typed.Exp]*Annotation{},
		Results:  map[*typed.Def]*Annotation{},
		Floats:   map[*typed.IntLit]float64{},
	}}
}

func (in *inferrer) bind(b *typed.Binding) {
	in.shadowed = append(in.shadowed, shadowed{b.Name, in.scope.Terms[b.Name]})
	in.scope.Terms[b.Name] = scope.Term{Value: b}
}

// unbind ends the scope of the names bound since shadowed had the given length.
func (in *inferrer) unbind(mark int) {
	for _, s := range slices.Backward(in.shadowed[mark:]) {
		if s.previous.Value == nil {
			delete(in.scope.Terms, s.name)
		} else {
			in.scope.Terms[s.name] = s.previous
		}
	}
	in.shadowed = in.shadowed[:mark]
}

// expect demands that what stands at span has the expected type.
func (in *inferrer) expect(span diag.Span, expected, actual typed.Type, what string) {
	if problem := in.unify(expected, actual); problem != nil {
		scope.Fail(in.mismatch(span, expected, actual, problem, what))
	}
}

func (in *inferrer) mismatch(span diag.Span, expected, actual typed.Type, problem *conflict, what string) *diag.Diagnostic {
	got, want := typed.ContrastShapes(in.shown(actual), in.shown(expected))
	if problem.detail != "" && (want == "_" || got == "_") {
		return diag.Errorf(span, "%s does not fit here: %s", what, problem.detail)
	}
	d := typed.NotePrimes(diag.Errorf(span, "%s has type `%s`, but `%s` is expected", what, got, want))
	if problem.detail != "" {
		d.Notef(diag.Span{}, "%s", problem.detail)
	}
	expected, _ = in.head(expected)
	actual, _ = in.head(actual)
	to, wantsPrim := expected.(typed.Prim)
	from, isPrim := actual.(typed.Prim)
	_, wantsFunc := expected.(*typed.Func)
	if _, isFunc := actual.(*typed.Func); isFunc && !wantsFunc {
		d.Hintf("this is a function; is an argument missing?")
	} else if wantsPrim && isPrim {
		d.Hintf("`%s.%s` converts from %s to %s", to, from, from, to)
	}
	return d
}

// require demands that the type of what stands at span is fit for a role.
func (in *inferrer) require(span diag.Span, t typed.Type, l limit) {
	if problem := in.restrict(t, l, false); problem != nil {
		scope.Failf(span, "%s", problem.detail)
	}
}

// Def checks a top-level definition.
func Def(c *scope.Context, outer *scope.Scope, dec *syntax.ValDec) (*typed.Def, *Facts) {
	in := newInferrer(c, outer)
	in.effort.at = dec.Name.Span
	checked := false
	defer func() {
		if !checked && len(in.selfUses) > 0 && outer.Has(dec.Name.Name) {
			c.Warnf(in.selfUses[0].Span, "this is a recursive use of `%s`, not a use of the earlier one", dec.Name.Name).
				Hintf("if the earlier one is meant, give it another name first")
		}
	}()
	def := in.function(dec.Span, dec.Name, typed.Global, dec.TypeParams, dec.Params, dec.Result, dec.Body)
	def.Attrs = attrs(dec.Attrs)
	def.Binding.TypeParams = append(def.Binding.TypeParams, in.finish(def.Binding.Type)...)
	def.Recursive = len(in.selfUses) > 0
	for _, use := range in.selfUses {
		for _, param := range def.Binding.TypeParams {
			use.TypeArgs = append(use.TypeArgs, &typed.Named{Name: param})
		}
	}
	if def.Recursive {
		in.checkRecursion(def)
	}
	checked = true
	return def, in.Facts
}

// Type checks a type that stands outside of any definition, under its parameters.
func Type(c *scope.Context, outer *scope.Scope, params []syntax.TypeParam, t syntax.Type) ([]scope.Param, *Annotation, *Facts) {
	in := newInferrer(c, outer)
	declared := in.typeParams(params, binders{})
	var annotation *Annotation
	if t != nil {
		in.effort.at = t.Pos()
		annotation = in.annotation(t)
	}
	in.finish(typed.Bool)
	return declared, annotation, in.Facts
}

// function checks a top-level or local definition, without binding its name afterwards.
func (in *inferrer) function(span diag.Span, name syntax.Ident, kind typed.Kind, typeParams []syntax.TypeParam, params []syntax.Pat, result syntax.Type, body syntax.Exp) *typed.Def {
	def := &typed.Def{Span: span, Binding: in.NewBinding(name.Name, kind, name.Span, nil), Declared: result != nil}
	def.Binding.Def = def
	outer, mark := in.scope, len(in.shadowed)
	if len(typeParams) > 0 && kind != typed.Global {
		in.scope = outer.Nest()
	}
	seen := binders{}
	def.Binding.TypeParams, def.Binding.SizeParams = scope.Split(in.typeParams(typeParams, seen))
	def.Params = in.parameters(params, seen)
	def.Result.Type, in.Results[def] = in.declaredResult(result, body)
	def.Binding.Type = functionType(def.Params, def.Result.Type)

	if _, shadowedByParam := in.scope.Terms[name.Name]; kind == typed.Global && len(params) > 0 && !shadowedByParam {
		in.self = def.Binding
		in.bind(def.Binding)
	}
	def.Body = in.exp(body)
	in.expect(resultSpan(body), def.Result.Type, def.Body.Info().Type, "the result of `"+name.Name+"`")
	in.unbind(mark)
	in.scope = outer
	return def
}

func (in *inferrer) declaredResult(result syntax.Type, body syntax.Exp) (typed.Type, *Annotation) {
	if result == nil {
		return in.fresh(body.Pos()), nil
	}
	annotation := in.annotation(result)
	return annotation.Result.Type, annotation
}

// resultSpan is the part of body that gives its value, where an error about that belongs.
func resultSpan(body syntax.Exp) diag.Span {
	switch e := body.(type) { // partial
	case *syntax.Let:
		return resultSpan(e.Body)
	case *syntax.LetFun:
		return resultSpan(e.Body)
	case *syntax.LetUpdate:
		return resultSpan(e.Body)
	default:
		return body.Pos()
	}
}

func functionType(params []typed.Pattern, result typed.Type) typed.Type {
	for _, param := range slices.Backward(params) {
		result = &typed.Func{Param: param.Info().Type, Result: typed.Result{Type: result}}
	}
	return result
}

// typeParams brings type and size parameters into the current scope.
func (in *inferrer) typeParams(params []syntax.TypeParam, seen binders) []scope.Param {
	var declared []scope.Param
	seenTypes := binders{}
	for _, param := range params {
		if param.IsSize {
			declared = append(declared, scope.Param{Size: in.sizeBinder(param.Name, seen)})
			continue
		}
		seenTypes.add(param.Name)
		name := &typed.TypeName{ID: in.NextID(), Name: param.Name.Name, Lifted: typed.Lifted(param.Lift)}
		in.scope.Types[name.Name] = scope.Opaque(name, nil)
		declared = append(declared, scope.Param{Type: name})
	}
	return declared
}

func (in *inferrer) sizeBinder(name syntax.Ident, seen binders) *typed.Binding {
	seen.add(name)
	size := in.NewBinding(name.Name, typed.SizeParam, name.Span, typed.I64)
	in.bind(size)
	return size
}

// finish solves the variables that are left, and returns the type parameters
// that those in the signature have become.
func (in *inferrer) finish(signature typed.Type) []*typed.TypeName {
	in.measure(signature)
	in.finishTunables()
	visible := map[*variable]bool{}
	var visit func(typed.Type)
	visit = func(t typed.Type) {
		t, v := in.head(t)
		if v != nil {
			visible[v] = true
		}
		subst.EachPart(t, visit)
	}
	visit(signature)

	var params []*typed.TypeName
	for _, v := range in.variables {
		switch {
		case v.link != nil:
		case v.prims != 0:
			v.link = typed.I32
			if !v.prims.has(typed.I32) {
				v.link = typed.F64
			}
			if visible[v] {
				in.Warnf(v.span, "this type is ambiguous, and defaults to `%s`", typed.TypeString(v.link)).Hintf("add a type annotation or a suffix")
			}
		case v.fields != nil:
			scope.Fail(diag.Errorf(v.span, "the type is ambiguous: only part of the record is known, `%s`", in.describe(v)).
				Hintf("add a type annotation that gives all its fields"))
		case v.cases != nil:
			scope.Fail(diag.Errorf(v.span, "the type is ambiguous: only part of the sum is known, `%s`", in.describe(v)).
				Hintf("add a type annotation that gives all its constructors"))
		case v.equality:
			scope.Fail(diag.Errorf(v.span, "the type is ambiguous, and not every type can be compared for equality").
				Hintf("add a type annotation"))
		case visible[v]:
			name := &typed.TypeName{ID: in.NextID(), Name: fmt.Sprintf("t%d", len(params)), Lifted: v.limit.most}
			v.link, params = &typed.Named{Name: name}, append(params, name)
		default:
			v.link = &typed.Record{}
		}
	}

	in.skeletons = subst.Mapper{IgnoreSizes: true, Memo: map[typed.Type]typed.Type{}, OnNamed: func(t *typed.Named) typed.Type {
		if t.Name.ID >= 0 {
			return nil
		}
		solved, _ := in.follow(t)
		return in.Skeleton(solved)
	}}
	for _, l := range in.literals {
		in.finishLiteral(l)
	}
	for _, use := range in.equals {
		if hasArray(in.Skeleton(use.TypeArgs[0])) {
			in.Warnf(use.Span, "comparing arrays with `%s` is deprecated", use.Binding.Name).Hintf("compare the elements: `and (map2 (==) xs ys)`")
		}
	}
	return params
}

// finishTunables makes an i64 of each expression under #[param] that can still be one.
func (in *inferrer) finishTunables() {
	for _, e := range in.tunables {
		if in.unify(typed.I64, e.Type) != nil {
			in.Warnf(e.Span, "`#[param]` is ignored here: it needs an `i64`, but this has type `%s`", in.show(e.Type)).
				Hintf("put it on an `i64`, and convert that")
		}
	}
}

func hasArray(t typed.Type) bool {
	_, found := t.(*typed.Array)
	subst.EachPart(t, func(part typed.Type) { found = found || hasArray(part) })
	return found
}

func attrs(list []syntax.Attr) []typed.Attr {
	var converted []typed.Attr
	for _, a := range list {
		converted = append(converted, attr(a))
	}
	return converted
}

func attr(a syntax.Attr) typed.Attr { return typed.Attr{Name: a.Name, Args: attrs(a.Args)} }
