package transform

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/futhgo/futhgo/ir/source"
)

// Unsupported says that a correct program uses something that cannot be
// compiled. A pass returns a pointer to one or, from deep inside, panics with it.
type Unsupported struct {
	// What is a noun phrase, as in "recursion inside a kernel".
	What string
	Pos  source.Pos
}

func (u *Unsupported) Error() string { return fmt.Sprintf("%v: %s is not supported", u.Pos, u.What) }

// InternalError is a bug in a pass: it panicked, failed, or made bad IR.
type InternalError struct {
	Pass string
	// Fun is the function at work, if there was one.
	Fun   string
	Cause error
	// Stack is where a panic came from.
	Stack string
}

func (e *InternalError) Error() string {
	if e.Fun == "" {
		return fmt.Sprintf("internal error in pass %s: %v", e.Pass, e.Cause)
	}
	return fmt.Sprintf("internal error in pass %s, function %s: %v", e.Pass, e.Fun, e.Cause)
}

func (e *InternalError) Unwrap() error { return e.Cause }

// guard runs work, and leaves only an Unsupported or an InternalError of
// whatever goes wrong in it.
func (c *Context) guard(fun string, work func() error) (err error) {
	defer func() {
		stack := ""
		if value := recover(); value != nil {
			var isError bool
			if err, isError = value.(error); !isError {
				err = fmt.Errorf("%v", value)
			}
			stack = string(debug.Stack())
		}
		_, unsupported := errors.AsType[*Unsupported](err)
		_, internal := errors.AsType[*InternalError](err)
		if err != nil && !unsupported && !internal {
			err = &InternalError{Pass: c.pass, Fun: fun, Cause: err, Stack: stack}
		}
	}()
	return work()
}
