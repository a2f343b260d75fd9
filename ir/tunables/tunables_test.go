package tunables

import (
	"fmt"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/source"
)

func TestNamesComeFromTheSource(t *testing.T) {
	call := source.At("lib/a.fut", 4, 18).CalledFrom(source.At("main.fut", 9, 3))
	nest, inner := source.At("/prelude/soacs.fut", 1, 1).CalledFrom(call), source.At("/prelude/soacs.fut", 2, 1).CalledFrom(call)
	threshold := func(name string, pos source.Pos, needless bool) Use {
		return Use{Tunable: imp.Tunable{Name: name, Kind: imp.OuterThreshold, Pos: pos, Needless: needless}, Entry: "main", Role: "outer"}
	}
	groupSize := func(entry string, pos source.Pos, kernel string) Use {
		return Use{Tunable: imp.Tunable{Kind: imp.GroupSizeOf, Pos: pos}, Entry: entry, Kernel: kernel, Role: "group_size"}
	}
	cases := []struct {
		use  Use
		want string
	}{
		{threshold("a", nest, false), "main.l9c3.l4c18.outer"},
		{threshold("b", inner, false), "main.l9c3.l4c18.outer_2"},
		{threshold("c", nest, true), "main.l9c3.l4c18.outer_3"},
		{threshold("d", nest, false), "main.l9c3.l4c18.outer"},
		{threshold("b", call, false), "main.l9c3.l4c18.outer_2"},
		{Use{Tunable: imp.Tunable{Name: "block_2", Kind: imp.UserSize, Pos: nest}, Entry: "main"}, "block_2"},
		{groupSize("", nest, "map"), "l9c3.l4c18.map.group_size"},
		{groupSize("", inner, "map"), "l9c3.l4c18.map.group_size"},
		{groupSize("==", nest, "hist_cpu_merge"), "__.l9c3.l4c18.hist_cpu_merge.group_size"},
		{groupSize(Builtin, source.Pos{}, "copy"), "builtin.copy.group_size"},
	}
	var uses []Use
	for _, c := range cases {
		c.use.Field = new(string)
		uses = append(uses, c.use)
	}
	declared, renamed := Declare(uses)
	for i, use := range uses {
		want := cases[i].want
		if *use.Field != want || use.Name != "" && renamed[use.Name] != want || IsMadeUp(want) != (use.Kind != imp.UserSize) {
			t.Errorf("use %d is of %s, and %q is now %q; want %s", i, *use.Field, use.Name, renamed[use.Name], want)
		}
	}
	if len(declared) != len(cases)-3 {
		t.Errorf("the program declares %v", declared)
	}
}

func TestMatch(t *testing.T) {
	program := new(imp.Program)
	for _, name := range []string{"main.l1c1.l4c8.outer", "main.l2c1.l4c8.outer", "l7c2.intra", "size"} {
		program.Tunables = append(program.Tunables, imp.Tunable{Name: name})
	}
	for want, given := range map[string]map[string]int64{
		"map[size:0] []": {"size": 0},
		"map[main.l1c1.l4c8.outer:1 main.l2c1.l4c8.outer:2] []": {"l4c8.outer": 1, "main.l2c1.l4c8.outer": 2},
		"map[l7c2.intra:1] [c.l3c1.l7c2.intra]":                 {"a.l1c1.l7c2.intra": 1, "b.l2c1.l7c2.intra": 1, "c.l3c1.l7c2.intra": 2},
		"map[] [4c8.outer a.size l4c8.intra outer]":             {"outer": 1, "4c8.outer": 1, "l4c8.intra": 1, "a.size": 1},
	} {
		if got := fmt.Sprint(Match(program, given)); got != want {
			t.Errorf("%v: got %s, want %s", given, got, want)
		}
	}
}
