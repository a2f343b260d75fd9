// Package interference finds which blocks of a kernel are in use at the same
// time, at the mem stage. Blocks that never are may share their memory.
//
//	a = scan ...          {a}
//	b = scan ... a ...    {a, b}
//	c = scan ... b ...    {b, c}      so c may take a's place
//
// A block is live while an array in it is: from the statement that writes the array
// to the last that reads it. So a block may die and live again, as a loop's buffer
// does. What a loop reads from outside is live throughout it, and the arms of a
// branch do not meet. A Seg node is one step, since its threads run in any order.
//
// Where a branch, loop or call decides an array's block, the array keeps alive every
// block that it may be in.
package interference
