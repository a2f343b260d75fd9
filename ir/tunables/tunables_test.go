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
	program := &imp.Program{
		Funs:    []*imp.Fun{{Name: "main_1"}, {Name: "f_2"}, {Name: "equals"}},
		Entries: []*imp.Entry{{Fun: "main_1", Signature: &imp.Signature{Name: "main"}}, {Fun: "equals", Signature: &imp.Signature{Name: "=="}}},
	}
	cases := []struct {
		fun int
		imp.Tunable
		want string
	}{
		{0, imp.Tunable{Name: "main.outer_2", Kind: imp.OuterThreshold, Pos: nest}, "main.l9c3.l4c18.outer"},
		{0, imp.Tunable{Name: "main.outer_4", Kind: imp.OuterThreshold, Pos: inner}, "main.l9c3.l4c18.outer_2"},
		{0, imp.Tunable{Name: "main.outer_6", Kind: imp.OuterThreshold, Pos: nest, Needless: true}, "main.l9c3.l4c18.outer_3"},
		{0, imp.Tunable{Name: "main.outer_8", Kind: imp.OuterThreshold, Pos: nest}, "main.l9c3.l4c18.outer"},
		{0, imp.Tunable{Name: "main_map_7_tiles.tile_size", Kind: imp.TileSize, Pos: nest}, "main.l9c3.l4c18.map_tiles.tile_size"},
		{0, imp.Tunable{Name: "block_2", Kind: imp.UserSize, Pos: nest}, "block_2"},
		{1, imp.Tunable{Name: "f_2_hist_1_cpu_merge1.group_size", Kind: imp.GroupSizeOf, Pos: nest}, "l9c3.l4c18.hist_cpu_merge.group_size"},
		{1, imp.Tunable{Name: "builtin_map_1.group_size", Kind: imp.GroupSizeOf, Pos: nest}, "l9c3.l4c18.map.group_size"},
		{1, imp.Tunable{Name: "builtin_map_2.group_size", Kind: imp.GroupSizeOf, Pos: inner}, "l9c3.l4c18.map.group_size"},
		{1, imp.Tunable{Name: "builtin_copy_8bit_2d.group_size", Kind: imp.GroupSizeOf}, "builtin.copy.group_size"},
		{2, imp.Tunable{Name: "==.intra_1", Kind: imp.IntraThreshold, Pos: nest}, "__.l9c3.l4c18.intra"},
	}
	var settings []*imp.Setting
	for _, c := range cases {
		setting := &imp.Setting{Name: c.Name}
		settings, program.Tunables = append(settings, setting), append(program.Tunables, c.Tunable)
		program.Funs[c.fun].Body = append(program.Funs[c.fun].Body, &imp.Assign{Value: setting}, &imp.Assign{Value: setting})
	}
	renamed := Rename(program)
	for i, c := range cases {
		if renamed[c.Name] != c.want || settings[i].Name != c.want || IsMadeUp(c.want) != (c.Kind != imp.UserSize) {
			t.Errorf("%s is now %s, and is used as %s; want %s", c.Name, renamed[c.Name], settings[i].Name, c.want)
		}
	}
	if len(program.Tunables) != len(cases)-2 {
		t.Errorf("the program declares %v", program.Tunables)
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
