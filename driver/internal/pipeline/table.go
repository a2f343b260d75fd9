package pipeline

import (
	"github.com/futhgo/futhgo/transform"
)

// table lists the passes in the order in which they run, each with the reason for
// its place. The runner checks that their stages meet. Lowering follows the last: it
// leaves the array IR, so it is no transform.Pass.
func table() []transform.Pass {
	return []transform.Pass{}
}
