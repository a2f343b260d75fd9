package unflatten

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestUnflatten(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
