package elab

import (
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// bind binds the names and the sizes of p, which v is known to match.
func (f *function) bind(p typed.Pattern, v value, env *frame) {
	f.bindNames(p, f.fit(p.Info().Type, v, env), env)
}

func (f *function) bindNames(p typed.Pattern, v value, env *frame) {
	switch p := p.(type) {
	case *typed.NamePattern:
		env.bind(p.Binding, v)
		if !p.Binding.Invented && !inPrelude(p.Span) {
			f.hint(v, p.Binding.Name)
		}
	case *typed.RecordPattern:
		for i, field := range p.Fields {
			f.bindNames(field, v.(tuple)[i], env)
		}
	case *typed.ConstructPattern:
		if len(p.Payload) == 0 {
			break
		}
		payload := f.payload(f.resolve(p.Type, env), v, p.Type.(*typed.Sum).Index(p.Name))
		for i, part := range p.Payload {
			f.bind(part, payload[i], env)
		}
	case *typed.Wildcard, *typed.LiteralPattern:
	}
}

// hint calls the leaves of v by the first name that the user gives them.
func (f *function) hint(v value, name string) {
	switch v := v.(type) {
	case leaf:
		if fact := f.fact(ir.Atom(v)); fact.binder != nil {
			fact.binder.Hint, fact.binder = name, nil
		}
	case tuple:
		for _, part := range v {
			f.hint(part, name)
		}
	case *variant, *closure:
	}
}

// unnamed lets hint name these binders. The slice must not grow afterwards.
func (f *function) unnamed(params []ir.Param) {
	for i := range params {
		f.fact(params[i].Atom()).binder = &params[i]
	}
}

// matches computes whether v matches p. It need not stop at a wrong tag, since
// every slot of a sum has a value.
func (f *function) matches(p typed.Pattern, v value, env *frame) ir.Atom {
	all := ir.Bool(true)
	switch p := p.(type) {
	case *typed.NamePattern, *typed.Wildcard:
	case *typed.LiteralPattern:
		return f.op(prim.Eq, atomOf(v), f.scalar(p.Value, env))
	case *typed.RecordPattern:
		for i, field := range p.Fields {
			all = f.and(all, f.matches(field, v.(tuple)[i], env))
		}
	case *typed.ConstructPattern:
		index := p.Type.(*typed.Sum).Index(p.Name)
		if known, ok := v.(*variant); ok {
			all = ir.Bool(known.index == index)
		} else {
			tag := firstAtom(v)
			all = f.op(prim.Eq, tag, ir.Const(prim.IntValue(f.elem(tag), int64(index))))
		}
		if len(p.Payload) == 0 || all == ir.Bool(false) {
			break
		}
		payload := f.resolve(p.Type, env).slotsOf(v, index)
		for i, part := range p.Payload {
			all = f.and(all, f.matches(part, payload[i], env))
		}
	}
	return all
}

// match tries arms in order. They cover every value, so the last needs no test.
func (f *function) match(e *typed.Match, v value, arms []typed.Arm, env *frame) value {
	if known, ok := v.(*variant); ok && known.index < 0 {
		return f.hole(f.resolve(e.Type, env))
	}
	taken := func() value {
		inner := env.child()
		f.bind(arms[0].Pattern, v, inner)
		return f.eval(arms[0].Body, inner)
	}
	if len(arms) == 1 {
		return taken()
	}
	return f.branch(f.matches(arms[0].Pattern, v, env), e.Type, env, taken,
		func() value { return f.match(e, v, arms[1:], env) })
}

// eachStarred visits the leaves of v that t marks as consumed or fresh.
func (f *function) eachStarred(t typed.Type, v value, env *frame, visit func(ir.Atom)) {
	if !typed.HasUnique(t) {
		return
	}
	switch t := t.(type) { // partial
	case *typed.Record:
		for i, field := range t.Fields {
			f.eachStarred(field.Type, v.(tuple)[i], env, visit)
		}
	case *typed.Sum:
		s := f.resolve(t, env)
		for index, c := range t.Cases {
			if known, ok := v.(*variant); ok && known.index != index {
				continue
			}
			for i, part := range s.slotsOf(v, index) {
				f.eachStarred(c.Payload[i], part, env, visit)
			}
		}
	default:
		for _, a := range atoms(v) {
			visit(a)
		}
	}
}

// star marks the arrays among params that t stars, where v is made of params.
func (f *function) star(params []ir.Param, t typed.Type, v value, env *frame) {
	starred := map[ir.Name]bool{}
	f.eachStarred(t, v, env, func(a ir.Atom) { starred[a.Name] = true })
	for i, p := range params {
		params[i].Unique = p.Unique || starred[p.Name] && p.Type.IsArray()
	}
}
