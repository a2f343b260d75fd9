package interp

import (
	"math"
	"os"
	"regexp"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"sync"

	"github.com/futhgo/futhgo/ir"
)

// Go cannot recover from a lack of memory, and the system may end any process for it. So
// the interpreter measures its process as it makes arrays, and gives up in good time.
const (
	maxArrayBytes = 4 << 30
	measureEvery  = 8 << 20
	// assumedBytes is the memory of a system that does not say.
	assumedBytes = 8 << 30
)

// hasRoomFor is asked before each array is made.
func (m *Machine) hasRoomFor(bytes int64) bool {
	if m.stage == ir.Mem {
		bytes *= 2 // for the marks of what is unwritten
	}
	if m.unmeasured += bytes; m.unmeasured < measureEvery {
		return true
	}
	m.unmeasured = 0
	if processBytes()+bytes <= memoryLimit() {
		return true
	}
	debug.FreeOSMemory()
	return processBytes()+bytes <= memoryLimit()
}

func processBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// memoryLimit is GOMEMLIMIT, or else half of what the system offers.
func memoryLimit() int64 {
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		return limit
	}
	system.once.Do(func() { system.bytes = systemBytes() })
	return system.bytes / 2
}

var system struct {
	once  sync.Once
	bytes int64
}

// systemBytes is the least of the machine's memory, the container's, and `ulimit -d` and `-v`.
func systemBytes() int64 {
	least := int64(math.MaxInt64)
	for _, limit := range []struct {
		file, pattern string
		unit          int64
	}{
		{"/proc/meminfo", `MemTotal: *(\d+) kB`, 1 << 10},
		{"/sys/fs/cgroup/memory.max", `(\d+)`, 1},
		{"/sys/fs/cgroup/memory/memory.limit_in_bytes", `(\d+)`, 1},
		{"/proc/self/limits", `Max (?:data size|address space) *(\d+)`, 1},
	} {
		text, _ := os.ReadFile(limit.file) // not every system has each
		for _, match := range regexp.MustCompile(limit.pattern).FindAllSubmatch(text, -1) {
			if count, err := strconv.ParseInt(string(match[1]), 10, 64); err == nil {
				least = min(least, count*limit.unit)
			}
		}
	}
	if least == math.MaxInt64 {
		return assumedBytes
	}
	return least
}
