package subst

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Mapper copies types and trees. Each hook is optional, and what a hook returns
// is used as it is, without being mapped in turn. A type in which nothing
// changes is returned itself. It remembers the sizes that it has mapped, so a
// hook's answer must not change while it is in use.
type Mapper struct {
	// OnNamed returns the replacement of a named type, or nil to keep it. A star
	// on the named type is carried over to the replacement.
	OnNamed func(*typed.Named) typed.Type
	// OnExp returns the replacement of an expression or size, or nil to copy it.
	OnExp func(typed.Exp) typed.Exp
	// MatchesParts must be set if OnExp replaces more than variables.
	MatchesParts bool
	// OnBinding replaces a binding, both where it is bound and where it is used.
	OnBinding func(*typed.Binding) *typed.Binding
	// IgnoreSizes leaves the sizes in types alone.
	IgnoreSizes bool
	// Memo, if not nil, remembers mapped types. It cannot be used with Floating.
	Memo map[typed.Type]typed.Type

	// Floating holds the existential sizes of replacements. OnNamed appends to it,
	// and the result of the nearest enclosing function type quantifies them. Those
	// in parameters are left for the caller.
	Floating []*typed.Binding

	// Depth is the number of expressions that are being copied around the present one.
	Depth int

	inSize, sawAnySize bool
	changes            int                     // counts what has been replaced
	copied             map[typed.Exp]typed.Exp // the Memo of the parts of sizes
}

// Type maps t.
func (m *Mapper) Type(t typed.Type) typed.Type {
	if _, isPrim := t.(typed.Prim); isPrim || t == nil {
		return t
	}
	mapped, ok := m.Memo[t]
	if !ok {
		if mapped = m.compound(t); m.Memo != nil {
			m.Memo[t] = mapped
		}
	}
	if mapped != t {
		m.changes++
	}
	return mapped
}

func (m *Mapper) compound(t typed.Type) typed.Type {
	switch t := t.(type) {
	case typed.Prim:
	case *typed.Array:
		size, elem := m.Size(t.Size), m.Type(t.Elem)
		if size != t.Size || elem != t.Elem {
			return &typed.Array{Size: size, Elem: WithUnique(elem, false), Unique: t.Unique}
		}
	case *typed.Record, *typed.Sum:
		return MapParts(t, m.Type)
	case *typed.Func:
		return m.function(t)
	case *typed.Named:
		if m.OnNamed != nil {
			if replacement := m.OnNamed(t); replacement != nil {
				if t.Unique {
					return WithUnique(replacement, true)
				}
				return replacement
			}
		}
		if args, changed := mapShared(t.Args, m.typeArg); changed {
			return &typed.Named{Name: t.Name, Args: args, Unique: t.Unique}
		}
	}
	return t
}

func (m *Mapper) function(t *typed.Func) typed.Type {
	name, param := m.binding(t.Name), m.Type(t.Param)
	exists, changed := mapShared(t.Result.Exists, m.binding)
	mark := len(m.Floating)
	result := m.Type(t.Result.Type)
	if _, curried := result.(*typed.Func); !curried && len(m.Floating) > mark {
		exists, changed = slices.Concat(exists, m.Floating[mark:]), true
		m.Floating = m.Floating[:mark]
	}
	if !changed && name == t.Name && param == t.Param && result == t.Result.Type {
		return t
	}
	return &typed.Func{Name: name, Param: param, Consuming: t.Consuming, Result: typed.Result{Exists: exists, Type: result}}
}

// Result maps r, which then also quantifies the sizes that float out of it.
func (m *Mapper) Result(r typed.Result) typed.Result {
	exists, _ := mapShared(r.Exists, m.binding)
	mark := len(m.Floating)
	t := m.Type(r.Type)
	if len(m.Floating) > mark {
		exists = slices.Concat(exists, m.Floating[mark:])
		m.Floating = m.Floating[:mark]
	}
	return typed.Result{Exists: exists, Type: t}
}

// TypeArgs maps the arguments of a named type.
func (m *Mapper) TypeArgs(args []typed.TypeArg) []typed.TypeArg {
	mapped, _ := mapShared(args, m.typeArg)
	return mapped
}

func (m *Mapper) typeArg(arg typed.TypeArg) typed.TypeArg {
	return typed.TypeArg{Type: m.Type(arg.Type), Size: m.Size(arg.Size)}
}

// Size maps a size. One that comes to depend on AnySize is AnySize as a whole.
func (m *Mapper) Size(size typed.Exp) typed.Exp {
	if size == nil || m.IgnoreSizes {
		return size
	}
	inSize, sawAnySize, mark := m.inSize, m.sawAnySize, len(m.Floating)
	m.inSize, m.sawAnySize = true, false
	size = m.Exp(size)
	if m.sawAnySize {
		size = AnySize()
	}
	m.inSize, m.sawAnySize, m.Floating = inSize, sawAnySize, m.Floating[:mark]
	return size
}

func (m *Mapper) binding(b *typed.Binding) *typed.Binding {
	if b == nil || m.OnBinding == nil {
		return b
	}
	mapped := m.OnBinding(b)
	if mapped != b {
		m.changes++
	}
	return mapped
}

// mapShared maps a slice, and returns the same slice if no element changes.
func mapShared[T comparable](list []T, f func(T) T) (mapped []T, changed bool) {
	mapped = list
	for i, old := range list {
		if replacement := f(old); replacement != old {
			if !changed {
				mapped, changed = slices.Clone(list), true
			}
			mapped[i] = replacement
		}
	}
	return mapped, changed
}

// MapParts maps the fields of a record or the payloads of a sum. It returns t
// itself if nothing changes, or if t is any other type.
func MapParts(t typed.Type, f func(typed.Type) typed.Type) typed.Type {
	switch t := t.(type) {
	case *typed.Record:
		fields, changed := mapShared(t.Fields, func(field typed.Field) typed.Field {
			return typed.Field{Name: field.Name, Type: f(field.Type)}
		})
		if changed {
			return &typed.Record{Fields: fields}
		}
	case *typed.Sum:
		var cases []typed.Case
		for i, c := range t.Cases {
			if payload, changed := mapShared(c.Payload, f); changed {
				if cases == nil {
					cases = slices.Clone(t.Cases)
				}
				cases[i].Payload = payload
			}
		}
		if cases != nil {
			return &typed.Sum{Cases: cases}
		}
	case typed.Prim, *typed.Array, *typed.Func, *typed.Named:
	}
	return t
}

// EachPart calls visit on the types directly inside t.
func EachPart(t typed.Type, visit func(typed.Type)) {
	switch t := t.(type) {
	case typed.Prim:
	case *typed.Array:
		visit(t.Elem)
	case *typed.Record:
		for _, field := range t.Fields {
			visit(field.Type)
		}
	case *typed.Sum:
		for _, c := range t.Cases {
			for _, part := range c.Payload {
				visit(part)
			}
		}
	case *typed.Func:
		visit(t.Param)
		visit(t.Result.Type)
	case *typed.Named:
		for _, arg := range t.Args {
			if arg.Type != nil {
				visit(arg.Type)
			}
		}
	}
}

// WithUnique sets or clears the stars of t, outside of any function type.
func WithUnique(t typed.Type, unique bool) typed.Type {
	switch t := t.(type) {
	case *typed.Array:
		if t.Unique != unique {
			return &typed.Array{Size: t.Size, Elem: t.Elem, Unique: unique}
		}
	case *typed.Named:
		if t.Unique != unique {
			return &typed.Named{Name: t.Name, Args: t.Args, Unique: unique}
		}
	case *typed.Record, *typed.Sum:
		return MapParts(t, func(part typed.Type) typed.Type { return WithUnique(part, unique) })
	case typed.Prim, *typed.Func:
	}
	return t
}

// Liftedness is the least liftedness of a type parameter that can stand for t.
func Liftedness(t typed.Type) typed.Lifted {
	switch t := t.(type) { // partial
	case *typed.Func:
		return typed.FullyLifted
	case *typed.Named:
		return t.Name.Lifted
	default:
		most := typed.Unlifted
		EachPart(t, func(part typed.Type) { most = max(most, Liftedness(part)) })
		return most
	}
}

// InArray reports whether a type parameter occurs in the elements of an array in t.
func InArray(t typed.Type, param *typed.TypeName) bool { return inArray(t, param, false) }

func inArray(t typed.Type, param *typed.TypeName, inside bool) (found bool) {
	if named, ok := t.(*typed.Named); ok && named.Name == param {
		return inside
	}
	_, isArray := t.(*typed.Array)
	EachPart(t, func(part typed.Type) { found = found || inArray(part, param, inside || isArray) })
	return found
}

// Replacing returns a Mapper that puts types in place of type parameters, and
// sizes in place of variables. The lists correspond by position.
func Replacing(params []*typed.TypeName, types []typed.Type, variables []*typed.Binding, sizes []typed.Exp) *Mapper {
	m := &Mapper{}
	if len(params) > 0 {
		m.OnNamed = func(t *typed.Named) typed.Type {
			if i := slices.Index(params, t.Name); i >= 0 {
				return types[i]
			}
			return nil
		}
	}
	if len(variables) > 0 {
		m.OnExp = func(e typed.Exp) typed.Exp {
			if v, ok := e.(*typed.Var); ok {
				if i := slices.Index(variables, v.Binding); i >= 0 {
					return sizes[i]
				}
			}
			return nil
		}
	}
	return m
}

// Sizes puts sizes in place of variables in t.
func Sizes(t typed.Type, variables []*typed.Binding, sizes []typed.Exp) typed.Type {
	if len(variables) == 0 {
		return t
	}
	return Replacing(nil, nil, variables, sizes).Type(t)
}

// Implement turns a use of a module type's value into a use of its
// implementation. Target is that use in terms of the parameters of the former.
func Implement(use, target *typed.Var) *typed.Var {
	m := Replacing(use.Binding.TypeParams, use.TypeArgs, use.Binding.SizeParams, use.SizeArgs)
	return &typed.Var{Node: use.Node, Binding: target.Binding, TypeArgs: mapAll(target.TypeArgs, m.Type), SizeArgs: mapAll(target.SizeArgs, m.Size)}
}
