//go:build unix

package cl

import (
	"testing"

	"github.com/ebitengine/purego"
)

func seenByDrivers(name string) string {
	var getenv func(string) string
	purego.RegisterLibFunc(&getenv, purego.RTLD_DEFAULT, "getenv")
	return getenv(name)
}

func TestUsersMayPlacePoCLsWorkers(t *testing.T) {
	for _, name := range []string{"POCL_AFFINITY", "POCL_MAX_PTHREAD_COUNT"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "0")
			setForDrivers("POCL_AFFINITY", "0")
			if pinPoCLWorkers(); seenByDrivers("POCL_AFFINITY") != "0" {
				t.Error("the workers are pinned")
			}
		})
	}
}

func TestPoCLsFaultyOptimisationsAreOff(t *testing.T) {
	for _, name := range []string{"POCL_FORCE_PARALLEL_OUTER_LOOP", "POCL_PREGION_VALUE_REMAT"} {
		setForDrivers(name, "1")
		if _, err := openLibrary(); err != nil {
			t.Fatal(err)
		}
		if got := seenByDrivers(name); got != "0" {
			t.Errorf("the driver sees %s=%q", name, got)
		}
	}
}
