// Package testblock reads the tests that a Futhark file carries in its comments:
//
//	-- What is tested.
//	-- ==
//	-- tags { slow }
//	-- entry: sum total
//	-- input { [1, 2] } output { 3 }
//	-- "big" compiled random input { [1000000]i32 } auto output
//	-- input @ data/bad.in.gz error: out of bounds
//
// It leaves values as text, since their types come from the entry point.
package testblock
