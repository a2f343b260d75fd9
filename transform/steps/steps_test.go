package steps

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestLoops(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
