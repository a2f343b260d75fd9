// Package narrow makes a kernel's index arithmetic cheap, for launches like a
// given one. Sizes and indices are i64, which GPUs compute in two halves, and
// divide in some hundred instructions.
//
// Given a launch with n = 1000 and small buffers,
//
//	flat: i64 = i64(group) * 256 + i64(thread)
//	row: i64 = flat / n
//	out[row * stride] = row * 6364136223846793005
//
// becomes, with n and stride as i32 parameters and two more that the host computes,
//
//	flat: i32 = group * 256 + thread
//	row: i32 = (mul_hi(flat, magic) + flat) >> shift
//	out[row * stride] = i64(row) * 6364136223846793005
//
// and a [Guard] that admits any launch with fewer than 2^28 threads, n from 1 and
// stride from 0 to below 2^28, and no buffer of 2 GiB.
//
// A 64-bit operation is done in 32 bits for one of two reasons. Either its
// operands are known to fit (ranges.go), or only the low half of its
// result is used, as in an address within a small buffer (rewrite.go, expr.go).
// Every value that the program can see is thus unchanged. What the ranges decide
// is folded, and what nothing uses is dropped. divide.go turns division by what is
// the same throughout a launch into multiplication, and guard.go holds all that is
// assumed.
//
// A variable has one range for the whole function, so a branch teaches nothing,
// and a sum that a loop carries stays wide. Nothing is known of what is loaded, or
// passed to a device function.
//
// # What is assumed
//
// Assumed | as the first of these that the launch meets:
//
//   - an `i64` argument | from 0 to 2²⁸; within ±2²⁸; from 0 to 2³⁰; within ±2³⁰; anything
//   - the threads | fewer than 2²⁸; fewer than 2³⁰; any number
//   - the buffers | all below 2 GiB, so that an address is an offset of 32 bits; any size
//   - a divisor made of arguments | positive, and below 2³¹ for a 32-bit division; anything
//
// The host checks the assumptions at every launch, and builds the kernel again if no earlier build fits.
// The fifth build assumes nothing, so there is no sixth.
//
// # Division by multiplication
//
// A 32- or 64-bit `/`, `%`, `//` or `%%` whose divisor is the same throughout a launch becomes a high
// product, an addition and a shift, by the method of Granlund and Montgomery. The host computes the
// multiplier and the shift for each launch, and passes them as two more arguments. This covers the indices
// of a space with several axes, and the program's own divisions, except inside a function that is not
// inlined.
package narrow
