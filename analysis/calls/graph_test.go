package calls

import (
	"fmt"
	"slices"
	"testing"

	"github.com/futhgo/futhgo/ir"
)

func calling(name string, callees ...string) *ir.Fun {
	fun := &ir.Fun{Name: name, Body: new(ir.Body)}
	for _, callee := range callees {
		fun.Body.Stms = append(fun.Body.Stms, &ir.Stm{Exp: &ir.Call{Fun: callee}})
	}
	return fun
}

func TestGraph(t *testing.T) {
	leaf := calling("leaf")
	leaf.Body.Results = []ir.Atom{ir.Var(-1)}
	graph := Of(&ir.Program{
		Constants: []*ir.Constant{{Fun: "table", Globals: []ir.Param{{Name: -1}}}, {Fun: "unread", Globals: []ir.Param{{Name: -2}}}},
		Funs: []*ir.Fun{
			calling("main", "even", "leaf", "leaf", "self"), calling("even", "odd"), calling("odd", "even", "leaf"),
			calling("self", "self"), leaf, calling("table"), calling("unread"), calling("dead", "leaf"),
		},
		Entries: []*ir.Entry{{Fun: "main"}},
	})
	var got []string
	for height, level := range graph.Levels() {
		for _, n := range level {
			got = append(got, fmt.Sprintln(height, n.Fun.Name, len(n.Sites), len(n.Callees), n.Recursive))
		}
	}
	want := []string{
		"0 table 0 0 false\n", "0 self 2 1 true\n", "1 leaf 3 0 false\n",
		"2 even 2 1 true\n", "2 odd 1 2 true\n", "3 main 0 3 false\n",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if graph.Node("dead") != nil || graph.Node("unread") != nil {
		t.Error("an unreachable function has a node")
	}
}

func TestIn(t *testing.T) {
	body := calling("main", "first").Body
	body.Stms = append(body.Stms, &ir.Stm{Exp: &ir.If{
		Then: calling("", "second").Body,
		Else: &ir.Body{Stms: []*ir.Stm{{Exp: &ir.Sweep{Body: calling("", "mapped").Body}}, {Exp: &ir.OneThread{Body: calling("", "alone").Body}}}},
	}})
	byHost, byThreads := In(body)
	isOf := func(site Site, callee string) bool { return site.Callee == callee }
	if !slices.EqualFunc(byHost, []string{"first", "second"}, isOf) || !slices.EqualFunc(byThreads, []string{"mapped", "alone"}, isOf) {
		t.Errorf("the host calls %v and threads call %v", byHost, byThreads)
	}
}
