package command

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir/imp/check"
	"github.com/futhgo/futhgo/ir/interp"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

// The exit codes.
const (
	exitFailed   = 1 // the program failed, its input was bad, or no device could run it
	exitRejected = 2 // an error in the source or the command line
	exitBug      = 3
)

// usageError is an error in the command line, or in a file that it names.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func misuse(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func warn(warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "futhgo: warning:", warning)
	}
}

// reported is the exit code of a command that has itself said what went wrong.
type reported int

func (reported) Error() string { return "already reported" }

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// report tells the user of an error, if there is one, and returns the exit code.
func report(err error) int {
	text, code := "", 0
	switch diagnostics, inSource := errors.AsType[diag.List](err); {
	case err == nil:
	case is[reported](err):
		status, _ := errors.AsType[reported](err)
		code = int(status)
	case inSource:
		text, code = diagnostics.Render(diagnosticStyle()), exitRejected
	case is[*transform.InternalError](err), is[*check.Error](err), is[*interp.Trap](err):
		text, code = describeBug(err), exitBug
	case is[*transform.Unsupported](err):
		text, code = fmt.Sprintln(err), exitRejected
	case is[usageError](err), is[cli.ExitCoder](err):
		text, code = fmt.Sprintln("futhgo:", err), exitRejected
	case is[*source.Failure](err):
		text, code = fmt.Sprintln(err), exitFailed
	default:
		text, code = fmt.Sprintln("Error:", err), exitFailed
	}
	fmt.Fprint(os.Stderr, text)
	return code
}

func describeBug(err error) string {
	text := fmt.Sprintf("futhgo: %v\nThis is a bug in futhgo, not in your program. Please report it.\n", err)
	bug, ok := errors.AsType[*transform.InternalError](err)
	switch {
	case !ok || bug.Stack == "":
		return text
	case os.Getenv("FUTHGO_DEBUG") == "":
		return text + "FUTHGO_DEBUG=1 shows where it happened.\n"
	}
	return text + bug.Stack
}

func diagnosticStyle() diag.Style {
	info, err := os.Stderr.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return diag.Plain
	}
	return diag.Colour
}
