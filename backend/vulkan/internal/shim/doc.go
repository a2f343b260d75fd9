// Package shim makes the Vulkan calls that vulkan-go cannot: those that came after
// Vulkan 1.0, and those that take an array of structures, whose C copy vulkan-go
// frees from a finalizer that may run during the call. It also finds the loader.
//
// It declares the few structures that it needs itself, so that building takes no
// Vulkan headers. Without cgo it is empty.
package shim
