package command

import (
	"os"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// shortCompilation is over before a second processor has repaid the threads that it starts and wakes.
	shortCompilation = 10 * time.Millisecond
	// fewKernels are likewise translated sooner by one.
	fewKernels = 2
)

// useAllProcessors ends what onOneProcessor began.
var useAllProcessors = func() {}

// onOneProcessor runs the start-up on one. A command that only compiles gets the others if it turns out to be long.
func onOneProcessor(startUp func()) {
	processors := runtime.GOMAXPROCS(1)
	useAllProcessors = sync.OnceFunc(func() {
		if os.Getenv("GOMAXPROCS") == "" {
			runtime.SetDefaultGOMAXPROCS() // which goes on to follow a container's limit
		} else {
			runtime.GOMAXPROCS(processors)
		}
	})
	startUp()
	if onlyCompiles() {
		time.AfterFunc(shortCompilation, useAllProcessors)
	} else {
		useAllProcessors()
	}
}

// onlyCompiles reports whether the command line is one that runs no program.
func onlyCompiles() bool {
	return len(os.Args) > 1 && slices.Contains([]string{"check", "compile", "vulkan", "opencl"}, os.Args[1])
}
