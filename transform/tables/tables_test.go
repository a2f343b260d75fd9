package tables

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestTables(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
