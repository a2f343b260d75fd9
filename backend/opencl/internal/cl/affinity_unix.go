//go:build unix

package cl

import (
	"os"
	"runtime"
	"slices"

	"github.com/ebitengine/purego"
)

// pinPoCLWorkers has PoCL keep each of its workers on a processor of its own. Linux often wakes two on the
// same one, and a kernel of a millisecond is over before it has moved either. PoCL would take the first
// processors whatever the process may use, so this is only for a process that has them all, and as many workers.
func pinPoCLWorkers() {
	const onlineProcessors = 84 // _SC_NPROCESSORS_ONLN
	isSet := func(name string) bool { return os.Getenv(name) != "" }
	sysconf, err := purego.Dlsym(purego.RTLD_DEFAULT, "sysconf")
	if err != nil || runtime.GOOS != "linux" || slices.ContainsFunc([]string{"POCL_AFFINITY", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}, isSet) {
		return
	}
	if online, _, _ := purego.SyscallN(sysconf, onlineProcessors); int(online) == runtime.NumCPU() {
		setForDrivers("POCL_AFFINITY", "1")
	}
}
