package simplify

import (
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/internal/passtest"
)

func TestRules(t *testing.T) { passtest.Run(t, "testdata/*.ir", Pass) }

func TestKernels(t *testing.T) { passtest.Run(t, "testdata/gpu/*.ir", Pass.At(ir.GPU)) }

func TestMemory(t *testing.T) { passtest.Run(t, "testdata/mem/*.ir", Pass.At(ir.Mem)) }
