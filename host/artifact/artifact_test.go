package artifact

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
)

var sample = Artifact{Backend: "opencl", Program: &imp.Program{Funs: []*imp.Fun{{Name: "two\n\nlines"}}}}

func extract(data []byte) (*Artifact, error) { return Extract(bytes.NewReader(data), int64(len(data))) }

func TestAnExecutableCarriesItsProgram(t *testing.T) {
	executable := bytes.NewBufferString(strings.Repeat("machine code", 10))
	if found, err := extract(executable.Bytes()); found != nil || err != nil {
		t.Errorf("a plain executable: got %v, %v", found, err)
	}
	if err := Append(executable, sample); err != nil {
		t.Fatal(err)
	}
	data := executable.Bytes()
	if found, err := extract(data); err != nil || found.Backend != "opencl" || !imp.Equal(found.Program, sample.Program) {
		t.Errorf("got %v, %v", found, err)
	}
	for at := 120; at < len(data)-len(mark); at++ {
		data[at] ^= 0x40
		if _, err := extract(data); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Fatalf("byte %d changed: got %v", at, err)
		}
		data[at] ^= 0x40
	}
}

func TestACompressedProgramIsCheckedAndExpanded(t *testing.T) {
	data := []byte(sample.Compress())
	if found, err := Decode(string(data)); err != nil || found.Backend != "opencl" || !imp.Equal(found.Program, sample.Program) {
		t.Errorf("got %v, %v", found, err)
	}
	for at := bytes.Index(data, []byte("\n\n")) + 2; at < len(data); at++ {
		data[at] ^= 1
		if _, err := Decode(string(data)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Fatalf("byte %d changed: got %v", at, err)
		}
		data[at] ^= 1
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	text := sample.Encode()
	for input, want := range map[string]string{
		"": "not a compiled Futhark program",
		strings.Replace(text, strconv.Itoa(Version), "27", 1): "format version 27",
		text[:20]:          "cut short",
		text[:len(text)-3]: "damaged",
	} {
		if _, err := Decode(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
	if found, err := Decode(strings.ReplaceAll(text, "\n", "\r\n")); err != nil || found.Backend != "opencl" {
		t.Errorf("with CRLF: got %v, %v", found, err)
	}
	if _, err := Decode(strings.Replace(text, "\n", "\ncolour: green\n", 1)); err != nil {
		t.Errorf("an unknown field: %v", err)
	}
}
