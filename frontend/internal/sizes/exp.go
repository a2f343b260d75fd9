package sizes

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/infer"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// exp gives the expression in slot its sized type, and returns that. The slot may be empty.
func (s *sizer) exp(slot *typed.Exp) typed.Type {
	if *slot == nil {
		return nil
	}
	node := (*slot).Info()
	switch e := (*slot).(type) {
	case *typed.AnySize, *typed.FloatLit, *typed.BoolLit, *typed.StringLit:
	case *typed.IntLit:
		if value, isFloat := s.facts.Floats[e]; isFloat {
			*slot = &typed.FloatLit{Node: e.Node, Value: value}
		}
	case *typed.Var:
		s.use(e)
	case *typed.Hole:
		e.Type = s.open(e.Type, e.Span, false)
	case *typed.RecordLit:
		fields := make([]typed.Field, len(e.Fields))
		for i := range e.Fields {
			fields[i] = typed.Field{Name: e.Fields[i].Name, Type: s.exp(&e.Fields[i].Value)}
		}
		slices.SortFunc(fields, func(a, b typed.Field) int { return typed.CompareFields(a.Name, b.Name) })
		e.Type = &typed.Record{Fields: fields}
	case *typed.ArrayLit:
		s.arrayLit(e)
	case *typed.Construct:
		payload := make([]typed.Type, len(e.Payload))
		for i := range e.Payload {
			payload[i] = s.exp(&e.Payload[i])
		}
		e.Type = withPayload(s.unfold(s.open(e.Type, e.Span, false)).(*typed.Sum), e.Name, payload)
	case *typed.Range:
		s.rangeExp(e)
	case *typed.Project:
		record := s.unfold(s.exp(&e.Record)).(*typed.Record)
		e.Type = record.Fields[record.Index(e.Field)].Type
	case *typed.Index:
		s.index(e)
	case *typed.Update:
		s.update(e)
	case *typed.Negate:
		e.Type = s.exp(&e.Operand)
	case *typed.Not:
		e.Type = s.exp(&e.Operand)
	case *typed.Apply:
		s.apply(e)
	case *typed.Lambda:
		s.parameters(e.Params)
		e.Result = s.body(e.Params, s.declared(s.facts.Exps[e], e.Params), &e.Body, "the result of this function")
		e.Type = s.functionType(e.Params, e.Result)
		s.noteLambda(e)
	case *typed.Let:
		s.let(e)
	case *typed.LetFunc:
		s.function(e.Def)
		s.declare(e.Def.Binding)
		s.leave(node, s.normal(s.exp(&e.Body)), func(b *typed.Binding) bool { return b == e.Def.Binding }, "a size that depends on a local function")
	case *typed.If:
		s.exp(&e.Cond)
		start := s.tick()
		s.join(node, start, s.exp(&e.Then), s.exp(&e.Else))
	case *typed.Match:
		value := s.exp(&e.Value)
		start := s.tick()
		arms := make([]typed.Type, len(e.Arms))
		for i := range e.Arms {
			s.destructure(e.Arms[i].Pattern, value, nil)
			arms[i] = s.exp(&e.Arms[i].Body)
		}
		s.join(node, start, arms...)
	case *typed.Loop:
		s.loop(e)
	case *typed.Ascribe:
		value := s.exp(&e.Value)
		e.Type = subst.WithUnique(s.annotated(s.facts.Exps[e]), false)
		s.expect(e.Value.Info().Span, e.Type, value, "this expression")
	case *typed.Coerce:
		s.coerce(e)
	case *typed.Assert:
		s.exp(&e.Cond)
		e.Type = s.exp(&e.Value)
	case *typed.Attributed:
		e.Type = s.exp(&e.Value)
	}
	return node.Type
}

func withPayload(sum *typed.Sum, name string, payload []typed.Type) typed.Type {
	cases := slices.Clone(sum.Cases)
	cases[sum.Index(name)].Payload = payload
	return &typed.Sum{Cases: cases}
}

func (s *sizer) arrayLit(e *typed.ArrayLit) {
	array := &typed.Array{Size: subst.Constant(len(e.Elems))}
	if len(e.Elems) == 0 {
		array.Elem = s.open(e.Type.(*typed.Array).Elem, e.Span, false)
	}
	for i := range e.Elems {
		if t := s.exp(&e.Elems[i]); i == 0 {
			array.Elem = t
		} else {
			s.expect(e.Elems[i].Info().Span, array.Elem, t, "this element")
		}
	}
	e.Type = array
}

// complete checks the sizes that an annotation spells out, and returns its type.
func (s *sizer) complete(a *infer.Annotation) typed.Result {
	if len(a.Sizes) == 0 {
		return a.Result
	}
	for i := range a.Sizes {
		s.exp(&a.Sizes[i])
	}
	return s.normalResult(a.Result)
}

// flexibly returns r with its existential sizes open to inference.
func (s *sizer) flexibly(r typed.Result) typed.Type {
	var sizes []typed.Exp
	for _, b := range r.Exists {
		sizes = append(sizes, s.invent(flexible, b.Name, b.Span, "the size that is left out here").size())
	}
	return subst.Sizes(r.Type, r.Exists, sizes)
}

func (s *sizer) annotated(a *infer.Annotation) typed.Type { return s.flexibly(s.complete(a)) }

// coerce lets the value have any sizes where the annotation gives one.
func (s *sizer) coerce(e *typed.Coerce) {
	value := s.exp(&e.Value)
	target := s.complete(s.facts.Exps[e])
	start := s.tick()
	e.Type = subst.WithUnique(s.flexibly(target), false)
	isOpen := s.since(start, flexible)
	var loosen func(t typed.Type, bound []*typed.Binding) typed.Type
	loosen = func(t typed.Type, bound []*typed.Binding) typed.Type {
		return mapDimensions(t, func(size typed.Exp) typed.Exp {
			if isOpen(subst.AsVariable(size)) || subst.Find(size, func(b *typed.Binding) bool { return slices.Contains(bound, b) }) != nil {
				return size
			}
			return s.invent(flexible, "d", e.Value.Info().Span, "a size of the value that is coerced here").size()
		}, func(f *typed.Func) typed.Type {
			loose := *f
			loose.Param = loosen(f.Param, bound)
			loose.Result.Type = loosen(f.Result.Type, append(slices.Concat(bound, f.Result.Exists), f.Name))
			return &loose
		})
	}
	loose := loosen(e.Type, nil)
	s.expect(e.Value.Info().Span, loose, value, "the coerced expression")
}

func (s *sizer) let(e *typed.Let) {
	value := s.exp(&e.Value)
	s.destructure(e.Pattern, value, e.Sizes)
	body := s.normal(s.exp(&e.Body))
	if _, isPrim := body.(typed.Prim); isPrim {
		e.Type = body
		return
	}
	if name, ok := e.Pattern.(*typed.NamePattern); ok && value == typed.I64 && subst.Mentions(body, name.Binding) && s.isSize(e.Value) {
		e.Type = subst.Sizes(body, []*typed.Binding{name.Binding}, []typed.Exp{e.Value})
		small := true
		typed.EachSize(e.Type, func(size typed.Exp) { small = small && nodes(size, maxSizeNodes) <= maxSizeNodes })
		if small {
			return
		}
	}
	names := subst.Binders(e)
	s.leave(&e.Node, body, func(b *typed.Binding) bool { return slices.Contains(names, b) }, "a size that depends on a name which this `let` binds")
}

// destructure checks a pattern against the type of a value, or against nothing for a
// parameter, and declares its names. The given sizes are to be read from the value.
func (s *sizer) destructure(p typed.Pattern, value typed.Type, sizes []*typed.Binding) {
	_, standIns := s.instances(flexible, sizes, p.Info().Span, "a size that this pattern binds")
	for _, size := range sizes {
		s.declare(size)
	}
	s.pattern(p, value, func(t typed.Type) typed.Type { return subst.Sizes(t, sizes, standIns) })
	for _, size := range sizes {
		if !subst.Mentions(p.Info().Type, size) {
			scope.Failf(size.Span, "the size `%s` is unused in the pattern, so nothing gives it a value", size.Name)
		}
		if !subst.Witnesses(p.Info().Type, size) {
			scope.Failf(size.Span, "`%s` cannot be bound, since it is not by itself the size of an array in the pattern", size.Name)
		}
	}
	typed.EachName(p, s.declare)
}

func (s *sizer) pattern(p typed.Pattern, given typed.Type, loosen func(typed.Type) typed.Type) typed.Type {
	node := p.Info()
	for _, annotation := range s.facts.Patterns[p] {
		declared := s.annotated(annotation)
		if given != nil {
			s.expect(node.Span, loosen(declared), loosen(given), "the value matched by this pattern")
		}
		given = declared
	}
	if _, isRecord := p.(*typed.RecordPattern); given == nil && !isRecord {
		given = s.open(node.Type, node.Span, false)
	}
	switch p := p.(type) {
	case *typed.NamePattern:
		p.Binding.Type = given
	case *typed.Wildcard:
	case *typed.LiteralPattern:
		s.exp(&p.Value)
	case *typed.RecordPattern:
		fields := slices.Clone(p.Type.(*typed.Record).Fields)
		if given != nil {
			copy(fields, s.unfold(given).(*typed.Record).Fields)
		}
		for i, field := range p.Fields {
			if given == nil {
				fields[i].Type = nil
			}
			fields[i].Type = s.pattern(field, fields[i].Type, loosen)
		}
		given = &typed.Record{Fields: fields}
	case *typed.ConstructPattern:
		sum := s.unfold(given).(*typed.Sum)
		payload := slices.Clone(sum.Cases[sum.Index(p.Name)].Payload)
		for i, part := range p.Payload {
			payload[i] = s.pattern(part, payload[i], loosen)
		}
		given = withPayload(sum, p.Name, payload)
	}
	node.Type = given
	return given
}
