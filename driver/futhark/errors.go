package futhark

import (
	"errors"
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/source"
)

// These are for errors.Is.
var (
	// ErrNoDevice is wrapped by an error that also says what is wrong with each device.
	ErrNoDevice = errors.New("no device can run the program")
	// ErrOutOfMemory is a lack of device memory. The Program stays usable, and closing
	// values may make room.
	ErrOutOfMemory = backend.ErrOutOfMemory
	// ErrDeviceLost means that the Program can run nothing more, and that its values are
	// gone. Close it, and open another.
	ErrDeviceLost = backend.ErrDeviceLost
	// ErrClosed is the use of a Program or an OnDevice after its Close.
	ErrClosed = errors.New("already closed")
	// ErrConsumed is the use of an OnDevice that a call has consumed.
	ErrConsumed = errors.New("already consumed by a call")
)

// A Failure is an error that the Futhark program ran into, such as an index out of
// bounds or a false assertion.
type Failure struct {
	Message string
	// Stack is where it happened, and then the calls that led there.
	Stack []Position

	_ struct{} // so that fields can be added
}

// A Position is a place in a source file. Lines and columns count from 1, and columns
// count characters.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

func (f *Failure) Error() string {
	var text strings.Builder
	text.WriteString(f.Message)
	lead := "\n  at "
	for _, position := range f.Stack {
		text.WriteString(lead + position.String())
		lead = "\n  called from "
	}
	return text.String()
}

// public replaces the run time's form of a failure.
func public(err error) error {
	cause, ok := errors.AsType[*source.Failure](err)
	if !ok {
		return err
	}
	failure := &Failure{Message: cause.Message}
	for at := range cause.Pos.Chain() {
		failure.Stack = append(failure.Stack, Position(at))
	}
	if errors.Is(err, ErrOutOfMemory) {
		return marked{failure, ErrOutOfMemory}
	}
	return failure
}

// marked is an error that errors.Is also takes for one of this package's own.
type marked struct {
	error
	mark error
}

func (m marked) Unwrap() []error { return []error{m.error, m.mark} }
