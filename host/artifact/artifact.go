package artifact

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
)

// Version is that of the format that is written, and the latest that is read.
const Version = 2

const (
	title      = "futhgo artifact "
	serverLine = "interface: server"
)

// An Artifact is all that is needed to run a program.
type Artifact struct {
	// Backend is the API to run on, or "auto".
	Backend string
	// Server makes an executable speak the server protocol.
	Server  bool
	Program *imp.Program
	// Jobs bounds the parallelism of Encode, if it is positive. It is not stored.
	Jobs int
}

// Encode returns the stored form of a.
func (a Artifact) Encode() string {
	var text strings.Builder
	_ = a.write(&text) // which cannot fail
	return text.String()
}

func (a Artifact) write(out io.Writer) error {
	header := title + strconv.Itoa(Version) + "\nbackend: " + a.Backend
	if a.Server {
		header += "\n" + serverLine
	}
	if _, err := io.WriteString(out, header+"\n\n"); err != nil {
		return err
	}
	return imp.Write(out, a.Program, cmp.Or(a.Jobs, runtime.GOMAXPROCS(0)))
}

// Decode is the inverse of Encode and of Compress.
func Decode(text string) (Artifact, error) {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	header, body, complete := strings.Cut(text, "\n\n")
	lines := strings.Split(header, "\n")
	found, ok := strings.CutPrefix(lines[0], title)
	switch version, err := strconv.Atoi(found); {
	case !ok || err != nil || version < 1:
		return Artifact{}, errors.New("not a compiled Futhark program")
	case version > Version:
		return Artifact{}, fmt.Errorf("the compiled program has format version %d, and this futhgo runs those up to %d; use a later futhgo, or compile it again", version, Version)
	case !complete:
		return Artifact{}, errors.New("the compiled program is cut short")
	}
	a := Artifact{Backend: "auto"}
	var err error
	for _, line := range lines[1:] {
		if sum, ok := strings.CutPrefix(line, compressedField); ok && err == nil {
			body, err = expand(body, sum)
		}
		if backend, ok := strings.CutPrefix(line, "backend: "); ok {
			a.Backend = backend
		}
		a.Server = a.Server || line == serverLine
	}
	if err == nil {
		a.Program, err = imp.Parse(strings.ReplaceAll(body, "\r\n", "\n"))
	}
	if err != nil {
		return Artifact{}, fmt.Errorf("the compiled program is damaged: %w", err)
	}
	return a, nil
}
