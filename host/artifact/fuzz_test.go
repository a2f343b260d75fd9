package artifact

import (
	"bytes"
	"testing"
)

// FuzzArtifact reads its input both as an executable and as a bare artifact.
func FuzzArtifact(f *testing.F) {
	var executable bytes.Buffer
	if err := Append(&executable, sample); err != nil {
		f.Fatal(err)
	}
	f.Add(executable.Bytes())
	f.Add([]byte(Artifact{Backend: "auto", Server: true, Program: sample.Program}.Encode()))
	f.Fuzz(func(t *testing.T, input []byte) {
		if found, err := extract(input); found != nil && err != nil {
			t.Errorf("got both a program and %v", err)
		}
		a, err := Decode(string(input))
		if err != nil {
			return
		}
		if again, err := Decode(a.Encode()); err != nil || again.Encode() != a.Encode() {
			t.Errorf("this does not read back (%v):\n%s", err, a.Encode())
		}
	})
}
