package layout

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestLayout(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
