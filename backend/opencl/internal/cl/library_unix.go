//go:build unix

package cl

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// poclSettings switch off optimisations of PoCL that give wrong answers or end the process.
var poclSettings = map[string]string{
	// This one, of PoCL 7, puts barriers in the loops of a kernel that has none, and can then run a thread twice.
	"POCL_FORCE_PARALLEL_OUTER_LOOP": "0",
	// PoCL 3 writes a kernel out for each thread of a group of two, and can fail an assertion if a loop has barriers.
	"POCL_FULL_REPLICATION_THRESHOLD": "1",
	// This one, of PoCL 7, recomputes values after a barrier, and can give all threads the last one's value of a
	// variable that a branch has set.
	"POCL_PREGION_VALUE_REMAT": "0",
}

// openLibrary prefers an OpenCL that is in the process already, as Oclgrind
// preloads its own.
func openLibrary() (uintptr, error) {
	for name, value := range poclSettings {
		setForDrivers(name, value)
	}
	pinPoCLWorkers()
	if _, err := purego.Dlsym(purego.RTLD_DEFAULT, getPlatformIDs.name); err == nil {
		return purego.RTLD_DEFAULT, nil
	}
	if runtime.GOOS == "darwin" {
		return purego.Dlopen("/System/Library/Frameworks/OpenCL.framework/OpenCL", purego.RTLD_LAZY|purego.RTLD_LOCAL)
	}
	library, err := purego.Dlopen("libOpenCL.so.1", purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		if unversioned, err := purego.Dlopen("libOpenCL.so", purego.RTLD_LAZY|purego.RTLD_LOCAL); err == nil {
			return unversioned, nil
		}
	}
	return library, err
}

// setForDrivers sets a variable in C's environment, which Go neither reads nor hands to other processes.
func setForDrivers(name, value string) {
	if setenv, err := purego.Dlsym(purego.RTLD_DEFAULT, "setenv"); err == nil {
		_, _, _ = purego.SyscallN(setenv, uintptr(unsafe.Pointer(cString(name))), uintptr(unsafe.Pointer(cString(value))), 1)
	}
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

// handlers are those from before the earliest of the calls that are now in the driver.
var handlers struct {
	sync.Mutex
	calls int
	// Each is larger than any system's struct sigaction.
	saved [32][32]uint64
}

// keepSignalHandlers returns a function that puts Go's handlers back. PoCL and its
// LLVM install their own as they start and as they compile, and Go could then neither
// turn a fault into a panic nor see an interrupt.
func keepSignalHandlers() (restore func()) {
	sigaction, err := purego.Dlsym(purego.RTLD_DEFAULT, "sigaction")
	if err != nil {
		return func() {}
	}
	handlers.Lock()
	defer handlers.Unlock()
	if handlers.calls++; handlers.calls == 1 {
		for signal := 1; signal < len(handlers.saved); signal++ {
			_, _, _ = purego.SyscallN(sigaction, uintptr(signal), 0, uintptr(unsafe.Pointer(&handlers.saved[signal])))
		}
	}
	return func() {
		handlers.Lock()
		defer handlers.Unlock()
		handlers.calls--
		for signal := 1; signal < len(handlers.saved); signal++ {
			_, _, _ = purego.SyscallN(sigaction, uintptr(signal), uintptr(unsafe.Pointer(&handlers.saved[signal])), 0)
		}
	}
}
