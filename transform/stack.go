package transform

// GrowStack gives the goroutine room for a typical pass at once, since each doubling of a deep stack has to walk it.
func GrowStack() { largeFrame(-1) }

// largeFrame has its frame set aside on entry, and leaves it untouched for a negative index.
//
//go:noinline
func largeFrame(index int) byte {
	if index < 0 {
		return 0
	}
	var frame [100 << 10]byte
	return frame[index]
}
