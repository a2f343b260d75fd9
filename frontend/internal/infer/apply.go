package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// operators lists the overloaded operators by their operand types. Equality has none.
var operators = [...]struct {
	names    string
	operands primSet
	compares bool
}{
	{"+ - * / % **", numbers, false},
	{"// %% & | ^ << >>", integers, false},
	{"< <= > >=", primitives, true},
	{"== !=", 0, true},
	{"&& ||", boolean, false},
}

// DeclareOperators creates the overloaded operators in c.
func DeclareOperators(c *scope.Context) {
	c.Operators = map[string]*typed.Binding{}
	for _, group := range operators {
		for name := range strings.FieldsSeq(group.names) {
			param := &typed.TypeName{ID: c.NextID(), Name: "t"}
			var operand, result typed.Type = &typed.Named{Name: param}, typed.Bool
			if !group.compares {
				result = operand
			}
			t := &typed.Func{Param: operand, Result: typed.Result{Type: &typed.Func{Param: operand, Result: typed.Result{Type: result}}}}
			c.Operators[name] = c.NewBinding(name, typed.Intrinsic, diag.Span{}, t)
			c.Operators[name].TypeParams = []*typed.TypeName{param}
		}
	}
}

func operandsOf(operator string) primSet {
	for _, group := range operators {
		for name := range strings.SplitSeq(group.names, " ") {
			if name == operator {
				return group.operands
			}
		}
	}
	return 0
}

// Overloads reports whether b, if it is an overloaded operator, is defined on t.
func Overloads(c *scope.Context, b *typed.Binding, t typed.Type) bool {
	if c.Operators[b.Name] != b {
		return true
	}
	if operands := operandsOf(b.Name); operands != 0 {
		prim, ok := t.(typed.Prim)
		return ok && operands.has(prim)
	}
	return new(inferrer).hasEquality(t)
}

func (in *inferrer) hasEquality(t typed.Type) bool { return in.restrict(t, unlimited, true) == nil }

// name checks a variable, and the fields that follow it.
func (in *inferrer) name(name syntax.QualName) typed.Exp {
	term, ident, fields := in.scope.Value(name)
	if term.Value == in.self && len(fields) > 0 && in.outer.Has(ident.Name) {
		// A function has no fields, so in `def f32 x = f32.sqrt x` the module is meant.
		term, ident, fields = in.outer.Value(name)
	}
	if strings.HasPrefix(ident.Name, "_") && !in.implicit {
		scope.Fail(diag.Errorf(ident.Span, "`%s` cannot be used, since its underscore marks it as unused", ident.Name).
			Hintf("rename it to `%s`", strings.TrimLeft(ident.Name, "_")))
	}
	e := in.instantiate(name.Span, term.Value)
	if len(fields) > 0 {
		e.Info().Span.End = ident.End
	}
	for _, field := range fields {
		e = in.project(e.Info().Span.To(field.Span), e, field)
	}
	return e
}

func (in *inferrer) instantiate(span diag.Span, b *typed.Binding) typed.Exp {
	use := &typed.Var{Node: at(span, b.Type), Binding: b}
	if b == in.self {
		in.selfUses = append(in.selfUses, use)
		return use
	}
	if len(b.TypeParams) == 0 {
		return use
	}
	use.TypeArgs = make([]typed.Type, len(b.TypeParams))
	for i, param := range b.TypeParams {
		v := in.newVariable(span)
		v.limit = limit{most: param.Lifted, param: param, of: b}
		if b.Kind == typed.Intrinsic && in.Operators[b.Name] == b {
			v.prims = operandsOf(b.Name)
			if v.equality = v.prims == 0; v.equality {
				in.equals = append(in.equals, use)
			} else if v.prims == boolean {
				v.link = typed.Bool
			}
		}
		use.TypeArgs[i] = &v.named
	}
	m := subst.Mapper{IgnoreSizes: true}
	m.OnNamed = func(named *typed.Named) typed.Type {
		if i := slices.Index(b.TypeParams, named.Name); i >= 0 {
			return use.TypeArgs[i]
		}
		if t, unsolved := in.head(named); unsolved == nil && named.Name.ID < 0 {
			return m.Type(t)
		}
		return nil
	}
	use.Type = m.Type(b.Type)
	return use
}

func (in *inferrer) apply(span diag.Span, fun typed.Exp, infix bool, args ...typed.Exp) typed.Exp {
	apply := &typed.Apply{Node: at(span, typeOf(fun)), Fun: fun, Infix: infix, Args: make([]typed.Arg, len(args))}
	for i, arg := range args {
		t, _ := in.head(apply.Type)
		f, ok := t.(*typed.Func)
		if !ok {
			f = &typed.Func{Param: in.fresh(arg.Info().Span), Result: typed.Result{Type: in.fresh(span)}}
			if problem := in.unify(t, f); problem != nil {
				scope.Fail(in.notFunction(fun, t, i, args, problem))
			}
		}
		if problem := in.unify(f.Param, typeOf(arg)); problem != nil {
			scope.Fail(in.mismatch(arg.Info().Span, f.Param, typeOf(arg), problem, DescribeArgument(apply, i)))
		}
		apply.Args[i].Value, apply.Type = arg, f.Result.Type
	}
	return apply
}

func (in *inferrer) notFunction(fun typed.Exp, t typed.Type, taken int, args []typed.Exp, problem *conflict) *diag.Diagnostic {
	if problem.detail != "" {
		return diag.Errorf(fun.Info().Span, "%s cannot be applied: %s", describeFunction(fun), problem.detail)
	}
	if taken > 0 {
		return diag.Errorf(args[taken].Info().Span, "%s takes %s, but is given %d", describeFunction(fun), count(taken, "argument"), len(args))
	}
	d := diag.Errorf(fun.Info().Span, "this has type `%s`, so it cannot be applied as a function", in.show(t))
	if _, isArray := t.(*typed.Array); isArray {
		d.Hintf("to index an array, leave no space before the `[`")
	}
	return d
}

func describeFunction(fun typed.Exp) string {
	if use, ok := fun.(*typed.Var); ok {
		return "`" + strings.Trim(use.Span.Source(), "`") + "`"
	}
	return "this function"
}

// DescribeArgument names an argument of an application in an error message.
func DescribeArgument(apply *typed.Apply, i int) string {
	switch {
	case apply.Infix:
		return fmt.Sprintf("the %s operand of %s", [...]string{"left", "right"}[i], describeFunction(apply.Fun))
	case len(apply.Args) == 1:
		return "the argument of " + describeFunction(apply.Fun)
	}
	return fmt.Sprintf("argument %d of %s", i+1, describeFunction(apply.Fun))
}

// binary applies an operator. The two that short-circuit become conditionals.
func (in *inferrer) binary(span diag.Span, operator, left, right typed.Exp) typed.Exp {
	apply := in.apply(span, operator, true, left, right)
	use, ok := operator.(*typed.Var)
	if !ok || use.Binding.Kind != typed.Intrinsic {
		return apply
	}
	node := at(span, typed.Bool)
	switch use.Binding.Name {
	case "&&":
		return &typed.If{Node: node, Cond: left, Then: right, Else: &typed.BoolLit{Node: node}}
	case "||":
		return &typed.If{Node: node, Cond: left, Then: &typed.BoolLit{Node: node, Value: true}, Else: right}
	}
	return apply
}

func (in *inferrer) operatorSection(e *syntax.OpSection) typed.Exp {
	operator := in.name(e.Op)
	if e.Left != nil {
		return in.apply(e.Span, operator, true, in.exp(e.Left))
	}
	if e.Right == nil {
		return operator
	}
	right := in.exp(e.Right)
	withRight := func(right typed.Exp) typed.Exp {
		return in.section(e.Span, func(left typed.Exp) typed.Exp { return in.binary(e.Span, operator, left, right) })
	}
	switch right.(type) { // partial
	case *typed.Var, *typed.IntLit, *typed.FloatLit:
		return withRight(right)
	default:
		pattern, use := in.invent("y", right.Info().Span, typeOf(right))
		body := withRight(use)
		return &typed.Let{Node: at(e.Span, typeOf(body)), Pattern: pattern, Value: right, Body: body}
	}
}

// section makes the function of one parameter that a section abbreviates.
func (in *inferrer) section(span diag.Span, body func(param typed.Exp) typed.Exp) typed.Exp {
	pattern, use := in.invent("x", span, in.fresh(span))
	lambda := &typed.Lambda{Params: []typed.Pattern{pattern}, Body: body(use)}
	lambda.Result.Type = typeOf(lambda.Body)
	lambda.Node = at(span, functionType(lambda.Params, lambda.Result.Type))
	return lambda
}

// invent makes a variable that no name in the source refers to, and one use of it.
func (in *inferrer) invent(name string, span diag.Span, t typed.Type) (typed.Pattern, typed.Exp) {
	b := in.NewBinding(name, typed.Local, span, t)
	b.Invented = true
	return &typed.NamePattern{PatternNode: typed.PatternNode{Span: span, Type: t}, Binding: b}, &typed.Var{Node: at(span, t), Binding: b}
}
