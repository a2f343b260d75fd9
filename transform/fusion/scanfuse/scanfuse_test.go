package scanfuse

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestScanFusion(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
