package inplace

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestInPlace(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
