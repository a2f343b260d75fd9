package arena

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestArenas(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
