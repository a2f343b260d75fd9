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
package opencl
