//go:build unix

package driver

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"
)

// inFolderWith returns a command of futhgo, to be run in a folder that holds only a.fut.
func inFolderWith(t *testing.T, source, args string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "futhgo", strings.Fields(args)...)
	command.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(command.Dir, "a.fut"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	return command
}

// Drivers install signal handlers of their own, so each backend is interrupted after a build.
func TestAnInterruptEndsARunAndLeavesNoFile(t *testing.T) {
	const endless = `def main =
  let first = #[trace] (map (+ 1) (opaque (iota 9)))[3]
  in loop xs = iota first while xs[0] >= 0 do map (+ 1) xs`
	// A child inherits a signal that is ignored, as in a shell's background job, but not a handler.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, os.Interrupt)
	defer signal.Stop(caught)
	for _, backend := range []string{"interp", "vulkan", "opencl"} {
		command := inFolderWith(t, endless, "run a.fut -t times --report report --backend "+backend)
		pipe, _ := command.StderrPipe()
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		messages := bufio.NewReader(pipe)
		traced, _ := messages.ReadString('\n')
		_ = command.Process.Signal(os.Interrupt) // Wait tells
		rest, _ := io.ReadAll(messages)
		err := command.Wait()
		files, _ := os.ReadDir(command.Dir)
		if !strings.Contains(traced, "4i64") || len(rest) > 0 || fmt.Sprint(err) != "signal: interrupt" || len(files) != 1 {
			t.Errorf("%s: got %v, said %s%s, and left %v", backend, err, traced, rest, files)
		}
	}
}

func TestAClosedPipeEndsACommandQuietly(t *testing.T) {
	for _, args := range []string{
		"run a.fut --backend interp", "run a.fut --backend vulkan", "run a.fut --backend opencl",
		"ir a.fut", "explain a.fut", "test --backend interp a.fut", "dataset -g [9]i32", "help",
	} {
		command := inFolderWith(t, "def main = map (+ 1) (opaque (iota 9))", args)
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		_ = reader.Close()
		var messages strings.Builder
		command.Stdout, command.Stderr = writer, &messages
		if err := command.Run(); fmt.Sprint(err) != "signal: broken pipe" || messages.Len() > 0 {
			t.Errorf("%s: got %v, and said %s", args, err, &messages)
		}
		_ = writer.Close()
	}
}

func TestAnInterruptedSyncLeavesNoFile(t *testing.T) {
	caught := make(chan os.Signal, 1) // as above
	signal.Notify(caught, os.Interrupt)
	defer signal.Stop(caught)
	command, tools, temporary := inFolderWith(t, "", "pkg sync"), t.TempDir(), t.TempDir()
	command.Env = append(os.Environ(), "PATH="+tools+":"+os.Getenv("PATH"), "TMPDIR="+temporary)
	if err := errors.Join(
		os.WriteFile(filepath.Join(tools, "git"), []byte("#!/bin/sh\nkill -INT $PPID\nexec sleep 600\n"), 0o777),
		os.WriteFile(filepath.Join(command.Dir, "futhark.pkg"), []byte("require { example.org/a 1.0.0 }"), 0o666),
	); err != nil {
		t.Fatal(err)
	}
	said, err := command.CombinedOutput()
	files, _ := os.ReadDir(command.Dir)
	clones, _ := os.ReadDir(temporary)
	if len(said) > 0 || fmt.Sprint(err) != "signal: interrupt" || len(files) != 2 || len(clones) > 0 {
		t.Errorf("got %v, said %s, and left %v and %v", err, said, files, clones)
	}
}
