package clock

import (
	"sync"
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel32 = syscall.NewLazyDLL("kernel32.dll")
	counter  = kernel32.NewProc("QueryPerformanceCounter")

	ticksPerSecond = sync.OnceValue(func() int64 { return query(kernel32.NewProc("QueryPerformanceFrequency")) })
)

// query calls one of the two functions, neither of which can fail.
func query(function *syscall.LazyProc) (answer int64) {
	_, _, _ = function.Call(uintptr(unsafe.Pointer(&answer)))
	return answer
}

// Now returns a time that is only for subtracting from a later one.
func Now() time.Time {
	rate, ticks := ticksPerSecond(), query(counter)
	return time.Unix(ticks/rate, ticks%rate*int64(time.Second)/rate)
}
