package tile

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestTile(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
