// Package pipeline takes a file through the compiler:
//
//	program, warnings, err := pipeline.Load("sum.fut", options)  // soacs stage
//	compiled, err := pipeline.Compile(program, options)          // imperative IR
//
// The order of the passes is the table in table.go. [Until] stops part-way, for
// printing or interpreting what a pass made.
package pipeline
