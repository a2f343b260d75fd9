package pkg

import (
	"strings"
	"testing"
)

const commented = `-- above
package a.org/mine -- beside

-- before the block
require { -- at its start
  -- about x
  a.org/x 1.0.0 #abc -- beside x
  a.org/y--z@2 2.0.0-rc.1
  -- at its end
} -- after it
-- last
`

func TestFormatKeepsEveryComment(t *testing.T) {
	for _, text := range []string{
		commented,
		"\uFEFF" + strings.ReplaceAll(commented, "\n", " \r\n\r\n"),
		strings.ReplaceAll(commented, "\n", "\r"),
		strings.NewReplacer(" {", "{", " #", "#", "x 1", "x/\n\t1").Replace(commented),
	} {
		if m, err := ParseManifest("f", []byte(text)); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := string(m.Format()); got != commented {
			t.Errorf("%q became\n%s", text, got)
		}
	}
}

func TestRemoveKeepsTheComments(t *testing.T) {
	m, _ := ParseManifest("f", []byte(commented))
	old := m.Remove("a.org/x")
	if got := string(m.Format()); old != "1.0.0" || got != strings.Replace(commented, "a.org/x 1.0.0 #abc ", "", 1) {
		t.Errorf("removed %q, and left\n%s", old, got)
	}
}

func TestABadManifestIsRefusedAtItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"requires {}":                       "f:1: expected `package` or `require`",
		"package https://a.org/x":           `f:1: a package path has no protocol: write "a.org/x"`,
		"package a.org/../../x":             "is not a package path",
		"package a.org/x/.Git":              "is not a package path",
		"package /x":                        "is not a package path",
		"require {\n-x.org/x 1.0.0 }":       `f:2: "-x.org/x" is not a package path`,
		"require {\na.org/x 1.0\n}":         `f:2: "1.0" is not a version`,
		"require {\na.org/x v1.0.0\n}":      `f:2: "v1.0.0" is not a version`,
		"require {\na.org/x\n}":             "f:2: a.org/x lacks its version",
		"require {\na.org/x 1.0.0 # why\n}": `f:2: "#" is not the hash of a commit`,
		"require {\na.org/x 1.0.0\n":        "f:2: the file ends before the `}`",
		"require {}\n\nrequire {}":          "f:3: expected nothing after `}`",
	} {
		if _, err := ParseManifest("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzFormat(f *testing.F) {
	f.Add(commented)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ParseManifest("f", []byte(text))
		if err != nil {
			return
		}
		if again, err := ParseManifest("f", m.Format()); err != nil || string(again.Format()) != string(m.Format()) {
			t.Errorf("%q does not read back: %v", m.Format(), err)
		}
	})
}
