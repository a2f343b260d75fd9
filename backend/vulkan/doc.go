// Package vulkan runs kernels on any Vulkan 1.2 device that has buffer device
// addresses.
//
// internal/emit translates a specialised kernel to SPIR-V with the builder in
// internal/spirv. The rest drives the device, through vulkan-go and, where that
// falls short, internal/shim:
//
//   - instance.go opens the loader, once and only when a device is asked for;
//   - physical.go describes devices, and probe.go weeds out a broken driver and tries a GPU's rounding;
//   - memory.go carves buffers out of large allocations;
//   - queue.go batches commands into submissions, whose length watchdog.go bounds;
//   - transfer.go and kernel.go record copies and launches, timer.go times one, and cache.go keeps pipelines.
//
// Built without vulkan-go (see unlinked.go), the package can emit kernels but finds no device.
// docs/devices.md lists the environment variables that it reads.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
//
// # Limits
//
// Limit | what happens beyond it:
//
//   - 65,535 groups along an axis | a launch becomes rows of 32,768 groups and a remainder
//   - 128 bytes of push constants | further arguments go in a buffer
//   - 4,096 allocations | buffers of up to 16 MiB share blocks of 64 MiB
//   - memory that the host cannot map | transfers are staged, 8 MiB at a time
//   - a watchdog on long submissions | a submission ends at 64 commands or 2²⁴ threads; on a GPU it starts
//     from one command for a new kernel or a much larger launch, and grows only while it takes under 0.1 s.
//     One kernel that outlasts the watchdog loses the device
//   - the largest allocation (2 GiB on lavapipe) | a larger array is an out-of-memory error
package vulkan
