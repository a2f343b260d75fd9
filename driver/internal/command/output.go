package command

import (
	"fmt"
	"os"

	"github.com/futhgo/futhgo/host/wholefile"
)

func writeFile(path string, data []byte) error { return wholefile.Write(wholefile.Of(path, data)) }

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
