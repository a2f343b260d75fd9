package artifact

import (
	"bytes"
	"debug/elf"
	"io"
	"os"
	"strings"
	"testing"
)

func TestACopyKeepsItsSegmentsAndLosesTheRest(t *testing.T) {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	self, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	original, err := elf.NewFile(bytes.NewReader(self))
	if err != nil {
		t.Skip("executables are not ELF files here")
	}
	var out bytes.Buffer
	if err := CopyLoadable(&out, io.MultiReader(bytes.NewReader(self), strings.NewReader(strings.Repeat("debug", 1000)))); err != nil {
		t.Fatal(err)
	}
	copied, err := elf.NewFile(bytes.NewReader(out.Bytes()))
	if err != nil || len(copied.Sections) != 0 || out.Len() > len(self) {
		t.Fatalf("%d bytes became %d, with the error %v", len(self), out.Len(), err)
	}
	const headerBytes = 64
	for _, segment := range original.Progs {
		from, to := max(segment.Off, headerBytes), max(segment.Off+segment.Filesz, headerBytes)
		if to > uint64(out.Len()) || !bytes.Equal(out.Bytes()[from:to], self[from:to]) {
			t.Errorf("the segment at %d has changed", segment.Off)
		}
	}
}

func TestOtherExecutablesAreCopiedWhole(t *testing.T) {
	for _, file := range []string{"", "MZ", elf.ELFMAG + "\x01" + strings.Repeat("32 bits", 1000), strings.Repeat("Mach-O", 20000)} {
		var out strings.Builder
		if err := CopyLoadable(&out, strings.NewReader(file)); err != nil || out.String() != file {
			t.Errorf("%d bytes became %d, with the error %v", len(file), out.Len(), err)
		}
	}
}
