package resident

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestResidentScalars(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
