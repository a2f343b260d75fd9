package pipeline

import (
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/allocate"
	"github.com/futhgo/futhgo/transform/expand"
	"github.com/futhgo/futhgo/transform/extract"
)

// table lists the passes in the order in which they run, each with the reason for
// its place. The runner checks that their stages meet. Lowering follows the last: it
// leaves the array IR, so it is no transform.Pass.
func table() []transform.Pass {
	return []transform.Pass{
		// After fusion, which knows only nested constructs, and after simplification,
		// which hoists the sizes that a kernel needs before its launch.
		extract.Pass,
		// Last on plain values: no pass after it may add an array.
		allocate.Pass,
		// Last, so that the passes on memory see each thread's blocks as its own.
		expand.Pass,
	}
}
