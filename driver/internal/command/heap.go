package command

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/futhgo/futhgo/transform"
)

const (
	// firstCollection is the size of the heap at which garbage is first collected.
	firstCollection = 64 << 20
	// laterCollections is the same for the later ones of a long compilation, unless much is live.
	laterCollections = 256 << 20
	// growthPercent is how far the heap may always grow beyond what is live.
	growthPercent = 400
	// goalAt100Percent is the runtime's least size for a collection, which it scales by the percentage.
	goalAt100Percent = 4 << 20
)

// tuneHeap suits the collector to a compiler, whose garbage is young and whose live heap is small. Most programs
// are compiled without a collection. Users who steer the collector themselves are left to it.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(100 * firstCollection / goalAt100Percent)
	useHugePages(firstCollection * 3 / 4) // the runtime would spend time on giving back any more
	transform.GrowStack()
	afterNextCollection(func() {
		debug.SetGCPercent(growthPercent)
		useHugePages(laterCollections - firstCollection)
		if onlyCompiles() {
			collectRarely()
		}
	})
}

// collectRarely puts off each collection until laterCollections, since it takes a processor from the passes.
func collectRarely() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := int(100*laterCollections/max(live[0].Value.Uint64(), goalAt100Percent)) - 100
	debug.SetGCPercent(max(percent, growthPercent))
	afterNextCollection(collectRarely)
}

func afterNextCollection(do func()) {
	runtime.AddCleanup(new([16]byte), func(struct{}) { do() }, struct{}{})
}
