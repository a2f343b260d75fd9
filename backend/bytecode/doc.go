// Package bytecode is the register machine that executes the imperative IR, for the host
// and for the backend go. A closure for each operator would take several times as long.
//
// An [Assembler] turns arithmetic and control flow into instructions:
//
//	for i from 0 below n {        0: i = 0
//	  s = s + xs[i]               1: t = i < n
//	}                             2: jump to 6 unless t
//	                              3: x = escape
//	                              4: s = s + x
//	                              5: i += 1, and repeat from 3 if i < n
//
// All else, such as memory and calls, differs between host and device. A [Client] writes
// an Escape for it, at which [Run] returns to let the client act.
//
// Jumps keep the order of the source: only the end of a loop goes back. So threads that
// have parted meet again if those at the lowest position always run first.
package bytecode
