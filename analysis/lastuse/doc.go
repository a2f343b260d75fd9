// Package lastuse finds where each block of a host function dies, at the mem
// stage. A block is used wherever it is named, and wherever an array that lives
// in it is.
//
// The facts are about block variables, not about memory: a branch, loop or call
// may pass a block on under another name, which then has a life of its own. On
// every path through the function, each variable dies exactly once. What a loop
// reads from outside lives until the loop ends, and a kernel counts as one
// statement. Globals never die.
package lastuse
