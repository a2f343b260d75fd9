// Package lmad reasons about sets of addresses of the form
//
//	offset + i*strides[0] + j*strides[1] + ...    for 0 <= i < shape[0], 0 <= j < shape[1], ...
//
// (linear memory access descriptors), whose parts are polynomials in a function's
// variables. Every answer is "certainly" or "maybe".
//
// Two sets are disjoint if the difference of their addresses is never zero. That is
// shown by bounding it, which separates rows and parts of a concatenation, or by
// dividing it by a stride, which separates columns and tiles whose addresses
// interleave. Bounds come from the limits of loops and axes, from sizes not being
// negative, from min, max and the division of an index,
// and from what the caller knows, such as that an index is in bounds.
// Arithmetic on i64 indices is taken not to overflow.
package lmad
