// Package futhark runs compiled Futhark programs on a GPU, through Vulkan or OpenCL.
//
// It is what the packages that `futhgo compile --library` writes are built on, and what
// package driver compiles to. It links none of the compiler and has no interpreter.
// Without cgo it offers OpenCL only. Later releases only add to it, and run the programs
// that earlier ones compiled.
//
// A [Compiled] program is opened on a device, which gives a [Program]. Its entry points
// take and give ordinary Go values:
//
//	bool, i8 ... u64, f32, f64    bool, int8 ... uint64, float32, float64
//	f16                           Float16
//	()                            struct{}, or nothing as a whole parameter or result
//	[n][m]T                       [][]T, whose rows are equally long
//	records and tuples            structs
//	sums and abstract types       Opaque
//
// Such values are copied to and from the device at each call, and a call never changes
// them. An [OnDevice] holds any of them in device memory between calls instead.
package futhark
