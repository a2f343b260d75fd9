package command

import (
	"os"
	"runtime"
	"slices"
	"time"
)

// shortCompilation is over before a second processor has repaid the threads that it starts and wakes.
const shortCompilation = 10 * time.Millisecond

// onOneProcessor runs the start-up on one. A command that only compiles gets the others if it turns out to be long.
func onOneProcessor(startUp func()) {
	processors := runtime.GOMAXPROCS(1)
	useAll := runtime.SetDefaultGOMAXPROCS // which goes on to follow a container's limit
	if os.Getenv("GOMAXPROCS") != "" {
		useAll = func() { runtime.GOMAXPROCS(processors) }
	}
	startUp()
	if len(os.Args) > 1 && slices.Contains([]string{"check", "compile", "vulkan", "opencl"}, os.Args[1]) {
		time.AfterFunc(shortCompilation, useAll)
	} else {
		useAll()
	}
}
