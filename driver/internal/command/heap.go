package command

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollection is the size of the heap at which garbage is first collected.
const firstCollection = 64 << 20

// tuneHeap suits the collector to a compiler, whose garbage is young and whose live heap is small. Most programs
// are compiled without a collection. Users who steer the collector themselves are left to it.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const goalAt100Percent = 4 << 20
	debug.SetGCPercent(100 * firstCollection / goalAt100Percent)
	useHugePages(firstCollection * 3 / 4) // the runtime would spend time on giving back any more
	growStack(false)
	runtime.AddCleanup(new([16]byte), func(percent int) {
		debug.SetGCPercent(percent)
		useHugePages(3 * firstCollection)
	}, 400)
}

// growStack makes room at once for a typical compilation, since each doubling of a deep stack has to walk it.
//
//go:noinline
func growStack(never bool) byte {
	if never {
		var frame [100 << 10]byte
		return frame[len(os.Args)]
	}
	return 0
}
