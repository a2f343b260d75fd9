//go:build unix

package cl

import (
	"testing"

	"github.com/ebitengine/purego"
)

func TestPoCLIsToldToAddNoBarriers(t *testing.T) {
	const name = "POCL_FORCE_PARALLEL_OUTER_LOOP"
	setForDrivers(name, "1")
	if _, err := openLibrary(); err != nil {
		t.Fatal(err)
	}
	var getenv func(string) string
	purego.RegisterLibFunc(&getenv, purego.RTLD_DEFAULT, "getenv")
	if got := getenv(name); got != "0" {
		t.Errorf("the driver sees %s=%q", name, got)
	}
}
