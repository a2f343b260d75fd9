package alias

import (
	"slices"
	"testing"

	"github.com/futhgo/futhgo/ir"
)

const program = `program{funs: [
fun "eat" (n: i64, *xs: [n]i32, ys: [n]i32) : (*r: [n]i32, s: [n]i32) { yield xs, ys },
fun "main" (n: i64, c: bool, *a: [n]i32, *b: [n]i32, *d: [n][n]i32, *e: [n]i32, *f: [n]i32, g: [n]i32, h: [n]i32) : (*r: [n]i32) {
  let a1: [n]i32, b1: [n]i32, g1: [n]i32 = for{init: [a, b, g], trips: n, index: i: i64, state: [p: [n]i32, q: [n]i32, s: [n]i32], body: {
    let p1: [n]i32 = update{array: p, slice: [i], value: 0i32}
    yield q, p1, s }}
  let row: [n]i32 = d[0i64]
  let either: [n]i32 = if{cond: c, then: { yield row }, else: { yield e }}
  let written: [n]i32 = update{array: either, slice: [0i64], value: 0i32}
  let f1: [n]i32, h1: [n]i32 = call{fun: "eat", args: [n, f, h]}
  let made: [n]i32 = manifest{array: h1}
  yield made
}]}`

func parse(t *testing.T) (main *ir.Fun, funs map[string]*ir.Fun, named map[string]ir.Name) {
	prog, err := ir.Parse(program)
	if err != nil {
		t.Fatal(err)
	}
	main, named = prog.Funs[1], map[string]ir.Name{}
	w := ir.Walker{OnParam: func(p ir.Param) bool { named[p.Hint] = p.Name; return false }}
	w.Fun(main)
	return main, prog.FunsByName(), named
}

func TestConsumed(t *testing.T) {
	main, funs, named := parse(t)
	for _, test := range []struct {
		node ir.Node
		want []string
	}{
		{main.Body.Stms[0], []string{"a", "b"}},
		{main.Body.Stms[2], nil},
		{main.Body.Stms[3], []string{"either"}},
		{main.Body.Stms[4], []string{"f"}},
		{main.Body, []string{"a", "b", "d", "e", "f"}},
	} {
		got := Consumed(test.node, funs)
		if !slices.EqualFunc(got, test.want, func(name ir.Name, hint string) bool { return named[hint] == name }) {
			t.Errorf("%s\nconsumes %v, want %v", ir.Print(test.node), got, test.want)
		}
	}
}

func TestClasses(t *testing.T) {
	main, funs, named := parse(t)
	classes := ClassesOf(main, funs)
	for hint, want := range map[string][2]bool{
		"b": {true, true}, "d": {true, true}, "row": {true, true}, "f": {true, true}, "made": {false, true},
		"g": {}, "g1": {}, "h": {}, "h1": {}, "f1": {}, "written": {},
	} {
		if got := [2]bool{classes.Consumed(named[hint]), classes.Exclusive(named[hint])}; got != want {
			t.Errorf("%s: consumed and exclusive are %v, want %v", hint, got, want)
		}
	}
	if classes.Class(named["h1"]) != classes.Class(named["h"]) || classes.Class(named["f1"]) == classes.Class(named["h"]) {
		t.Error("only the result that is not unique shares a class with the argument")
	}
	if !classes.Consumed(ir.Name(main.Names+1)) || classes.Exclusive(-1) {
		t.Error("a new name must count as consumed, and a global never")
	}
}

func TestOrigins(t *testing.T) {
	main, _, named := parse(t)
	origins := NewOrigins(func(call *ir.Call) []ir.Name { return []ir.Name{call.Args[1].Name, 0} })
	origins.Add(main.Body)
	// The loop swaps two of its arrays, and the branch chooses between two.
	for array, want := range map[string]string{
		"p1": "p", "a1": "a1", "g1": "g", "row": "row", "either": "either", "written": "either", "f1": "f", "h1": "h1", "made": "made",
	} {
		if got := origins.Of(named[array]); got != named[want] {
			t.Errorf("%s is in the place of name %d, want that of %s", array, got, want)
		}
	}
}
