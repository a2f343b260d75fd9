package check_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/check"
	"github.com/futhgo/futhgo/ir/prim"
)

// eachCase reads a file in which a line "-- accept: WHY" or "-- reject: COMPLAINT" starts
// each case. The text before the first is a program, in which a case takes the place of CASE.
func eachCase(t *testing.T, file string, checker func(*imp.Program) error) {
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	cases := strings.Split(string(data), "\n-- ")
	for _, c := range cases[1:] {
		title, text, _ := strings.Cut(c, "\n")
		t.Run(title, func(t *testing.T) {
			program, err := imp.Parse(strings.Replace(cases[0], "CASE", text, 1))
			if err != nil {
				t.Fatal(err)
			}
			err = checker(program)
			switch want, reject := strings.CutPrefix(title, "reject: "); {
			case !reject && err != nil:
				t.Error(err)
			case reject && (err == nil || !strings.Contains(variableName.ReplaceAllString(err.Error(), "V"), want)):
				t.Errorf("got %v", err)
			}
		})
	}
}

var variableName = regexp.MustCompile(`@?_\d+`)

func TestPrograms(t *testing.T) {
	for _, file := range []string{"program.imp", "host.imp", "kernel.imp", "declarations.imp"} {
		t.Run(file, func(t *testing.T) { eachCase(t, file, check.Program) })
	}
}

func TestSpecialised(t *testing.T) {
	device := check.Device{
		HasType: func(t prim.Type) bool { return t != prim.I8 },
		HasOp:   func(op prim.Op, _ prim.Type) bool { return op != prim.Pow },
	}
	eachCase(t, "specialised.imp", func(p *imp.Program) error { return check.Specialised(p.Kernels[0], p.DeviceFuns, device) })
}
