package command

import (
	"reflect"
	"runtime"
	"syscall"
)

// useHugePages asks for huge pages for the next bytes of the heap, since faulting small ones in is a third of a
// typical compilation. It marks one untouched block and frees it, and later allocations are cut from that.
func useHugePages(bytes int) {
	skipToHugePage()
	if syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}

// skipped keeps the collector from reusing what skipToHugePage has taken.
var skipped [][]byte

// skipToHugePage takes the rest of the huge page in which the heap ends, since that one has been touched, and so keeps its small pages.
func skipToHugePage() {
	const hugePage, largeObject = 2 << 20, 128 << 10
	probe := make([]byte, largeObject)
	end := reflect.ValueOf(probe).Pointer() + largeObject
	skipped = append(skipped, probe, make([]byte, -end%hugePage))
}
