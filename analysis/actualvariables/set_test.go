package actualvariables

import (
	"fmt"
	"testing"

	"github.com/futhgo/futhgo/ir"
)

// Every case starts with the array root in the block mem, and asks about the array
// last. That is moved into the block other, at offset 100 with these strides.
const prologue = `program{stage: mem, funs: [fun "f" (c: bool, other_1: block device i32) : () {
  let mem: block device i32 = alloc{count: 6i64}
  let root: [2i64][3i64]i32 in mem(0i64; 3i64, 1i64) = replicate{value: 0i32}
  %s yield }]}`

func TestMove(t *testing.T) {
	const matrix = "[2i64][3i64]i32 in mem(0i64; 3i64, 1i64)"
	for name, test := range map[string]struct {
		stms    string
		strides []int64
		want    string
	}{
		"updates and views follow": {
			`let row: [3i64]i32 in mem(3i64; 1i64) = root[1i64]
			let last: ` + matrix + ` = update{array: root, slice: [0i64, 0i64], value: 1i32}`,
			[]int64{10, 2}, "root _1(100i64; 10i64, 2i64) row _1(110i64; 2i64) last _1(100i64; 10i64, 2i64) ",
		},
		"a loop is tied": {
			`let last: ` + matrix + ` = for{init: [root], trips: 2i64, index: i: i64, state: [s: ` + matrix + `], body: { yield s }}`,
			[]int64{1, 2}, "root _1(100i64; 1i64, 2i64) s _1(100i64; 1i64, 2i64) last _1(100i64; 1i64, 2i64) ",
		},
		"a transpose is undone": {
			`let last: [3i64][2i64]i32 in mem(0i64; 1i64, 3i64) = rearrange{array: root, perm: [1, 0]}`,
			[]int64{2, 1}, "root _1(100i64; 1i64, 2i64) last _1(100i64; 2i64, 1i64) ",
		},
		"a reshape is undone": {
			`let last: [6i64]i32 in mem(0i64; 1i64) = reshape{array: root}`,
			[]int64{5}, "root _1(100i64; 15i64, 5i64) last _1(100i64; 5i64) ",
		},
		"a reshape needs adjacent rows": {
			`let flat: [6i64]i32 in mem(0i64; 1i64) = reshape{array: root} let last: ` + matrix + ` = identity{value: root}`,
			[]int64{10, 1}, string(NoSuchLayout),
		},
		"a slice is pinned": {`let last: [3i64]i32 in mem(3i64; 1i64) = root[1i64]`, []int64{1}, string(PartOfLarger)},
		"a second array pins": {
			`let last: [2i64]i32 in mem(0i64; 1i64) = replicate{value: 1i32}`, []int64{1}, string(SharesBlock),
		},
		"a block that is passed on pins": {
			`let m: block device i32 = if{cond: c, then: { yield mem }, else: { yield other_1 }} let last: ` + matrix + ` = identity{value: root}`,
			[]int64{3, 1}, string(PassedOn),
		},
	} {
		prog, err := ir.Parse(fmt.Sprintf(prologue, test.stms))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		fun := prog.Funs[0]
		lookup, stms := ir.BuilderFor(fun, nil).Lookup, fun.Body.Stms
		to := &ir.Place{Block: 1, Offset: ir.PolyConst(100)}
		for _, stride := range test.strides {
			to.Strides = append(to.Strides, ir.PolyConst(stride))
		}
		set := Of(stms[len(stms)-1].Results[0].Name, stms, lookup)
		places, pin := set.Move(to)
		got := string(pin)
		for _, v := range set.Vars {
			if pin == "" {
				got += lookup(v.Name).Hint + " " + ir.Print(places[v.Name]) + " "
			}
		}
		if got != test.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, test.want)
		}
	}
}
