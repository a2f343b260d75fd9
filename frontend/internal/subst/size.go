package subst

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// AnySize makes the size that only a value knows.
func AnySize() typed.Exp { return &typed.AnySize{Node: typed.Node{Type: typed.I64}} }

// Constant makes a literal size.
func Constant(n int) typed.Exp {
	return &typed.IntLit{Node: typed.Node{Type: typed.I64}, Value: int64(n)}
}

// SizeOf makes the size that is the variable b.
func SizeOf(b *typed.Binding) typed.Exp {
	return &typed.Var{Node: typed.Node{Span: b.Span, Type: typed.I64}, Binding: b}
}

// Bare strips the ascriptions, attributes and assertions around e, which do not
// affect which size it is.
func Bare(e typed.Exp) typed.Exp {
	for {
		switch wrapper := e.(type) { // partial
		case *typed.Ascribe:
			e = wrapper.Value
		case *typed.Attributed:
			e = wrapper.Value
		case *typed.Assert:
			e = wrapper.Value
		default:
			return e
		}
	}
}

// AsVariable returns the variable that size is, or nil.
func AsVariable(size typed.Exp) *typed.Binding {
	if v, ok := Bare(size).(*typed.Var); ok {
		return v.Binding
	}
	return nil
}

// Binders lists the names that e itself binds, leaving out its children's.
func Binders(e typed.Exp) []*typed.Binding {
	var names []*typed.Binding
	add := func(patterns ...typed.Pattern) {
		for _, p := range patterns {
			typed.EachName(p, func(b *typed.Binding) { names = append(names, b) })
		}
	}
	switch e := e.(type) { // partial
	case *typed.Lambda:
		add(e.Params...)
	case *typed.Let:
		names = append(names, e.Sizes...)
		add(e.Pattern)
	case *typed.LetFunc:
		names = append(append(names, e.Def.Binding), e.Def.Binding.SizeParams...)
		add(e.Def.Params...)
	case *typed.Match:
		for _, arm := range e.Arms {
			add(arm.Pattern)
		}
	case *typed.Loop:
		add(e.Param)
		switch form := e.Form.(type) {
		case *typed.For:
			names = append(names, form.Index)
		case *typed.ForIn:
			add(form.Elem)
		case *typed.While:
		}
	}
	return names
}

// EachFree calls visit at least once on each variable that size uses and does not bind.
func EachFree(size typed.Exp, visit func(*typed.Binding)) {
	if apply, ok := size.(*typed.Apply); ok && apply.Leaves != nil {
		for _, leaf := range apply.Leaves {
			visit(leaf.Binding)
		}
		return
	}
	switch size := size.(type) { // partial
	case *typed.Var:
		visit(size.Binding)
	case *typed.IntLit, nil:
	default:
		inner := visit
		if bound := Binders(size); len(bound) > 0 {
			inner = func(b *typed.Binding) {
				if !slices.Contains(bound, b) {
					visit(b)
				}
			}
		}
		typed.EachChild(size, func(child typed.Exp) { EachFree(child, inner) })
	}
}

// Find returns the first free variable of size for which test holds, or nil.
func Find(size typed.Exp, test func(*typed.Binding) bool) (found *typed.Binding) {
	EachFree(size, func(b *typed.Binding) {
		if found == nil && test(b) {
			found = b
		}
	})
	return found
}

// FindInType is Find over all the sizes of t. It does not skip the variables
// that function types in t bind.
func FindInType(t typed.Type, test func(*typed.Binding) bool) (found *typed.Binding) {
	typed.EachSize(t, func(size typed.Exp) {
		if found == nil {
			found = Find(size, test)
		}
	})
	return found
}

// Mentions reports whether any size in t uses b.
func Mentions(t typed.Type, b *typed.Binding) bool {
	return FindInType(t, func(other *typed.Binding) bool { return other == b }) != nil
}

// EachDimension calls visit on the sizes in t that are not under a function
// arrow: those that a value of the type can have.
func EachDimension(t typed.Type, visit func(typed.Exp)) { eachDimension(t, true, visit) }

func eachDimension(t typed.Type, inTypeArgs bool, visit func(typed.Exp)) {
	switch t := t.(type) {
	case *typed.Func:
		return
	case *typed.Array:
		visit(t.Size)
	case *typed.Named:
		for _, arg := range t.Args {
			if arg.Size != nil {
				visit(arg.Size)
			}
		}
		if !inTypeArgs {
			return
		}
	case typed.Prim, *typed.Record, *typed.Sum:
	}
	EachPart(t, func(part typed.Type) { eachDimension(part, inTypeArgs, visit) })
}

// IsDimension reports whether b is, by itself, one of the dimensions of t.
func IsDimension(t typed.Type, b *typed.Binding) (found bool) {
	eachDimension(t, true, func(size typed.Exp) { found = found || AsVariable(size) == b })
	return found
}

// Witnesses reports whether b can be read from every value of type t. That asks
// more than IsDimension, since an abstract type may ignore its type arguments.
func Witnesses(t typed.Type, b *typed.Binding) (found bool) {
	eachDimension(t, false, func(size typed.Exp) { found = found || AsVariable(size) == b })
	return found
}

// Same reports whether two sizes are the same expression.
func Same(a, b typed.Exp) bool { return Similar(a, b, Same) }

// Similar reports whether a and b have the same outermost form, and their
// corresponding children are equal according to the given test.
func Similar(a, b typed.Exp, equal func(a, b typed.Exp) bool) bool {
	a, b = Bare(a), Bare(b)
	if a == b {
		return true
	}
	if !sameForm(a, b) {
		return false
	}
	left, right := children(a), children(b)
	if bound := Binders(b); len(bound) > 0 {
		names := Binders(a)
		if len(names) != len(bound) {
			return false
		}
		rename := Mapper{OnBinding: func(name *typed.Binding) *typed.Binding {
			if i := slices.Index(bound, name); i >= 0 {
				return names[i]
			}
			return name
		}, IgnoreSizes: true}
		right = mapAll(right, rename.Exp)
	}
	return slices.EqualFunc(left, right, equal)
}

func children(e typed.Exp) (list []typed.Exp) {
	if apply, ok := e.(*typed.Apply); ok { // EachChild's order depends on the notation
		list = append(list, apply.Fun)
		for _, arg := range apply.Args {
			list = append(list, arg.Value)
		}
		return list
	}
	typed.EachChild(e, func(child typed.Exp) { list = append(list, child) })
	return list
}

// alike reports whether b is a T too, and passes the test, if there is one.
func alike[T typed.Exp](b typed.Exp, test func(T) bool) bool {
	other, ok := b.(T)
	return ok && (test == nil || test(other))
}

func sameForm(a, b typed.Exp) bool {
	switch a := a.(type) {
	case *typed.Var:
		return alike(b, func(b *typed.Var) bool { return a.Binding.ID == b.Binding.ID })
	case *typed.IntLit:
		return alike(b, func(b *typed.IntLit) bool { return a.Value == b.Value && a.Type == b.Type })
	case *typed.FloatLit:
		return alike(b, func(b *typed.FloatLit) bool { return a.Value == b.Value && a.Type == b.Type })
	case *typed.BoolLit:
		return alike(b, func(b *typed.BoolLit) bool { return a.Value == b.Value })
	case *typed.StringLit:
		return alike(b, func(b *typed.StringLit) bool { return a.Value == b.Value })
	case *typed.RecordLit:
		return alike(b, func(b *typed.RecordLit) bool {
			return slices.EqualFunc(a.Fields, b.Fields, func(x, y typed.FieldExp) bool { return x.Name == y.Name })
		})
	case *typed.Construct:
		return alike(b, func(b *typed.Construct) bool { return a.Name == b.Name })
	case *typed.Range:
		return alike(b, func(b *typed.Range) bool { return a.Kind == b.Kind })
	case *typed.Project:
		return alike(b, func(b *typed.Project) bool { return a.Field == b.Field })
	case *typed.Index:
		return alike(b, func(b *typed.Index) bool { return slices.EqualFunc(a.Subscripts, b.Subscripts, sameSubscriptForm) })
	case *typed.Lambda:
		return alike(b, func(b *typed.Lambda) bool { return slices.EqualFunc(a.Params, b.Params, bothNames) })
	case *typed.Let:
		return alike(b, func(b *typed.Let) bool { return bothNames(a.Pattern, b.Pattern) })
	case *typed.ArrayLit:
		return alike[*typed.ArrayLit](b, nil)
	case *typed.Negate:
		return alike[*typed.Negate](b, nil)
	case *typed.Not:
		return alike[*typed.Not](b, nil)
	case *typed.Apply:
		return alike[*typed.Apply](b, nil)
	case *typed.If:
		return alike[*typed.If](b, nil)
	case *typed.Coerce:
		return alike[*typed.Coerce](b, nil)
	case *typed.AnySize, *typed.Hole, *typed.Update, *typed.LetFunc, *typed.Match, *typed.Loop,
		*typed.Ascribe, *typed.Assert, *typed.Attributed:
	}
	return false
}

func sameSubscriptForm(a, b typed.Subscript) bool {
	return (a.Index == nil) == (b.Index == nil) && (a.Start == nil) == (b.Start == nil) &&
		(a.End == nil) == (b.End == nil) && (a.Stride == nil) == (b.Stride == nil)
}

func bothNames(a, b typed.Pattern) bool {
	_, first := a.(*typed.NamePattern)
	_, second := b.(*typed.NamePattern)
	return first && second
}
