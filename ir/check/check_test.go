package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/check"
)

// TestPrograms reads testdata/STAGE*.ir, where a line "-- accept: WHY" or
// "-- reject: COMPLAINT" starts each case. A case is a program, or the functions of one.
func TestPrograms(t *testing.T) {
	files, err := filepath.Glob("testdata/*.ir")
	if err != nil || len(files) == 0 {
		t.Fatal("no test data", err)
	}
	numbers := regexp.MustCompile(`_\d+`)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		stage, _, _ := strings.Cut(filepath.Base(file), "_")
		for _, c := range strings.Split("\n"+string(data), "\n-- ")[1:] {
			title, text, _ := strings.Cut(c, "\n")
			t.Run(title, func(t *testing.T) {
				if !strings.HasPrefix(text, "program") {
					text = "program{stage: " + stage + ", funs: [" + text + "]}"
				}
				program, err := ir.Parse(text)
				if err != nil {
					t.Fatal(err)
				}
				err = check.Program(program)
				switch want, reject := strings.CutPrefix(title, "reject: "); {
				case !reject && err != nil:
					t.Error(err)
				case reject && (err == nil || !strings.Contains(numbers.ReplaceAllString(err.Error(), ""), want)):
					t.Errorf("got %v", err)
				}
			})
		}
	}
}

// TestNestedBranchesInARow would not end if each of them doubled what an array may alias.
func TestNestedBranchesInARow(t *testing.T) {
	const count = 100
	var text strings.Builder
	text.WriteString(`program{stage: soacs, funs: [fun "f" (c_1: bool, *_10: [4i64]i64) : (_2: [4i64]i64) {`)
	arm := func(array, first int) string {
		return fmt.Sprintf(`{
			let _%[2]d: [4i64]i64 = if{cond: c_1, then: { yield _%[1]d }, else: {
				let _%[3]d: [4i64]i64 = update{array: _%[1]d, slice: [0i64], value: 1i64}
				yield _%[3]d
			}}
			yield _%[2]d
		}`, array, first, first+1)
	}
	for k := range count {
		array := 10 * (k + 1)
		fmt.Fprintf(&text, "\nlet _%d: [4i64]i64 = if{cond: c_1, then: %s, else: %s}", array+10, arm(array, array+1), arm(array, array+3))
	}
	fmt.Fprintf(&text, "\nyield _%d }]}", 10*(count+1))
	program, err := ir.Parse(text.String())
	if err != nil {
		t.Fatal(err)
	}
	if err := check.Program(program); err != nil {
		t.Error(err)
	}
}
