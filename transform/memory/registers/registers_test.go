package registers

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestRegisters(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
