package command

import (
	"fmt"
	"os"

	"github.com/futhgo/futhgo/host/wholefile"
)

func writeFile(path string, data []byte) error { return wholefile.Write(wholefile.Of(path, data)) }

// checkOutput refuses the file of a flag, if it is given, as writing it would. It belongs
// after the inputs are known, and before the long work.
func checkOutput(flag, path string) error {
	if path == "" {
		return nil
	}
	return blame(flag, wholefile.Check(path))
}

// blame makes the refusal of an output an error in its flag. Any other error stays as it is.
func blame(flag string, err error) error {
	if is[*wholefile.Refusal](err) {
		return misuse("%s: %w", flag, err)
	}
	return err
}

// A watchedOutput is standard output for those who carry on after a failed write, such as a
// long benchmark and the help. The command still fails in the end.
type watchedOutput struct{ err error }

var stdout watchedOutput

func (o *watchedOutput) Write(data []byte) (int, error) {
	written, err := os.Stdout.Write(data)
	if err != nil {
		o.err = err
	}
	return written, err
}

func (o *watchedOutput) printf(format string, args ...any) { _, _ = fmt.Fprintf(o, format, args...) }

// outcome returns the error of a command that has ended with err.
func (o *watchedOutput) outcome(err error) error {
	if o.err != nil && (err == nil || is[reported](err)) {
		return o.err
	}
	return err
}
