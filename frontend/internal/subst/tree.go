package subst

import "github.com/futhgo/futhgo/frontend/internal/typed"

func mapAll[T any](list []T, f func(T) T) []T {
	if len(list) == 0 {
		return nil
	}
	mapped := make([]T, len(list))
	for i, element := range list {
		mapped[i] = f(element)
	}
	return mapped
}

// Def copies a definition. If OnBinding is set, it must have mapped the scheme
// of the definition's binding, which then points to the copy.
func (m *Mapper) Def(def *typed.Def) *typed.Def {
	mapped := *def
	mapped.Binding = m.binding(def.Binding)
	if m.OnBinding != nil {
		mapped.Binding.Def = &mapped
	}
	mapped.Params = mapAll(def.Params, m.pattern)
	mapped.Result = m.Result(def.Result)
	mapped.Body = m.Exp(def.Body)
	return &mapped
}

// Use maps a variable without consulting OnExp about it. It returns e itself if nothing changes.
func (m *Mapper) Use(e *typed.Var) *typed.Var {
	binding, t := m.binding(e.Binding), m.Type(e.Type)
	typeArgs, newTypes := mapShared(e.TypeArgs, m.Type)
	sizeArgs, newSizes := mapShared(e.SizeArgs, m.Size)
	if binding == e.Binding && t == e.Type && !newTypes && !newSizes && len(e.Binds) == 0 {
		return e
	}
	node := typed.Node{Span: e.Span, Type: t, Binds: mapAll(e.Binds, m.binding)}
	return &typed.Var{Node: node, Binding: binding, TypeArgs: typeArgs, SizeArgs: sizeArgs}
}

// Exp maps an expression, which may be nil. The result may share nodes with it.
func (m *Mapper) Exp(e typed.Exp) typed.Exp {
	if e == nil {
		return nil
	}
	var mapped typed.Exp
	if m.OnExp != nil {
		mapped = m.OnExp(e)
	}
	if mapped == nil {
		m.Depth++
		mapped = m.copyOnce(e)
		m.Depth--
	}
	if mapped != e {
		m.changes++
	}
	if _, isAny := mapped.(*typed.AnySize); isAny {
		m.sawAnySize = true
	}
	return mapped
}

// copyOnce keeps the parts of sizes shared. In a chain of `drop (f xs) xs`, each size holds
// the one before several times, in the types of its parts, so copies would grow exponentially.
func (m *Mapper) copyOnce(e typed.Exp) typed.Exp {
	switch e := e.(type) { // partial
	case *typed.Var:
		return m.Use(e)
	case *typed.IntLit:
		return e
	case *typed.Apply:
		if m.copied[e] == nil && m.keepsLeaves(e) {
			return e
		}
	}
	if !m.inSize {
		return m.copyExp(e)
	}
	mapped := m.copied[e]
	if mapped == nil {
		before := m.changes
		if mapped = m.copyExp(e); m.changes == before {
			mapped = e
		}
		if !m.sawAnySize {
			if m.copied == nil {
				m.copied = map[typed.Exp]typed.Exp{}
			}
			m.copied[e] = mapped
		}
	}
	return mapped
}

func (m *Mapper) node(n typed.Node) typed.Node {
	return typed.Node{Span: n.Span, Type: m.Type(n.Type), Binds: mapAll(n.Binds, m.binding)}
}

func (m *Mapper) copyExp(e typed.Exp) typed.Exp {
	switch e := e.(type) {
	case *typed.AnySize, *typed.IntLit, *typed.FloatLit, *typed.BoolLit, *typed.StringLit:
	case *typed.Var:
		return m.Use(e)
	case *typed.Hole:
		return &typed.Hole{Node: m.node(e.Node)}
	case *typed.RecordLit:
		return &typed.RecordLit{Node: m.node(e.Node), Fields: mapAll(e.Fields, func(f typed.FieldExp) typed.FieldExp {
			return typed.FieldExp{Name: f.Name, Value: m.Exp(f.Value)}
		})}
	case *typed.ArrayLit:
		return &typed.ArrayLit{Node: m.node(e.Node), Elems: mapAll(e.Elems, m.Exp)}
	case *typed.Construct:
		return &typed.Construct{Node: m.node(e.Node), Name: e.Name, Payload: mapAll(e.Payload, m.Exp)}
	case *typed.Range:
		return &typed.Range{Node: m.node(e.Node), Start: m.Exp(e.Start), Second: m.Exp(e.Second), End: m.Exp(e.End), Kind: e.Kind}
	case *typed.Project:
		return &typed.Project{Node: m.node(e.Node), Record: m.Exp(e.Record), Field: e.Field}
	case *typed.Index:
		return &typed.Index{Node: m.node(e.Node), Array: m.Exp(e.Array), Subscripts: mapAll(e.Subscripts, m.subscript)}
	case *typed.Update:
		return &typed.Update{Node: m.node(e.Node), Target: m.Exp(e.Target), Path: mapAll(e.Path, m.step), Value: m.Exp(e.Value)}
	case *typed.Negate:
		return &typed.Negate{Node: m.node(e.Node), Operand: m.Exp(e.Operand)}
	case *typed.Not:
		return &typed.Not{Node: m.node(e.Node), Operand: m.Exp(e.Operand)}
	case *typed.Apply:
		return m.apply(e)
	case *typed.Lambda:
		return &typed.Lambda{Node: m.node(e.Node), Params: mapAll(e.Params, m.pattern), Result: m.Result(e.Result), Declared: e.Declared, Body: m.Exp(e.Body)}
	case *typed.Let:
		return &typed.Let{Node: m.node(e.Node), Sizes: mapAll(e.Sizes, m.binding), Pattern: m.pattern(e.Pattern), Value: m.Exp(e.Value), Body: m.Exp(e.Body)}
	case *typed.LetFunc:
		return &typed.LetFunc{Node: m.node(e.Node), Def: m.Def(e.Def), Body: m.Exp(e.Body)}
	case *typed.If:
		return &typed.If{Node: m.node(e.Node), Cond: m.Exp(e.Cond), Then: m.Exp(e.Then), Else: m.Exp(e.Else)}
	case *typed.Match:
		return &typed.Match{Node: m.node(e.Node), Value: m.Exp(e.Value), Arms: mapAll(e.Arms, func(a typed.Arm) typed.Arm {
			return typed.Arm{Pattern: m.pattern(a.Pattern), Body: m.Exp(a.Body)}
		})}
	case *typed.Loop:
		return &typed.Loop{Node: m.node(e.Node), Sizes: mapAll(e.Sizes, m.binding), Param: m.pattern(e.Param), Init: m.Exp(e.Init), Form: m.loopForm(e.Form), Body: m.Exp(e.Body)}
	case *typed.Ascribe:
		return &typed.Ascribe{Node: m.node(e.Node), Value: m.Exp(e.Value)}
	case *typed.Coerce:
		return &typed.Coerce{Node: m.node(e.Node), Value: m.Exp(e.Value)}
	case *typed.Assert:
		return &typed.Assert{Node: m.node(e.Node), Cond: m.Exp(e.Cond), Text: e.Text, Value: m.Exp(e.Value)}
	case *typed.Attributed:
		return &typed.Attributed{Node: m.node(e.Node), Attr: e.Attr, Value: m.Exp(e.Value)}
	}
	return e
}

// apply shares what does not change. Sizes are mostly applications, and the size of
// a ++ b ++ c holds that of a ++ b, so copies would grow with the square of a chain.
func (m *Mapper) apply(e *typed.Apply) typed.Exp {
	node, fun := m.node(e.Node), m.Exp(e.Fun)
	args, changed := mapShared(e.Args, func(a typed.Arg) typed.Arg {
		return typed.Arg{Value: m.Exp(a.Value), Size: m.binding(a.Size)}
	})
	mapped := e
	if changed || fun != e.Fun || node.Type != e.Type || len(e.Binds) > 0 {
		mapped = &typed.Apply{Node: node, Fun: fun, Args: args, Infix: e.Infix}
		if m.inSize {
			mapped.Leaves = leavesOf(mapped)
		}
	}
	return mapped
}

func (m *Mapper) subscript(s typed.Subscript) typed.Subscript {
	return typed.Subscript{Index: m.Exp(s.Index), Start: m.Exp(s.Start), End: m.Exp(s.End), Stride: m.Exp(s.Stride)}
}

func (m *Mapper) step(s typed.Step) typed.Step {
	return typed.Step{Field: s.Field, Subscripts: mapAll(s.Subscripts, m.subscript)}
}

func (m *Mapper) loopForm(form typed.LoopForm) typed.LoopForm {
	switch form := form.(type) {
	case *typed.For:
		return &typed.For{Index: m.binding(form.Index), Bound: m.Exp(form.Bound)}
	case *typed.ForIn:
		return &typed.ForIn{Elem: m.pattern(form.Elem), Array: m.Exp(form.Array)}
	case *typed.While:
		return &typed.While{Cond: m.Exp(form.Cond)}
	}
	return form
}

func (m *Mapper) pattern(p typed.Pattern) typed.Pattern {
	node := *p.Info()
	node.Type = m.Type(node.Type)
	switch p := p.(type) {
	case *typed.NamePattern:
		return &typed.NamePattern{PatternNode: node, Binding: m.binding(p.Binding)}
	case *typed.Wildcard:
		return &typed.Wildcard{PatternNode: node}
	case *typed.RecordPattern:
		return &typed.RecordPattern{PatternNode: node, Fields: mapAll(p.Fields, m.pattern)}
	case *typed.ConstructPattern:
		return &typed.ConstructPattern{PatternNode: node, Name: p.Name, Payload: mapAll(p.Payload, m.pattern)}
	case *typed.LiteralPattern:
	}
	return p
}
