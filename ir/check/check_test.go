package check_test

import (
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
