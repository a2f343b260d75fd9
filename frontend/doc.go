// Package frontend turns Futhark source into IR, or into diagnostics.
//
// The work is spread over internal packages, in this order:
//
//	syntax    parses a file
//	check     checks declarations and modules, and for each value definition calls
//	  infer   to resolve names and infer types up to sizes
//	  sizes   to infer sizes
//	  coverage, consume and unused, to judge the finished definition
//	link      removes modules from what the entry points reach
//	elab      evaluates polymorphism and higher-order functions, and emits IR
//
// Package typed defines the tree that these build and that the later passes read.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
package frontend
