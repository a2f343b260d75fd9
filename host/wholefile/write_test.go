//go:build unix

package wholefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// expect compares all that is in the working folder.
func expect(t *testing.T, want string) {
	t.Helper()
	var found []string
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if text, readErr := os.ReadFile(path); readErr == nil {
			found = append(found, fmt.Sprintf("%s=%s", path, text))
		} else if path != "." {
			found = append(found, path)
		}
		return err
	}))
	if got := strings.Join(found, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func half(path string) File {
	return File{path, 0o666, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, syscall.ENOSPC)
	}}
}

func TestAFailureLeavesWhatWasThere(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write(Of("old", []byte("1")), Of("empty", nil)), os.Symlink("old", "link"))
	for _, last := range []string{"old", "empty", "link", "new"} {
		err := Write(Of("first", []byte("2")), half(last))
		if want := "cannot write " + last + ": no space left on device"; err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if WriteIn("a/b", Of("first", nil), half("second")) == nil || WriteIn("old/b", Of("first", nil)) == nil || Write(Of(".", nil)) == nil {
		t.Error("a write that cannot succeed gave no error")
	}
	expect(t, "empty= link=1 old=1")
}

func TestANewFolderAppearsWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write(Of("old", nil)))
	for want, err := range map[string]error{
		"cannot write a/b/second: no space left on device":           WriteIn("a/b", Of("first", nil), half("second")),
		"cannot write a/x.fut: that is the name of a Futhark source": WriteIn("a", Of("x.fut", nil)),
	} {
		if fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	expect(t, "old=")
	must(t, WriteIn("a/b/", Of("first", []byte("1")), File{"second", 0o666, func(io.Writer) error {
		if !isMissing("a/b") {
			return errors.New("the folder is there before its files")
		}
		return nil
	}}))
	expect(t, "a a/b a/b/first=1 a/b/second= old=")
}

func TestTwoWritersMakeOneFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, WriteIn("a", Of("mine", []byte("1")), File{"late", 0o666, func(io.Writer) error {
		return WriteIn("a", Of("theirs", []byte("2")))
	}}))
	expect(t, "a a/late= a/mine=1 a/theirs=2")
}

func TestLinksAndModesAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, WriteIn("a/b", Of("file", []byte("1"))), os.Chmod("a/b/file", 0o640), os.Symlink("b/file", "a/link"), os.Symlink("new", "dangling"))
	must(t, Write(Of("a/link", []byte("2")), Of("dangling", []byte("3"))))
	expect(t, "a a/b a/b/file=2 a/link=2 dangling=3 new=3")
	if info, err := os.Stat("a/b/file"); err != nil || info.Mode() != 0o640 {
		t.Errorf("got %v, %v", info.Mode(), err)
	}
}

func TestWhoeverHasAFileOpenSeesItWritten(t *testing.T) {
	temporary, err := os.CreateTemp(t.TempDir(), "")
	must(t, err)
	must(t, Write(Of(temporary.Name(), []byte("1"))), Write(Of(fmt.Sprint("/dev/fd/", temporary.Fd()), []byte("2"))))
	if got, err := io.ReadAll(temporary); string(got) != "12" {
		t.Errorf("got %q, %v", got, err)
	}
	must(t, temporary.Close())
}

func TestAnInterruptWaitsForTheFiles(t *testing.T) {
	const variable = "INTERRUPT_WHILE_WRITING"
	if os.Getenv(variable) != "" {
		must(t, Write(Of("first", []byte("1")), File{"second", 0o666, func(w io.Writer) error {
			must(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
			time.Sleep(100 * time.Millisecond) // for the signal to arrive
			_, err := io.WriteString(w, "2")
			return err
		}}))
		return
	}
	self, err := os.Executable()
	must(t, err)
	t.Chdir(t.TempDir())
	child := exec.Command(self, "-test.run", t.Name())
	child.Env = append(os.Environ(), variable+"=1")
	if err := child.Run(); fmt.Sprint(err) != "signal: terminated" {
		t.Errorf("got %v", err)
	}
	expect(t, "first=1 second=2")
}

func TestNoWriterReplacesASourceOrAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.fut", []byte("1"), 0o666), os.WriteFile("data", []byte("2"), 0o666))
	must(t, os.Symlink("a.fut", "soft"), os.Link("data", "hard"), os.Symlink(".", "here"))
	Protect("data")
	for _, path := range []string{"a.fut", "new.FUT", "a.ir", "soft", "data", "hard", "here/data"} {
		for i, err := range []error{
			Check(path), ProtectCache(path), Swap(path, 0o666, nil), Append(path, []byte("3")),
			Write(Of("first", nil), Of(path, nil)), WriteIn("here", Of(path, nil)),
		} {
			if _, refused := errors.AsType[*Refusal](err); !refused {
				t.Errorf("writer %d of %s gave %v", i, path, err)
			}
		}
	}
	expect(t, "a.fut=1 data=2 hard=2 here soft=1")
}
