package reserve

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
	"github.com/futhgo/futhgo/transform/memory/explicitallocations"
)

func TestReserve(t *testing.T) { passtest.Run(t, "testdata/*.ir", explicitallocations.Pass, Pass) }
