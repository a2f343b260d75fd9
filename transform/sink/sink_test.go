package sink

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestSinking(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
