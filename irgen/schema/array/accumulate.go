package array

// OpenAcc consumes Array and yields it as an accumulator. Only Contribute and CloseAcc
// use one, and no branch, loop or call passes it on. Its CloseAcc is in the same body.
// Once kernels are extracted both are on the host or in a OneGroup, and a thread may contribute to a
// part of the array.
//
//ir:variant Exp
type OpenAcc struct{ Array Use }

// Contribute changes one element or row of each of the accumulators Dests, as a
// Target is changed by one point of a Scatter. It must run exactly once where it
// stands, so it is never shared, repeated or moved out of its body.
//
// It yields a unit, its receipt, and is dead code unless that reaches CloseAcc. Receipts
// leave a branch or loop as results, and a sweep as a reduction.
//
// After extraction only the threads of a SegMap contribute, and only scalars.
//
//ir:variant Exp
type Contribute struct {
	Dests   []Use
	Indices []Atom
	Values  []Atom
	Combine *Operator
}

// CloseAcc consumes an accumulator and yields it as an array. The statement's
// certificates are the receipts.
//
//ir:variant Exp
type CloseAcc struct{ Array Use }

// Receipt yields one unit that stands for a kernel's array of them.
//
//ir:variant Exp
type Receipt struct{ Of Use }
