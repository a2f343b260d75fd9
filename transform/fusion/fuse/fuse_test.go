package fuse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestFusion(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }

// chain is a program of maps that each read the one before.
func chain(t testing.TB, length int) *ir.Program {
	var text strings.Builder
	text.WriteString(`fun "main" (n: i64, xs0: [n]i32) : (r: [n]i32) {`)
	for i := range length {
		fmt.Fprintf(&text, `let xs%[2]d: [n]i32 = sweep{axis: i%[1]d: i64 < n, body: {
			let x%[1]d: i32 = xs%[1]d[i%[1]d] let y%[1]d: i32 = xor.i32(x%[1]d, %[1]di32) yield y%[1]d }}
		`, i, i+1)
	}
	fmt.Fprintf(&text, "yield xs%d }", length)
	return passtest.Parse(t, text.String(), ir.SOACs)
}

func TestLongChainBecomesOneSweep(t *testing.T) {
	if stms := passtest.Compare(t, chain(t, 500), Pass).Funs[0].Body.Stms; len(stms) != 1 || len(stms[0].Results) != 1 {
		t.Errorf("got %d statements, the first with %d results", len(stms), len(stms[0].Results))
	}
}

func BenchmarkChain(b *testing.B) {
	for _, length := range []int{1000, 10000} {
		prog := chain(b, length)
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			for b.Loop() {
				if _, err := Pass.Run(new(transform.Context), prog); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
