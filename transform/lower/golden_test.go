package lower_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// devices answer the queries that choose a strategy. The others, such as Capacity, stay.
var devices = map[string]map[imp.Property]int64{
	"gpu": {imp.IsCPU: 0, imp.FewBuilds: 0, imp.SerialGroups: 0, imp.LockStep: 32, imp.SubgroupSize: 32, imp.HasAtomics64: 0, imp.HasAtomicAddF32: 1, imp.HasAtomicAddF64: 1},
	"cpu": {imp.IsCPU: 1, imp.FewBuilds: 0, imp.SerialGroups: 1, imp.LockStep: 1, imp.SubgroupSize: 1, imp.HasAtomics64: 1, imp.HasAtomicAddF32: 0, imp.HasAtomicAddF64: 0},
}

// TestGolden lowers each testdata/NAME.ir. NAME.gpu and NAME.cpu list what is left of the
// result for that kind of device.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ir")
	if len(paths) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for device, answers := range devices {
			expected := strings.TrimSuffix(path, "ir") + device
			t.Run(filepath.Base(expected), func(t *testing.T) {
				got := listFor(answers, lowered(t, string(text), 1))
				var err error
				if *update {
					err = os.WriteFile(expected, []byte(got), 0o644)
				}
				if want, readErr := os.ReadFile(expected); err != nil || readErr != nil || got != string(want) {
					t.Errorf("the output is not %s (%v):\n%s", expected, errors.Join(err, readErr), got)
				}
			})
		}
	}
}

// listFor lists functions, and the kernels that they launch on a device. It leaves out the
// built-in ones if the program has kernels of its own.
func listFor(answers map[imp.Property]int64, prog *imp.Program) string {
	var l listing
	onlyBuiltins := !slices.ContainsFunc(prog.Kernels, func(k *imp.Kernel) bool { return !strings.HasPrefix(k.Name, "builtin_") })
	launches := map[string]*imp.Launch{}
	w := imp.Walker{OnLaunch: func(launch *imp.Launch) bool { launches[launch.Kernel] = launch; return false }}
	for _, fun := range slices.Concat(prog.Funs, prog.DeviceFuns) {
		if onlyBuiltins || !strings.HasPrefix(fun.Name, "#") {
			f := folder{answers: answers, known: map[imp.Name]imp.Expr{}, signature: slices.Concat(fun.Params, fun.Results)}
			fun.Body = f.fold(fun.Body)
			w.StmtList(fun.Body)
			l.fun(fun)
		}
	}
	for _, kernel := range prog.Kernels {
		if launch := launches[kernel.Name]; launch != nil {
			f := folder{answers: answers, known: map[imp.Name]imp.Expr{}}
			for i, static := range kernel.Statics {
				if _, isConstant := launch.Statics[i].(*imp.Const); isConstant {
					f.known[static.Name] = launch.Statics[i]
				}
			}
			kernel.Body = f.fold(kernel.Body)
			for i, local := range kernel.Locals {
				if local.Count != nil {
					kernel.Locals[i].Count = f.expr(local.Count)
				}
			}
			l.kernel(kernel)
		}
	}
	return l.String()
}

// folder removes what a device's answers decide, as the specialiser would, from one body.
type folder struct {
	answers   map[imp.Property]int64
	signature []imp.Decl
	// known has the constant of each variable that is assigned nothing else.
	known map[imp.Name]imp.Expr
	// reads counts the uses of each variable that are not the target of an Assign.
	reads map[imp.Name]int
}

func (f *folder) fold(body []imp.Stmt) []imp.Stmt {
	for before := ""; ; {
		f.survey(body)
		body = f.stmts(body)
		after := imp.Print(&imp.Loop{Body: body})
		if after == before {
			return body
		}
		before = after
	}
}

func (f *folder) survey(body []imp.Stmt) {
	f.reads = map[imp.Name]int{}
	assigned := map[imp.Name][]imp.Expr{}
	varies := func(names ...imp.Name) bool {
		for _, name := range names {
			assigned[name] = append(assigned[name], nil)
		}
		return true
	}
	for _, decl := range f.signature {
		f.reads[decl.Name]++
		varies(decl.Name)
	}
	w := imp.Walker{
		OnUse:  func(name imp.Name) { f.reads[name]++ },
		OnCall: func(s *imp.Call) bool { return varies(s.Results...) },
		OnAssign: func(s *imp.Assign) bool {
			f.reads[s.Var]--
			assigned[s.Var] = append(assigned[s.Var], s.Value)
			return true
		},
	}
	w.StmtList(body)
	for name, values := range assigned {
		if _, isConstant := values[0].(*imp.Const); isConstant && len(values) == 1 {
			f.known[name] = values[0]
		}
	}
}

func (f *folder) stmts(body []imp.Stmt) []imp.Stmt {
	var b build.Builder
	m := imp.Mapper{OnExpr: f.expr, OnStmt: func(inner imp.Stmt) imp.Stmt { return inner }}
	for _, stmt := range body {
		switch s := imp.MapBodies(m.InStmt(stmt), f.stmts).(type) {
		case *imp.Assign:
			if f.reads[s.Var] > 0 {
				b.Emit(s)
			}
		case *imp.If:
			b.IfElse(build.Value{Expr: s.Cond}, func() { b.Emit(s.Then...) }, func() { b.Emit(s.Else...) })
		case *imp.For:
			if is(s.From, 0) && is(s.To, 1) && !breaks(s.Body) {
				b.Emit(&imp.Assign{Var: s.Var, Value: s.From})
				b.Emit(s.Body...)
			} else if !is(s.From, 0) || !is(s.To, 0) {
				b.Emit(s)
			}
		default:
			b.Emit(s)
		}
	}
	return b.Stmts
}

func is(e imp.Expr, n int64) bool { return build.Value{Expr: e}.Is(n) }

func breaks(body []imp.Stmt) bool {
	return slices.ContainsFunc(body, func(stmt imp.Stmt) bool {
		branch, isBranch := stmt.(*imp.If)
		_, isBreak := stmt.(*imp.Break)
		return isBreak || isBranch && (breaks(branch.Then) || breaks(branch.Else))
	})
}

func (f *folder) expr(expr imp.Expr) imp.Expr {
	m := imp.Mapper{OnExpr: f.expr}
	expr = m.InExpr(expr)
	switch e := expr.(type) {
	case *imp.Ref:
		if constant := f.known[e.Var]; constant != nil {
			return constant
		}
	case *imp.Query:
		if answer, ok := f.answers[e.Property]; ok {
			return imp.Int(prim.I64, answer)
		}
	case *imp.Convert:
		return build.Value{Expr: e.Value, Type: e.From}.To(e.To).Expr
	case *imp.Apply:
		var args []build.Value
		for _, arg := range e.Args {
			args = append(args, build.Value{Expr: arg})
		}
		if folded, ok := build.Fold(e.Op, e.Type, args...); ok {
			return folded.Expr
		}
	default:
	}
	return expr
}
