package callstack

import "fmt"

// Limit is the most calls that may be in progress at once.
const Limit = 100_000

// TooDeep is the message of the failure beyond a limit.
func TooDeep(limit int) string {
	return fmt.Sprintf("recursion is deeper than the limit of %d calls", limit)
}

// callsPerStack keeps a goroutine far from Go's limit on its stack, however deeply
// the branches and loops of one call nest.
const callsPerStack = 1024

// IsFull reports whether the call at this depth must be made through Continue.
func IsFull(depth int) bool { return depth%callsPerStack == 0 }

// Continue runs call on a new stack, and passes on its panic if there is one.
func Continue(call func()) {
	done := make(chan any)
	go func() {
		defer func() { done <- recover() }()
		call()
	}()
	if reason := <-done; reason != nil {
		panic(reason)
	}
}
