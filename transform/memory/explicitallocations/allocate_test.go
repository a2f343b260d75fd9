package explicitallocations

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestAllocation(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
