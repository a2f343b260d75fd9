package backend

import "io"

// Settings say how a device builds kernels. The zero Settings keep nothing.
type Settings struct {
	// Cache may be nil.
	Cache Cache
	// SelfSufficient asks for all that the driver has built to go into Cache, even where
	// the driver has a cache of its own that serves as well.
	SelfSufficient bool
	// BuildOptions are added to those of an API that takes any.
	BuildOptions []string
	// Log, if set, is told of each build and of what the cache saved.
	Log io.Writer
}

// A Cache keeps what drivers have built from one process to the next. A key holds all
// that the data depends on: the code, the device and the driver's version.
type Cache interface {
	// Load returns exactly what was saved under the key, or nil.
	Load(key string) []byte
	// Save may do nothing, as when the disk is full.
	Save(key string, data []byte)
}
