// Package legalise rewrites a kernel into the small core of the imperative IR
// that backends translate (see backend.Specialised).
//
// For a device whose IsCPU is 0, with the static n set to 8,
//
//	if IsCPU == 1 { step = 1 } else { step = n }
//	y = x div step
//
// becomes
//
//	step = 8
//	y = x >> 3
//
// link.go gathers the functions that a kernel needs, function.go rewrites
// statements and tracks constants, and expr.go folds expressions. An operator
// outside the core is left alone if the device has it, or else expanded in place
// (integer.go, float.go), or else becomes a call into package mathlib. Expansions
// are written with package build, so they fold too, and may use each
// other. half.go computes f16 in f32, and arena.go turns pointers into the arena
// into offsets. words.go then replaces the 8- and 16-bit integers, and the arena of mixed
// sizes, that a device lacks.
//
// The rest avoids the faults of drivers; see Workarounds. barriers.go moves barriers
// out of branches, loops.go keeps a driver from adding its own, nesting.go bounds how
// deep branches and breaks nest, and hide.go hides what a driver would draw wrong conclusions from.
//
// Some keep a driver's build time near linear, by the estimates of weight.go. calls.go and machine.go
// bound what it inlines, checks.go lets checks share a branch, and outline.go cuts up long functions.
// usage.go tells them where variables are needed.
package legalise
