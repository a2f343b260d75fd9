package unroll

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestUnrolling(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
