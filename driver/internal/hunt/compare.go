package hunt

import (
	"errors"
	"fmt"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// compare runs the cases. Where the program fails it may also succeed, since an unused
// check is dropped, unless it is strict. It may never read out of bounds.
func compare(m machine.Machine, entry *imp.Signature, cases []expectation) error {
	for _, c := range cases {
		err := pipeline.Guard("running", func() error {
			outcome, err := m.Run(entry, c.args, machine.Plan{})
			if c.mustFail && err == nil {
				return errors.New("it succeeds, and should fail")
			}
			if c.fails && (err == nil || isFailure(err)) {
				return nil
			}
			for i, result := range outcome.Results {
				if err != nil {
					break
				}
				if difference := values.Difference(result, c.results[i], c.tolerance); difference != "" {
					err = errors.New(difference)
				}
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("with n = %d and m = %d: %w", c.sizes[0], c.sizes[1], err)
		}
	}
	return nil
}
