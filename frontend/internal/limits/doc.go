// Package limits holds the bounds on a program, and the errors for passing them.
//
// Forty lines can describe a type with 2^40 parts, or as many copies of a function, and
// a long enough expression overflows even Go's stack. Each phase that could run into such
// a thing counts as it goes, and stops at a bound that is far above real use. The same
// figures are in docs/limits.md.
package limits
