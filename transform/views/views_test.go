package views

import (
	"testing"

	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestViews(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }
