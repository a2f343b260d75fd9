// Package pipeline takes a file through the compiler:
//
//	program, warnings, err := pipeline.Load("sum.fut", options)  // soacs stage
//	compiled, err := pipeline.Compile(program, options)          // imperative IR
//
// The order of the passes is the table in table.go. [Until] stops part-way, for
// printing or interpreting what a pass made.
//
// # Compile time
//
// `go test ./driver/internal/pipeline` checks that a program ten times as long allocates at most 15 times
// as much, in 13 shapes, and that chains of functions which each call the next twice are not unfolded. To
// time them:
//
//	go test ./driver/internal/pipeline -run '^$' -bench 'Length|Doubling'
//
// Kernels, and nests of over 100 statements, are compiled in parallel. The front end, fusion, flattening
// and hoisting are not. To compare one job with two, on a program of 36 large nests:
//
//	GOGC=400 go test ./driver/internal/pipeline -run '^$' -bench Jobs -benchtime 10x
//
// A thread needs room for the arrays of every call that it makes, so under a `map` such a chain of
// functions that make arrays is refused at a limit. `#[inline]` is obeyed until the copies of a function
// pass 10,000 statements.
package pipeline
