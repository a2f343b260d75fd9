//go:build cgo

package vulkan

import (
	"os"
	"testing"

	"github.com/futhgo/futhgo/backend/contract"
)

// TestMain turns the validation layer on, so that whatever it objects to fails a
// test. It also runs spirv-val's checks on each module.
func TestMain(m *testing.M) {
	if _, set := os.LookupEnv(validateVariable); !set {
		if err := os.Setenv(validateVariable, "1"); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestContract(t *testing.T) { contract.Run(t, New()) }
