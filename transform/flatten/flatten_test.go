package flatten

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

// The grain is so fine that the few elements of a test are cut up too.
func TestFlattening(t *testing.T) {
	passtest.Run(t, "testdata/*.ir", passWith(grain{piece: 2, stretch: 2, small: 2, frames: 2}))
}
