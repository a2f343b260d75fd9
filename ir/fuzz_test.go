package ir_test

import (
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
	"github.com/futhgo/futhgo/ir/imp"
)

const (
	soacsSample = `program{funs: [fun "f" (n: i64, *xs: [n]i32) : (r: i32) {
		let ys: [n]i32 = sweep{axis: i: i64 < n, body: { let x: i32 = xs[i] yield x }}
		let c: bool = lt.i64(0i64, n)
		let z: i32 = if{cond: c, then: { let y: i32 = ys[0i64] yield y }, else: { yield 0i32 }}
		let zs: [n]i32 = update{array: xs, slice: [0i64], value: z}
		let w: i32 = call{fun: "f", args: [n, zs]}
		yield w }]}`
	imperativeSample = `program{constants: [constant{fun: "f", globals: [decl{name: @_1, type: i64}]}], funs: [
		fun{name: "f", results: [decl{name: _2, type: i64}], locals: [decl{name: _3, space: device}], body: [
		alloc{var: _3, type: i8, count: [1i64], pos: "a.fut":1:2<"b.fut":3:4},
		if{cond: eq.f32(f32.nan, -1e-07f32), then: [assign{var: _2, value: @_1}, return{}]},
		raise{message: "no {}", values: [-1i8]}]}]}`
)

// FuzzArrayText reads what `futhgo ir` reads. The checker may refuse it, but must not panic.
func FuzzArrayText(f *testing.F) {
	f.Add(sample)
	f.Add(soacsSample)
	f.Fuzz(func(t *testing.T, text string) {
		program, err := ir.Parse(text)
		if err != nil || check.Program(program) != nil {
			return
		}
		printed := ir.PrintWithPositions(program)
		if again, err := ir.Parse(printed); err != nil || !ir.Equal(again, program) {
			t.Errorf("this does not read back (%v):\n%s", err, printed)
		}
	})
}

func FuzzImperativeText(f *testing.F) {
	f.Add(imperativeSample)
	f.Fuzz(func(t *testing.T, text string) {
		program, err := imp.Parse(text)
		if err != nil {
			return
		}
		printed := imp.Print(program)
		if again, err := imp.Parse(printed); err != nil || imp.Print(again) != printed {
			t.Errorf("this does not read back (%v):\n%s", err, printed)
		}
	})
}

func TestTheSeedsAreValid(t *testing.T) {
	program, err := ir.Parse(soacsSample)
	if err == nil {
		err = check.Program(program)
	}
	if _, other := imp.Parse(imperativeSample); err != nil || other != nil {
		t.Error(err, other)
	}
}
