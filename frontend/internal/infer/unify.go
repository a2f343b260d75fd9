package infer

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// primSet has a bit for each primitive type.
type primSet uint16

const (
	boolean    primSet = 1 << typed.Bool
	signed     primSet = 1<<typed.I8 | 1<<typed.I16 | 1<<typed.I32 | 1<<typed.I64
	integers           = signed | 1<<typed.U8 | 1<<typed.U16 | 1<<typed.U32 | 1<<typed.U64
	floats     primSet = 1<<typed.F16 | 1<<typed.F32 | 1<<typed.F64
	numbers            = integers | floats
	primitives         = numbers | boolean
)

func (s primSet) has(p typed.Prim) bool { return s&(1<<p) != 0 }

// variable is a type that is not known yet. In a type it appears as named, whose
// negative ID is its place in inferrer.variables.
type variable struct {
	named typed.Named
	name  typed.TypeName
	link  typed.Type
	span  diag.Span
	// born orders it against type parameters: it cannot stand for a later one.
	born int

	// At most one of these three constrains its shape.
	prims  primSet
	fields []typed.Field
	cases  []typed.Case

	equality bool
	limit    limit
}

// limit is the most lifted that a type may be, and the role that demands it.
type limit struct {
	most typed.Lifted
	role string // completes "... cannot be"
	// param and of name the type parameter that is being instantiated, if role is "".
	param *typed.TypeName
	of    *typed.Binding
}

var unlimited = limit{most: typed.FullyLifted}

func (l limit) String() string {
	if l.role != "" {
		return l.role
	}
	return fmt.Sprintf("the type parameter `%s` of `%s`", l.param.Name, l.of.Name)
}

func (in *inferrer) newVariable(span diag.Span) *variable {
	v := &variable{span: span, born: in.NextID(), limit: unlimited}
	in.variables = append(in.variables, v)
	v.name.ID = -len(in.variables)
	v.named.Name = &v.name
	return v
}

func (in *inferrer) fresh(span diag.Span) typed.Type { return &in.newVariable(span).named }

func (in *inferrer) freshPrim(span diag.Span, among primSet) typed.Type {
	v := in.newVariable(span)
	v.prims = among
	return &v.named
}

// follow goes along links until t is a type constructor or an unsolved variable.
func (in *inferrer) follow(t typed.Type) (typed.Type, *variable) {
	named, ok := t.(*typed.Named)
	if !ok || named.Name.ID >= 0 {
		return t, nil
	}
	v := in.variables[-named.Name.ID-1]
	if v.link == nil {
		return &v.named, v
	}
	t, unsolved := in.follow(v.link)
	v.link = t
	return t, unsolved
}

// conflict says why two types cannot be equal. It is empty if a look at them tells.
type conflict struct{ detail string }

func conflictf(format string, args ...any) *conflict { return &conflict{fmt.Sprintf(format, args...)} }

func (in *inferrer) unify(a, b typed.Type) *conflict {
	a, first := in.head(a)
	b, second := in.head(b)
	switch {
	case a == b:
		return nil
	case first != nil && second != nil:
		if first.born > second.born {
			first, second = second, first
		}
		return in.merge(second, first)
	case first != nil:
		return in.solve(first, b)
	case second != nil:
		return in.solve(second, a)
	}
	switch a := a.(type) {
	case typed.Prim:
	case *typed.Array:
		if b, ok := b.(*typed.Array); ok {
			return in.unify(a.Elem, b.Elem)
		}
	case *typed.Record:
		if b, ok := b.(*typed.Record); ok {
			if len(b.Fields) > len(a.Fields) {
				a, b = b, a
			}
			if a.IsTuple() && b.IsTuple() && len(a.Fields) != len(b.Fields) {
				return conflictf("one tuple has %d components and the other %d", len(a.Fields), len(b.Fields))
			}
			return in.requireFields(b, a.Fields)
		}
	case *typed.Sum:
		if b, ok := b.(*typed.Sum); ok {
			if len(b.Cases) > len(a.Cases) {
				a, b = b, a
			}
			return in.requireCases(b, a.Cases)
		}
	case *typed.Func:
		if b, ok := b.(*typed.Func); ok {
			if problem := in.unify(a.Param, b.Param); problem != nil {
				return problem
			}
			return in.unify(a.Result.Type, b.Result.Type)
		}
	case *typed.Named:
		if b, ok := b.(*typed.Named); ok {
			return in.unifyNamed(a, b)
		}
	}
	return &conflict{}
}

func (in *inferrer) unifyNamed(a, b *typed.Named) *conflict {
	if a.Name != b.Name {
		if a.Name.Name == b.Name.Name {
			return conflictf("two different types are named `%s`", a.Name.Name)
		}
		return &conflict{}
	}
	for i, arg := range a.Args {
		if arg.Type != nil {
			if problem := in.unify(arg.Type, b.Args[i].Type); problem != nil {
				return problem
			}
		}
	}
	return nil
}

func (in *inferrer) requireFields(record *typed.Record, fields []typed.Field) *conflict {
	for i, field := range fields {
		if i >= len(record.Fields) || record.Fields[i].Name != field.Name {
			i = record.Index(field.Name)
		}
		if i < 0 {
			return conflictf("`%s` has no field `%s`", in.show(record), field.Name)
		}
		if problem := in.unify(record.Fields[i].Type, field.Type); problem != nil {
			return problem
		}
	}
	return nil
}

func (in *inferrer) requireCases(sum *typed.Sum, cases []typed.Case) *conflict {
	for _, c := range cases {
		i := sum.Index(c.Name)
		if i < 0 {
			return conflictf("`%s` has no constructor `#%s`", in.show(sum), c.Name)
		}
		payload := sum.Cases[i].Payload
		if len(payload) != len(c.Payload) {
			return conflictf("`#%s` carries %s in one place and %d in the other", c.Name, count(len(payload), "value"), len(c.Payload))
		}
		for j, part := range payload {
			if problem := in.unify(part, c.Payload[j]); problem != nil {
				return problem
			}
		}
	}
	return nil
}

// eachConstraint calls visit on the types that the shape constraint of v holds.
func (v *variable) eachConstraint(visit func(typed.Type)) {
	for _, field := range v.fields {
		visit(field.Type)
	}
	for _, c := range v.cases {
		for _, part := range c.Payload {
			visit(part)
		}
	}
}

// solve makes v stand for t, which is not a variable.
func (in *inferrer) solve(v *variable, t typed.Type) *conflict {
	prim, isPrim := t.(typed.Prim)
	record, isRecord := t.(*typed.Record)
	sum, isSum := t.(*typed.Sum)
	if v.prims != 0 && (!isPrim || !v.prims.has(prim)) || v.fields != nil && !isRecord || v.cases != nil && !isSum {
		return &conflict{}
	}
	if problem := in.admit(v, t); problem != nil {
		return problem
	}
	var problem *conflict
	if isRecord {
		problem = in.requireFields(record, v.fields)
	} else if isSum {
		problem = in.requireCases(sum, v.cases)
	}
	if problem == nil {
		v.link = t
	}
	return problem
}

// merge makes the unsolved variable from stand for the older one, into.
func (in *inferrer) merge(from, into *variable) *conflict {
	shapes := 0
	for _, present := range [...]bool{from.prims|into.prims != 0, from.fields != nil || into.fields != nil, from.cases != nil || into.cases != nil} {
		if present {
			shapes++
		}
	}
	if shapes > 1 || from.prims != 0 && into.prims != 0 && from.prims&into.prims == 0 {
		return &conflict{}
	}
	problem := in.admit(from, &into.named)
	from.eachConstraint(func(t typed.Type) {
		if problem == nil {
			problem = in.admit(into, t)
		}
	})
	if problem != nil {
		return problem
	}
	if into.prims == 0 {
		into.prims = from.prims
	} else if from.prims != 0 {
		into.prims &= from.prims
	}
	for _, field := range from.fields {
		if known := (&typed.Record{Fields: into.fields}); known.Index(field.Name) < 0 {
			into.fields = withField(into.fields, field)
		} else if problem := in.requireFields(known, []typed.Field{field}); problem != nil {
			return problem
		}
	}
	for _, c := range from.cases {
		if known := (&typed.Sum{Cases: into.cases}); known.Index(c.Name) < 0 {
			into.cases = append(into.cases, c)
		} else if problem := in.requireCases(known, []typed.Case{c}); problem != nil {
			return problem
		}
	}
	from.link = &into.named
	return nil
}

// admit checks that t may be, or be a part of, what v stands for, and passes the
// constraints of v on to the variables in t.
func (in *inferrer) admit(v *variable, t typed.Type) *conflict {
	if _, isPrim := t.(typed.Prim); isPrim {
		return nil
	}
	if problem := in.occurs(v, t); problem != nil {
		return problem
	}
	if v.limit.most == typed.FullyLifted && !v.equality {
		return nil
	}
	return in.restrict(t, v.limit, v.equality)
}

func (in *inferrer) occurs(v *variable, t typed.Type) (problem *conflict) {
	visit := func(part typed.Type) {
		if problem == nil {
			problem = in.occurs(v, part)
		}
	}
	t, inner := in.head(t)
	if inner == v {
		return conflictf("the type would have to contain itself")
	}
	if inner != nil {
		inner.born = min(inner.born, v.born)
		inner.eachConstraint(visit)
		return problem
	}
	if named, ok := t.(*typed.Named); ok && !named.Name.Abstract && named.Name.ID > v.born {
		return conflictf("the type parameter `%s` would be used outside of its scope", named.Name.Name)
	}
	subst.EachPart(t, visit)
	return problem
}

// restrict demands that t is within a limit and, if asked, that it has equality.
func (in *inferrer) restrict(t typed.Type, l limit, equality bool) (problem *conflict) {
	visit := func(part typed.Type) {
		if problem == nil {
			problem = in.restrict(part, l, equality)
		}
	}
	t, v := in.head(t)
	if v != nil {
		if l.most < v.limit.most {
			v.limit = l
		}
		v.equality = v.equality || equality
		v.eachConstraint(visit)
		return problem
	}
	switch t := t.(type) {
	case *typed.Func:
		if equality {
			return conflictf("functions cannot be compared for equality")
		}
		return conflictf("the function type `%s` cannot be %s", in.show(t), l)
	case *typed.Named:
		switch {
		case equality:
			return conflictf("`%s` is abstract here, so its values cannot be compared for equality", t.Name.Name)
		case t.Name.Lifted <= l.most:
		case t.Name.Lifted == typed.FullyLifted:
			return conflictf("`%s` is lifted and may be a function, so it cannot be %s", t.Name.Name, l)
		default:
			return conflictf("`%s` is lifted and may hide sizes, so it cannot be %s", t.Name.Name, l)
		}
	case typed.Prim, *typed.Array, *typed.Record, *typed.Sum:
		subst.EachPart(t, visit)
	}
	return problem
}

// show writes t without sizes, and describes its variables.
func (in *inferrer) show(t typed.Type) string { return typed.ShapeString(in.shown(t)) }

func (in *inferrer) shown(t typed.Type) typed.Type {
	m := subst.Mapper{IgnoreSizes: true}
	m.OnNamed = func(named *typed.Named) typed.Type {
		t, v := in.head(named)
		if v != nil {
			return &typed.Named{Name: &typed.TypeName{Name: in.describe(v)}}
		}
		if t != typed.Type(named) {
			return m.Type(t)
		}
		return nil
	}
	return m.Type(t)
}

func (in *inferrer) describe(v *variable) string {
	var parts []string
	for _, field := range v.fields {
		parts = append(parts, field.Name+": "+in.show(field.Type))
	}
	switch {
	case v.fields != nil:
		return "{" + strings.Join(parts, ", ") + ", ...}"
	case v.cases != nil:
		return "(" + in.show(&typed.Sum{Cases: v.cases}) + " | ...)"
	}
	switch v.prims {
	case 0:
		return "_"
	case signed:
		return "<signed integer>"
	case integers:
		return "<integer>"
	case floats:
		return "<float>"
	case numbers:
		return "<number>"
	case integers | boolean:
		return "<integer or bool>"
	}
	return "<primitive>"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
