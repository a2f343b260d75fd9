package backend

// Native is a Device or Buffer that other users of its API can work with.
type Native interface {
	// Handle returns the API's own name for a device's queue, or for a buffer.
	Handle() uintptr
}
