// Package property tests entry points of the type t -> bool on random values:
//
//	#[prop(size(20))]
//	entry sorted_is_sorted (xs: []i32) = is_sorted (sort xs)
//
// A candidate is the leaves of a t. It comes from the entry point that gen(f) names, or
// else from the signature, which tells the sizes that must agree (generate.go). One for
// which the property is false, or fails, is made smaller for as long as it stays so: by the
// entry point that shrink(f) names, or else by cutting arrays and numbers (shrink.go).
package property
