// Package script evaluates FutharkScript, in which a test block computes its input:
//
//	let (points, k) = $loaddata "points.in" in (prepare points, {rounds = 10}, k)
//
// A name is a variable or an entry point. Values stay on the host between calls, so a
// script runs the same on every backend. A literal has no type until it is passed: it then
// takes that of the parameter.
package script
