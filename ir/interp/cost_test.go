package interp_test

import (
	"errors"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/interp"
)

func TestCost(t *testing.T) {
	for _, test := range []struct {
		name, stage, body string
		want              interp.Cost
	}{
		{"a view is free, and an update costs what it writes", "soacs", `
			let a: [10i64][10i64]i32 = scratch{}
			let t: [10i64][10i64]i32 = rearrange{array: a, perm: [1, 0]}
			let flat: [100i64]i32 = reshape{array: t}
			let b: [100i64]i32 = update{array: flat, slice: [3i64], value: 1i32}`,
			interp.Cost{Operations: 5, MovedElements: 1, MovedBytes: 4, PeakBytes: 400, Depth: 5}},
		{"the trips of a loop take turns", "soacs", `
			let r: i64 = for{init: [0i64], trips: 10i64, index: i: i64, state: [s: i64], body: {
				let a: [100i64]u8 = replicate{value: 1u8} yield i }}`,
			interp.Cost{Operations: 22, MovedElements: 1000, MovedBytes: 1000, PeakBytes: 100, Depth: 22}},
		{"the points of a map run together", "soacs", `
			let r: [10i64]u8 = sweep{axis: i: i64 < 10i64, body: { let a: [100i64]u8 = replicate{value: 1u8} yield 1u8 }}`,
			interp.Cost{Operations: 22, MovedElements: 1010, MovedBytes: 1010, PeakBytes: 1010, Depth: 4}},
		{"a reduction is a tree", "soacs", `
			let r: i64 = sweep{reduces: [operator{neutral: [0i64], left: [a: i64], right: [b: i64], body: { let c: i64 = add.i64(a, b) yield c }}],
				axis: i: i64 < 1000i64, body: { yield i }}`,
			interp.Cost{Operations: 3002, Depth: 3 + 2*10}},
		{"each of three workers has room, and only the host launches", "gpu", `
			let r: [10i64]u8 = segMap{space: [i: i64 < 10i64], body: { let a: [100i64]u8 = replicate{value: 1u8} yield 1u8 }}
			let copied: [10i64]u8 = manifest{array: r}`,
			interp.Cost{Operations: 23, MovedElements: 1020, MovedBytes: 1020, PeakBytes: 310, Launches: 2, Depth: 5}},
		{"a copy in place is free", "mem", `
			let m: block device u8 = alloc{count: 100i64}
			let a: [10i64]u8 in m(0i64; 1i64) = replicate{value: 1u8}
			let b: [10i64]u8 in m(0i64; 1i64) = manifest{array: a}
			let c: [10i64]u8 in m(10i64; 1i64) = manifest{array: b}`,
			interp.Cost{Operations: 5, MovedElements: 20, MovedBytes: 20, PeakBytes: 100, Launches: 2, Depth: 5}},
	} {
		program := load(t, test.stage, `fun "main" () : (result: i64) {`+test.body+` yield 0i64 }`)
		machine := interp.New(program, interp.Options{Count: true})
		if _, err := machine.Call(&ir.Entry{Fun: "main"}, nil); err != nil || machine.Cost() != test.want {
			t.Errorf("%s: got %+v and %v, want %+v", test.name, machine.Cost(), err, test.want)
		}
		if _, err := interp.New(program, interp.Options{Count: true, MaxWork: 3}).Call(&ir.Entry{Fun: "main"}, nil); !errors.Is(err, interp.ErrTooMuchWork) {
			t.Errorf("%s: with too much work, got %v", test.name, err)
		}
	}
}
