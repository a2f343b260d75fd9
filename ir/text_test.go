package ir_test

import (
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
)

const sample = `program{stage: mem, constants: [
  constant{fun: "k", globals: [@k_1: f32]}
], funs: [
  fun "f" (n_1: i64, m_2: block device i32, *xs'_3: [n_1][2i64]i32 in m_2(3i64 + n_1; -2i64*n_1*n_1, 1i64)) : (_4: i32) attrs ["noinline"] from "a b.fut":1:2 {
    let c_5: unit = assert{cond: true, message: "never \"{}\"", values: [-1i8, 255u8]} from "/prelude/p.fut":3:4<"a b.fut":5:6
    let x_6: [1i64]i32 = xs'_3[0i64, 0i64:1i64:-1i64] after [c_5]
    let y_7: f32 = select.f32(false, @k_1, 1e-07f32)
    let z_8: [n_1]f64 = segMap{space: [i_9: i64 < n_1], body: {
      yield -f64.inf, f16.nan, f32.nan.7fc00123, -0.0f64, unit
    }}
    yield 1i32
  }
], entries: [
  entry{fun: "f", signature: signature{name: "main"}}
]}`

func TestTextFormReadsBack(t *testing.T) {
	program, err := ir.Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	if got := ir.PrintWithPositions(program); got != sample {
		t.Errorf("printed as:\n%s", got)
	}
	bare, err := ir.Parse(ir.Print(program))
	if err != nil || !ir.Equal(bare, program) || ir.Hash(bare) != ir.Hash(program) {
		t.Errorf("the text without positions is another program (%v)", err)
	}
	if got := program.Funs[0].Names; got != 9 {
		t.Errorf("Names is %d, want 9", got)
	}
}

func TestNamesMayLeaveOutTheirNumbers(t *testing.T) {
	program, err := ir.Parse(`program{funs: [fun "f" (x: i32, y_7: i32) : (r: i32) { -- a comment
		let x2: i32 = add.i32(x, y_7) yield x2 }]}`)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := ir.Print(program.Funs[0].Body.Stms[0]), "let x2_10: i32 = add.i32(_8, _7)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"program{stage: gpu,\n  fun: []}":                                               `2:6: program has no field "fun"`,
		"program{stage: fast}":                                                          `1:16: expected one of soacs, gpu, mem, found "fast"`,
		`program{funs: [fun "f" () : () { yield x }]}`:                                  `1:40: expected a name in scope, found "x"`,
		`program{funs: [fun "f" () : () { yield 300i8 }]}`:                              `1:40: expected a constant, found "300i8"`,
		`program{funs: [fun "f" () : () { let = swep{} yield }]}`:                       `1:40: expected a kind of expression, found "swep"`,
		`program{funs: [fun "f" () : () { let = ad.i32() yield }]}`:                     `1:40: expected an operator, found "ad.i32"`,
		`program{funs: [`:                                                               `1:16: expected "fun", but the text ends`,
		`program{funs: [fun "f" () : () {` + strings.Repeat("let = if{then: {", 60_000): "nests more than",
	} {
		if _, err := ir.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", text, err, want)
		}
	}
}
