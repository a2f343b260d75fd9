// Package lower turns the mem stage of the array IR into the imperative IR.
//
// Blocks, offsets and strides are explicit at that stage, so arrays vanish: a
// view is no code, an index is a load, and a fresh array is written to its place.
// Scalars of the unit type vanish too. With p in block m,
//
//	let p: [n]f32 = segMap{space: [i < n], body: { let x = xs[i]  yield x }}
//
// becomes a kernel "i = global id; if i < n { m[i] = xs_block[i] }", and host
// code that launches it and then releases xs_block if that was its last use.
// The files in testdata show each kind of kernel, as a GPU and a CPU get it.
//
// This package translates statements, which it does alike for the host and for a
// thread. group.go divides those of an intra-group kernel into steps, with the help
// of footprint.go, and tile.go repeats those of a tiled map for a thread's points.
// The parallel algorithms are in internal/kernels, and both are written with the
// builder of internal/code.
//
// The host code of all functions is lowered first, with a gap for each statement that
// launches kernels. Those statements are then lowered in parallel.
//
// It takes any program. Extraction has seen to it that no function which a kernel
// calls is recursive or reads a tuning parameter.
package lower
