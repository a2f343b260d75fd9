package reserve

import (
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/passtest"
	"github.com/futhgo/futhgo/transform/memory/expand"
	"github.com/futhgo/futhgo/transform/memory/explicitallocations"
	"github.com/futhgo/futhgo/transform/memory/merge"
	"github.com/futhgo/futhgo/transform/simplify"
)

func TestReserve(t *testing.T) { passtest.Run(t, "testdata/*.ir", explicitallocations.Pass, Pass) }

// The allocation that names a check leaves the kernel, and the check must not die with it.
func TestChecksOutliveTheLaterPasses(t *testing.T) {
	passtest.Run(t, "testdata/expanded/*.ir", explicitallocations.Pass, Pass, merge.Pass, expand.Pass, simplify.Pass.At(ir.Mem))
}
