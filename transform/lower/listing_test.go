package lower_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// listing writes imperative IR as pseudo-code, which is for reading. Variables are called by
// their hints, so that one more does not renumber the rest.
type listing struct {
	strings.Builder
	depth int
	decls map[imp.Name]imp.Decl
	names map[imp.Name]string
	hints map[string]int
}

func (l *listing) line(format string, args ...any) {
	l.WriteString(strings.Repeat("  ", l.depth) + fmt.Sprintf(format, args...) + "\n")
}

func (l *listing) start(decls ...[]imp.Decl) {
	l.decls, l.names, l.hints = map[imp.Name]imp.Decl{}, map[imp.Name]string{}, map[string]int{}
	for _, decl := range slices.Concat(decls...) {
		l.decls[decl.Name] = decl
	}
	if l.Len() > 0 {
		l.line("")
	}
}

func (l *listing) name(name imp.Name) string {
	if l.names[name] == "" {
		hint := cmp.Or(l.decls[name].Hint, "v")
		if name < 0 {
			hint = "global"
		}
		l.hints[hint]++
		if l.names[name] = hint; l.hints[hint] > 1 {
			l.names[name] += fmt.Sprint("'", l.hints[hint])
		}
	}
	return l.names[name]
}

func join[T any](items []T, show func(T) string) string {
	var shown []string
	for _, item := range items {
		shown = append(shown, show(item))
	}
	return strings.Join(shown, ", ")
}

func (l *listing) decl(decl imp.Decl) string {
	if decl.Space == imp.NoSpace {
		return fmt.Sprintf("%s: %v", l.name(decl.Name), decl.Type)
	}
	return fmt.Sprintf("%s: %v %v", l.name(decl.Name), decl.Space, decl.Type)
}

func (l *listing) fun(fun *imp.Fun) {
	l.start(fun.Params, fun.Results, fun.Locals)
	l.block(fun.Body, "function %s(%s) -> (%s)", fun.Name, join(fun.Params, l.decl), join(fun.Results, l.decl))
}

// kernel leaves out the parameters and blocks that the body does not mention.
func (l *listing) kernel(kernel *imp.Kernel) {
	l.start(kernel.Params, kernel.Locals)
	used := map[imp.Name]bool{}
	w := imp.Walker{OnUse: func(name imp.Name) { used[name] = true }}
	w.StmtList(kernel.Body)
	unused := func(decl imp.Decl) bool { return !used[decl.Name] }
	statics := join(kernel.Statics, func(s imp.Static) string {
		l.decls[s.Name] = imp.Decl{Hint: s.Hint}
		return l.name(s.Name)
	})
	l.line("kernel %s[%s](%s):", kernel.Name, statics, join(slices.DeleteFunc(kernel.Params, unused), l.decl))
	for _, local := range slices.DeleteFunc(kernel.Locals, unused) {
		if local.Count != nil {
			l.line("  %s[%s]", l.decl(local), l.expr(local.Count))
		} else if local.Offset != nil {
			l.line("  %s at arena + %s", l.decl(local), l.expr(local.Offset))
		}
	}
	l.body(kernel.Body)
}

func (l *listing) block(body []imp.Stmt, header string, args ...any) {
	l.line(header+":", args...)
	l.body(body)
}

func (l *listing) body(body []imp.Stmt) {
	l.depth++
	for _, stmt := range body {
		l.stmt(stmt)
	}
	l.depth--
}

func (l *listing) stmt(stmt imp.Stmt) {
	switch s := stmt.(type) {
	case *imp.Assign:
		l.line("%s = %s", l.name(s.Var), l.expr(s.Value))
	case *imp.Store:
		l.line("%s = %s", l.address(s.To), l.expr(s.Value))
	case *imp.If:
		l.block(s.Then, "if %s", l.expr(s.Cond))
		if len(s.Else) > 0 {
			l.block(s.Else, "else")
		}
	case *imp.For:
		note := ""
		if s.Unroll {
			note = ", unrolled"
		} else if s.Independent != nil && !is(s.Independent, 0) {
			note = ", independent if " + l.expr(s.Independent)
		}
		l.block(s.Body, "for %s from %s below %s by %s%s", l.name(s.Var), l.expr(s.From), l.expr(s.To), l.expr(s.Step), note)
	case *imp.Loop:
		l.block(s.Body, "loop")
	case *imp.Call:
		l.line("call %s(%s) -> (%s)", s.Fun, l.exprs(s.Args...), join(s.Results, l.name))
	case *imp.Launch:
		l.line("launch %s[%s] with %s groups of %s", s.Kernel, l.exprs(s.Statics...), l.expr(s.Groups), l.expr(s.GroupSize))
	case *imp.Atomic:
		operands := slices.DeleteFunc([]imp.Expr{s.Expected, s.Value}, func(e imp.Expr) bool { return e == nil })
		if call := fmt.Sprintf("%v(%s, %s)", s.Op, l.address(s.At), l.exprs(operands...)); s.Old == 0 {
			l.line("%s", call)
		} else {
			l.line("%s = %s", l.name(s.Old), call)
		}
	case *imp.Shuffle:
		l.line("%s = shuffle(%s)", l.name(s.Var), l.exprs(s.Value, s.From))
	case *imp.Alloc:
		l.line("%s = alloc %v[%s]", l.name(s.Var), s.Type, l.exprs(s.Count...))
	case *imp.Release:
		l.line("release %s", l.name(s.Var))
	case *imp.FailureBlock:
		l.line("%s, %s = failureBlock", l.name(s.Var), l.name(s.Turn))
	case *imp.Copy:
		l.line("copy %s elements from %s to %s", l.expr(s.Count), l.address(s.From), l.address(s.To))
	case *imp.Upload:
		l.line("upload %d bytes to %s", len(s.Data), l.address(s.To))
	case *imp.Raise:
		l.line("raise %q(%s)", s.Message, l.exprs(s.Values...))
	case *imp.Pack:
		l.line("%s = pack(%s)", join(s.Results, l.name), join(s.Parts, func(p imp.Part) string { return fmt.Sprintf("%v[%s]", p.Type, l.expr(p.Count)) }))
	default:
		l.line("%s", strings.TrimSuffix(imp.Print(s), "{}"))
	}
}

func (l *listing) address(a imp.Address) string {
	block := l.name(a.Block)
	if a.Type != l.decls[a.Block].Type {
		block += "." + a.Type.String()
	}
	return fmt.Sprintf("%s[%s]", block, l.expr(a.Index))
}

var infix = map[prim.Op]string{
	prim.Add: "+", prim.Sub: "-", prim.Mul: "*", prim.Quot: "/", prim.Rem: "%", prim.Shl: "<<", prim.Shr: ">>",
	prim.And: "&", prim.Or: "|", prim.Xor: "^", prim.Eq: "==", prim.Ne: "!=", prim.Lt: "<", prim.Le: "<=",
}

func (l *listing) exprs(exprs ...imp.Expr) string { return join(exprs, l.expr) }

func (l *listing) operand(e imp.Expr) string {
	if apply, ok := e.(*imp.Apply); ok && infix[apply.Op] != "" {
		return "(" + l.expr(e) + ")"
	}
	return l.expr(e)
}

func (l *listing) expr(expr imp.Expr) string {
	switch e := expr.(type) {
	case *imp.Const:
		return strings.TrimSuffix(e.Value.String(), e.Value.Type.String())
	case *imp.Ref:
		return l.name(e.Var)
	case *imp.Apply:
		if symbol := infix[e.Op]; symbol != "" {
			return l.operand(e.Args[0]) + " " + symbol + " " + l.operand(e.Args[1])
		}
		return fmt.Sprintf("%v(%s)", e.Op, l.exprs(e.Args...))
	case *imp.Convert:
		return fmt.Sprintf("%v(%s)", e.To, l.expr(e.Value))
	case *imp.Bitcast:
		return fmt.Sprintf("%v.bits(%s)", e.To, l.expr(e.Value))
	case *imp.Load:
		return l.address(e.From)
	case *imp.Where:
		return e.Coordinate.String()
	case *imp.Query:
		return e.Property.String()
	case *imp.Setting:
		return fmt.Sprintf("setting(%q, %s)", e.Name, l.expr(e.Default))
	default:
		return imp.Print(e)
	}
}
