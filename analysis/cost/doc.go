// Package cost estimates what code takes.
//
// An [Estimate] is of running it, and is symbolic in the sizes. For
//
//	ys: [n]f32 = sweep i < n { sweep j < m reducing (+) { xss[i, j] } }
//
// the work is 3*n*m instructions, 4*n*m bytes are read, 4*n bytes are made, and the
// parallelism is n*m. A [Size] is of compiling it, and [Existing] and [FitsPrivate] say
// which arrays there is room for. A [Clock] weighs the same work in cycles, once layouts are known.
package cost
