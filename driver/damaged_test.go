package driver

import (
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
)

// itemEnd returns the length of the field or list element that text starts with.
func itemEnd(text string) int {
	depth := 0
	for i, c := range text {
		if strings.ContainsRune("([{", c) {
			depth++
		} else if strings.ContainsRune(")]}", c) {
			depth--
		}
		if depth < 0 {
			return i
		} else if depth == 0 && c == ',' {
			return i + 1
		}
	}
	return len(text)
}

// TestDamagedIRIsNoCrash leaves out each field and each element in turn, and negates each
// count. That keeps the syntax, as a person's edits do and a fuzzer's seldom do.
func TestDamagedIRIsNoCrash(t *testing.T) {
	t.Parallel()
	const text = `def main [n] (m: [n][]i32) (r: {is: []i64}) =
  let sums = map (\row -> i32.sum (scan (+) 0 row)) m
  in loop h = hist (+) 0 3 (sized n r.is) sums for i < 2 do if h[i] > 0 then h with [i] = 0 else h`
	program, diagnostics := frontend.Compile("a.fut", frontend.Options{FS: fstest.MapFS{"a.fut": {Data: []byte(text)}}})
	if program == nil {
		t.Fatal(diagnostics)
	}
	optimised, err := pipeline.Optimise(program, pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, whole := range []string{ir.Print(program), ir.Print(optimised)} {
		try := func(start, end int, instead string) {
			defer func() {
				if reason := recover(); reason != nil {
					t.Errorf("%v, with %q for %.60q after %q", reason, instead, whole[start:end], whole[max(0, start-40):start])
				}
			}()
			if damaged, err := ir.Parse(whole[:start] + instead + whole[end:]); err == nil {
				_ = check.Program(damaged) // some changes are harmless
			}
		}
		for _, at := range regexp.MustCompile(`[(\[{,]|yield `).FindAllStringIndex(whole, -1) {
			try(at[1], at[1]+itemEnd(whole[at[1]:]), "")
		}
		for _, at := range regexp.MustCompile(`: \d+\b`).FindAllStringIndex(whole, -1) {
			try(at[0], at[1], ": -1")
		}
	}
}
