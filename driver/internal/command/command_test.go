package command

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
)

func TestFlagsFirst(t *testing.T) {
	for args, want := range map[string]string{
		"a.fut -e f --backend=interp -b": "-e f --backend=interp -b -- a.fut",
		"-bn -r10 a.fut -bd #1":          "-b -n -r 10 -b -d #1 -- a.fut",
		"-e -b a.fut":                    "-e -b -- a.fut",
		"-b -- -odd.fut":                 "-b -- -odd.fut",
		"-verify a.fut -bq":              "-verify -bq -- a.fut",
		"a.fut -e":                       "-e",
	} {
		if got := strings.Join(flagsFirst(runCommand().Flags, strings.Fields(args)), " "); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestAPanicIsReportedAsABug(t *testing.T) {
	t.Setenv("FUTHGO_DEBUG", "")
	err := pipeline.Guard("fuse", func() error { panic("oops") })
	if text := describeBug(err); !strings.Contains(text, "internal error in pass fuse: oops") || strings.Contains(text, "goroutine") {
		t.Errorf("described as %s", text)
	}
	if code := report(usageError{err}); code != exitBug {
		t.Errorf("exit code %d", code)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	if err := writeFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := replaceFile(path, 0o666, func(file *os.File) error {
		_, _ = file.WriteString("half")
		return errors.New("disk full")
	})
	text, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(folder); err == nil || string(text) != "old" || len(files) != 1 {
		t.Errorf("got %v, and %q among %v", err, text, files)
	}
}
