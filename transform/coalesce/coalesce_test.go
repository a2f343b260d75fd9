package coalesce

import (
	"testing"

	"github.com/futhgo/futhgo/transform/allocate"
	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestCoalescing(t *testing.T) { passtest.RunAfter(t, "testdata/*.ir", allocate.Pass, Pass) }
