package golang

import (
	"testing"

	"github.com/futhgo/futhgo/backend/contract"
)

func TestContract(t *testing.T) { contract.Run(t, New()) }
