package command

import (
	"runtime"
	"syscall"
)

// useHugePages asks for huge pages for the next bytes of the heap, since faulting small ones in is a third of a
// typical compilation. It marks one untouched block and frees it, and later allocations are cut from that.
func useHugePages(bytes int) {
	if syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
