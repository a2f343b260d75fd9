package driver

import (
	"testing"

	"github.com/futhgo/futhgo/host"
)

// TestShrunkPrograms keeps what the random programs have found in the passes.
func TestShrunkPrograms(t *testing.T) {
	t.Parallel()
	for _, prefer := range preferences {
		testPrograms(t, []string{"testdata/shrunk"}, prefer, nil, "--backend", "interp", "--after", "expand")
	}
}

func TestNarrowScanUnderOclgrind(t *testing.T) {
	t.Parallel()
	testPrograms(t, []string{"testdata/shrunk/narrow_scan.fut"}, host.PreferFlat, oclgrindEnvironment(t), "--backend", "opencl", "--default-group-size", "4")
}

func TestPoCLBuildsGroupsOfTwoThreads(t *testing.T) {
	t.Parallel()
	uncached := []string{"POCL_KERNEL_CACHE=0", "FUTHGO_CACHE=off"}
	testPrograms(t, []string{"testdata/shrunk/groups_of_two_threads.fut"}, host.PreferIntra, uncached, "--backend", "opencl")
}

// TestUnneededWork checks that nothing fails which a program has no need to compute.
func TestUnneededWork(t *testing.T) {
	t.Parallel()
	folder := []string{"testdata/unneeded"}
	testPrograms(t, folder, host.PreferOuter, nil, "--backend", "interp")
	testPrograms(t, folder, host.PreferOuter, nil, "--backend", "opencl")
	for _, prefer := range preferences {
		testPrograms(t, folder, prefer, nil, "--backend", "interp", "--after", "expand")
		testPrograms(t, folder, prefer, nil, "--backend", "vulkan")
	}
}
