package host

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func FuzzTuningFile(f *testing.F) {
	f.Add("\xef\xbb\xbfmain_1.outer_2=1\r\n\rb.c = 9223372036854775807\na=3")
	f.Add("a=-1")
	f.Fuzz(func(t *testing.T, text string) {
		params, err := ParseTuningFile(text)
		if err != nil {
			return
		}
		var written strings.Builder
		for name, value := range params {
			fmt.Fprintf(&written, "\n%s=%d", name, value)
		}
		if again, err := ParseTuningFile(written.String()); err != nil || !maps.Equal(again, params) {
			t.Errorf("%v reads back as %v, %v", params, again, err)
		}
	})
}
