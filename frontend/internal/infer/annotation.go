package infer

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Annotation is a type that the source spells out, sizes included.
type Annotation struct {
	Span diag.Span
	// Result quantifies the anonymous and existential sizes.
	Result typed.Result
	// Lifted is the most lifted of the types that it is made from.
	Lifted typed.Lifted
	// Sizes lists the size expressions in the source. Result shares these nodes,
	// so it is complete once the size phase has been over them.
	Sizes []typed.Exp
}

// maxConstructors is the language's limit, which lets a tag fit in a byte.
const maxConstructors = 256

func (in *inferrer) annotation(t syntax.Type) *Annotation {
	a := &Annotation{Span: t.Pos()}
	a.Result.Type, a.Lifted = in.typeExp(a, t)
	scope.Require(in.written.Check(a.Span, a.Result.Type))
	return a
}

func (in *inferrer) typeExp(a *Annotation, t syntax.Type) (result typed.Type, lifted typed.Lifted) {
	part := func(t syntax.Type) typed.Type {
		converted, l := in.typeExp(a, t)
		lifted = max(lifted, l)
		return converted
	}
	parts := func(list []syntax.Type) (converted []typed.Type) {
		for _, t := range list {
			converted = append(converted, part(t))
		}
		return converted
	}
	switch t := t.(type) {
	case *syntax.NamedType:
		return in.namedType(a, t)
	case *syntax.ParensType:
		result = part(t.Type)
	case *syntax.TupleType:
		result = typed.Tuple(parts(t.Elems)...)
	case *syntax.RecordType:
		record := &typed.Record{}
		for _, field := range t.Fields {
			if record.Index(field.Name.Name) >= 0 {
				duplicateField(field.Name)
			}
			record.Fields = withField(record.Fields, typed.Field{Name: field.Name.Name, Type: part(field.Type)})
		}
		result = record
	case *syntax.SumType:
		if len(t.Constructors) > maxConstructors {
			scope.Failf(t.Constructors[maxConstructors].Name.Span, "a sum type can have at most %d constructors", maxConstructors)
		}
		sum := &typed.Sum{}
		for _, c := range t.Constructors {
			if sum.Index(c.Name.Name) >= 0 {
				scope.Failf(c.Name.Span, "the constructor `#%s` is given twice", c.Name.Name)
			}
			sum.Cases = append(sum.Cases, typed.Case{Name: c.Name.Name, Payload: parts(c.Payload)})
		}
		slices.SortFunc(sum.Cases, func(a, b typed.Case) int { return cmp.Compare(a.Name, b.Name) })
		result = sum
	case *syntax.ArrayType:
		result = &typed.Array{Size: in.size(a, t.Size, t.Span), Elem: subst.WithUnique(part(t.Elem), false)}
		if lifted != typed.Unlifted {
			scope.Failf(t.Elem.Pos(), "`%s` %s, so it cannot be an array element", t.Elem.Pos().Source(), Danger(lifted))
		}
	case *syntax.UniqueType:
		if result = subst.WithUnique(part(t.Type), true); !typed.HasUnique(result) {
			in.Warnf(t.Span, "`*` has no effect on `%s`, which holds no arrays", t.Type.Pos().Source())
		}
	case *syntax.FuncType:
		return in.funcType(a, t, binders{}), typed.FullyLifted
	case *syntax.ExistsType:
		mark, seen := len(in.shadowed), binders{}
		var sizes []*typed.Binding
		for _, name := range t.Sizes {
			sizes = append(sizes, in.sizeBinder(name, seen))
		}
		result = part(t.Type)
		in.unbind(mark)
		for _, size := range sizes {
			if !subst.Witnesses(result, size) {
				scope.Fail(diag.Errorf(size.Span, "the existential size `%s` is not the size of any array in the type", size.Name).
					Hintf("add an array that takes no space: `([%s](), ...)`", size.Name))
			}
		}
		a.Result.Exists, lifted = append(a.Result.Exists, sizes...), max(lifted, typed.SizeLifted)
	}
	return result, lifted
}

// Danger says why a type of the given liftedness is not allowed everywhere.
func Danger(l typed.Lifted) string {
	if l == typed.FullyLifted {
		return "is lifted and may hold a function"
	}
	return "is lifted and may hide sizes"
}

func duplicateField(name syntax.Ident) {
	scope.Failf(name.Span, "the field `%s` is given twice", name.Name)
}

func byName(a, b typed.Field) int { return typed.CompareFields(a.Name, b.Name) }

// withField adds a field in its place.
func withField(fields []typed.Field, field typed.Field) []typed.Field {
	i, _ := slices.BinarySearchFunc(fields, field, byName)
	return slices.Insert(fields, i, field)
}

// size checks a size in a type, or invents one for [].
func (in *inferrer) size(a *Annotation, e syntax.Exp, span diag.Span) typed.Exp {
	if e == nil {
		anonymous := in.InventSize(typed.SizeParam, span)
		a.Result.Exists = append(a.Result.Exists, anonymous)
		return subst.SizeOf(anonymous)
	}
	size := in.typedAs(e, typed.I64, "this size")
	a.Sizes = append(a.Sizes, size)
	return size
}

// funcType checks a chain of arrows. The anonymous sizes of its last result are
// existential there, and those of its parameters belong to what surrounds it.
func (in *inferrer) funcType(a *Annotation, t *syntax.FuncType, seen binders) typed.Type {
	f := &typed.Func{}
	f.Param, _ = in.typeExp(a, t.Param)
	f.Consuming = typed.HasUnique(f.Param)
	mark := len(in.shadowed)
	if t.Name != nil {
		seen.add(*t.Name)
		f.Name = in.NewBinding(t.Name.Name, typed.Local, t.Name.Span, f.Param)
		in.bind(f.Name)
	}
	if next, curried := t.Result.(*syntax.FuncType); curried {
		f.Result.Type = in.funcType(a, next, seen)
	} else {
		outer := len(a.Result.Exists)
		f.Result.Type, _ = in.typeExp(a, t.Result)
		var floating []*typed.Binding
		for _, size := range a.Result.Exists[outer:] {
			if subst.IsDimension(f.Result.Type, size) {
				f.Result.Exists = append(f.Result.Exists, size)
			} else {
				floating = append(floating, size)
			}
		}
		a.Result.Exists = append(a.Result.Exists[:outer], floating...)
	}
	in.unbind(mark)
	return f
}

func (in *inferrer) namedType(a *Annotation, t *syntax.NamedType) (typed.Type, typed.Lifted) {
	def := in.scope.Type(t.Name)
	if len(t.Args) != len(def.Params) {
		scope.Failf(t.Span, "the type `%s` takes %s, but is given %d", t.Name, count(len(def.Params), "argument"), len(t.Args))
	}
	lifted := def.Lifted
	var args []typed.TypeArg
	for i, arg := range t.Args {
		param := def.Params[i]
		switch {
		case param.Size != nil && arg.Type != nil:
			scope.Failf(arg.Span, "`%s` takes a size in brackets here, not a type", t.Name)
		case param.Size != nil:
			args = append(args, typed.TypeArg{Size: in.size(a, arg.Size, arg.Span)})
		case arg.Type == nil:
			scope.Fail(diag.Errorf(arg.Span, "`%s` takes a type here, not a size", t.Name).Hintf("an array type needs parentheses as an argument"))
		default:
			converted, l := in.typeExp(a, arg.Type)
			if l == typed.FullyLifted && param.Type.Lifted < l && subst.InArray(def.Result.Type, param.Type) {
				scope.Failf(arg.Span, "`%s` %s, so it cannot be an array element, as `%s` makes it", arg.Source(), Danger(l), t.Name)
			}
			args, lifted = append(args, typed.TypeArg{Type: converted}), max(lifted, l)
		}
	}
	opened := def.Open(in.Context, args)
	scope.Require(in.written.Check(t.Span, opened.Type))
	for _, size := range opened.Exists {
		size.Span = t.Span
	}
	a.Result.Exists = append(a.Result.Exists, opened.Exists...)
	return opened.Type, lifted
}
