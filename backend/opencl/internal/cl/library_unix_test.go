//go:build unix

package cl

import (
	"testing"

	"github.com/ebitengine/purego"
)

func TestPoCLsFaultyOptimisationsAreOff(t *testing.T) {
	var getenv func(string) string
	purego.RegisterLibFunc(&getenv, purego.RTLD_DEFAULT, "getenv")
	for _, name := range []string{"POCL_FORCE_PARALLEL_OUTER_LOOP", "POCL_PREGION_VALUE_REMAT"} {
		setForDrivers(name, "1")
		if _, err := openLibrary(); err != nil {
			t.Fatal(err)
		}
		if got := getenv(name); got != "0" {
			t.Errorf("the driver sees %s=%q", name, got)
		}
	}
}
