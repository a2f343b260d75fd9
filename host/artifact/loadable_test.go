package artifact

import (
	"bytes"
	"cmp"
	"debug/elf"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func ownExecutable(t *testing.T) []byte {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	self, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return self
}

func TestACopyKeepsItsSegmentsAndLosesTheRest(t *testing.T) {
	self := ownExecutable(t)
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

func TestACopyInAFileIsNoLongerThanWhatWasWritten(t *testing.T) {
	self := ownExecutable(t)
	file, err := os.OpenFile(filepath.Join(t.TempDir(), "copy"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		t.Fatal(err)
	}
	var want bytes.Buffer
	if err := cmp.Or(CopyLoadable(file, bytes.NewReader(self)), file.Close(), CopyLoadable(&want, bytes.NewReader(self))); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(file.Name()); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("the file has %d bytes for %d, with the error %v", len(got), want.Len(), err)
	}
}
