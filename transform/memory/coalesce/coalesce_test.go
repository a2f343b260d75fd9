package coalesce

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
	"github.com/futhgo/futhgo/transform/memory/explicitallocations"
)

func TestCoalescing(t *testing.T) {
	passtest.RunAfter(t, "testdata/*.ir", explicitallocations.Pass, Pass)
}
