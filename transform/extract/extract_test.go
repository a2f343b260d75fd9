package extract

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestExtraction(t *testing.T) {
	t.Setenv("FUTHGO_INTRA", "1")
	passtest.Run(t, "testdata/*.ir", Pass)
}
