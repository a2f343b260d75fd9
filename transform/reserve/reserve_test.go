package reserve

import (
	"testing"

	"github.com/futhgo/futhgo/transform/allocate"
	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestReserve(t *testing.T) { passtest.Run(t, "testdata/*.ir", allocate.Pass, Pass) }
