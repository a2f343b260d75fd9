package extract

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestExtraction(t *testing.T) {
	passtest.Run(t, "testdata/*.ir", Pass)
}
