// Package opencl runs kernels through OpenCL 1.2. It needs no cgo, and opens the
// driver only when asked for a device.
//
// Package internal/clc translates specialised kernels to OpenCL C, and
// internal/cl calls the driver. What is left here is describing devices (api.go,
// and vendors.go for what only some GPUs have), moving data and launching (device.go),
// and building (build.go, cache.go).
//
// A build costs much the same for one kernel as for ten. So a launch of a kernel
// that is not built yet is held back, with all that is queued after it, until the
// host has to wait; all new kernels are then built as one program.
//
// To check kernels for races, run a program under Oclgrind, either as
//
//	oclgrind --data-races futhgo run --backend opencl prog.fut
//
// or with OCL_ICD_VENDORS naming a folder whose .icd file names Oclgrind's library.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
//
// # Limits
//
// Limit | what happens beyond it:
//
//   - 2³¹ threads | a launch is made in parts
//   - a GPU's shared memory, less 64 bytes for the driver and, with subgroups, 4 bytes a thread | as on any
//     device, other versions or smaller groups are chosen
//   - the group size that the driver allows one kernel | the call is made again with smaller groups
//   - the size of a kernel's arguments, which is at least 1,024 bytes | the driver's error, with the
//     kernel's source line
//   - the largest buffer, which may be a quarter of the device's memory | a larger array is an
//     out-of-memory error
//
// # Builds
//
// Step | time | paid:
//
//   - loading the driver | 45 ms | once a process
//   - reading its library of built-ins | 830 ms | once a context; a process reuses its contexts
//   - compiling the program | 20 ms | once a program
//   - generating a kernel's code | 55 ms | once a kernel and group size
//
// Compiling would take about 200 ms if PoCL read OpenCL C's standard header. futhgo declares the few
// built-ins that it uses instead, and falls back to the header, and to kernels without vector lanes, if
// that build fails. The contract suite passes this way on PoCL 3.1 and 7.1.
//
// A GPU's driver gets OpenCL C 3.0 if it has that and is not NVIDIA's, and otherwise 1.2. If it rejects a
// program, that is built again without shuffles and float atomics, and then as 1.2; `-L` tells of each
// attempt. The forms for NVIDIA's, AMD's and Intel's GPUs have been compiled by Clang for those targets,
// and never run on one.
package opencl
