// Package golang is the backend "go", which runs kernels on goroutines. It needs no driver,
// no cgo and no dynamic linker.
//
// It poses as a CPU whose threads run in lock step, so a group of threads is one batch of
// lanes, and goroutines share out the groups of a launch (launch.go). internal/lanes executes a
// group. There is no queue: each method of the device has done its work when it returns.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
package golang
