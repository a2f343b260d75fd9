package driver

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/driver/internal/testblock"
	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir"
)

// TestFilesReadTheSameHoweverTheyAreSaved compares all that a reader says, places included.
func TestFilesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	compile := func(text string) string {
		program, diagnostics := frontend.Compile("a.fut", frontend.Options{FS: fstest.MapFS{"a.fut": {Data: []byte(text)}}})
		if program == nil {
			return diagnostics.Error()
		}
		return ir.PrintWithPositions(program)
	}
	readValues := func(text string) (all string) {
		for r := values.NewReader([]byte(text)); r.More(); {
			v, err := r.ReadAny()
			if err != nil {
				return all + err.Error()
			}
			all += v.String() + " "
		}
		return all
	}
	tuning := func(text string) string { return fmt.Sprint(host.ParseTuningFile(text)) }
	block := func(text string) string { return fmt.Sprint(testblock.Parse(text)) }
	for _, c := range []struct {
		read        func(string) string
		clean, want string
	}{
		{compile, "-- | Længde.\n-- More.\ndef main (x: i32) =\n\tassert (x >\n 0) x -- é\n", `"a.fut":4:2`},
		{compile, "-- é\n\ndef main = (\"é\",\tnope)\n", "a.fut:3:18: error: unknown name `nope`"},
		{readValues, "-- é\n[1, -- one\n\n\t2]\n3.5 -- end\n", "[1i32, 2i32] 3.5f64 "},
		{readValues, "-- é\n1\n [300u8]\n", `line 3, column 3: "300u8" is out of range for u8`},
		{readValues, "[[1, 2],\n [3]]\n", "line 2, column 2: the array is ragged"},
		{readValues, "[1i32,\n 2i64]\n", `line 2, column 2: expected i32, found "2i64" of type i64`},
		{tuning, "a=1\n\n\tb = 2 \n", "map[a:1 b:2]"},
		{tuning, "a=1\n\nb=x\n", "line 3: "},
		{block, "-- ==\n-- entry: f\n--\tinput { 1\n-- 2 }\n", "{3  f [] { 1\n 2  } <nil> false <nil>}"},
	} {
		want := c.read(c.clean)
		if !strings.Contains(want, c.want) {
			t.Errorf("%q: got %q, want %q", c.clean, want, c.want)
		}
		for _, saved := range []string{
			"\xef\xbb\xbf" + c.clean, strings.TrimSuffix(c.clean, "\n"),
			strings.ReplaceAll(c.clean, "\n", "\r\n"), strings.ReplaceAll(c.clean, "\n", "\r"),
		} {
			if got := c.read(saved); got != want {
				t.Errorf("%q: got %s\nwant %s", saved, got, want)
			}
		}
		if got := c.read("\xff\xfe" + strings.Join(strings.Split(c.clean, ""), "\x00")); !strings.Contains(got, "save it as UTF-8") {
			t.Errorf("%q as UTF-16: got %s", c.clean, got)
		}
	}
}
