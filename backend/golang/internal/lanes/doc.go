// Package lanes runs all threads of a group side by side on the register machine of package
// bytecode. A thread is a lane, and each instruction is executed for all active lanes before the
// next. That spreads the cost of interpreting it, and leaves a barrier nothing to do.
//
// What a register holds has a shape, which is found as the code runs:
//
//	shape    lane i has          an instruction is
//	uniform  x                   executed once, by bytecode.Run
//	linear   x + i*stride        a few scalar operations (linear.go); as an index, one bounds check and a copy
//	varying  element i of a      a typed loop (loops.go) or, where none is written, bytecode.Run for each lane
//	         vector
//
// In ys[first+id] = xs[first+id] * 2, only the product is a loop. A check that no thread fails leaves all
// lanes active, and what it guards keeps its shape.
//
// Where lanes disagree at a branch, some wait at its target (control.go). A write to a register must then
// keep their values, unless they will not read it again (liveness.go).
//
// assemble.go makes the code, registers.go holds values, and memory.go and atomic.go access blocks.
// Every access is checked against the bounds of its block.
package lanes
