// Package lmad reasons about sets of addresses of the form
//
//	offset + i*strides[0] + j*strides[1] + ...    for 0 <= i < shape[0], 0 <= j < shape[1], ...
//
// (linear memory access descriptors), whose parts are polynomials in a function's
// variables. Every answer is "certainly" or "maybe".
//
// Two sets are disjoint if the difference of their addresses is never zero, which
// package ranges proves.
package lmad
