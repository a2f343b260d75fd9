package expand

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
	"github.com/futhgo/futhgo/transform/memory/explicitallocations"
)

func TestExpansion(t *testing.T) { passtest.Run(t, "testdata/*.ir", explicitallocations.Pass, Pass) }
