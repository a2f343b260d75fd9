package globalparameters

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestGlobalParameters(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
