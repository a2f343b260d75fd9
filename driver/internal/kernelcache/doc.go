// Package kernelcache keeps built kernels on disk, in a [Folder] that all programs share
// or in one [File].
//
// Both hold records: the SHA-256 of a key, a length, the data and a checksum. Drivers may
// crash on a damaged binary, so they see only data whose checksum is right. Nothing here
// takes a lock or returns an error: a cache that is damaged, read-only, full or being
// changed by another process only costs a build.
package kernelcache
