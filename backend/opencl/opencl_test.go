package opencl_test

import (
	"testing"

	"github.com/futhgo/futhgo/backend/contract"
	"github.com/futhgo/futhgo/backend/opencl"
)

func TestContract(t *testing.T) { contract.Run(t, opencl.New()) }
