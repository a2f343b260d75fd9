package array

// Fold reduces scalars inside a thread, along an axis whose size may differ between
// threads. It means what a Sweep that only reduces does. Unlike a loop it keeps its
// operators, so a map kernel can share a long one between many threads.
//
// Neither Body nor an operator needs memory or contributes to an accumulator.
//
//ir:variant Exp
type Fold struct {
	Ops  []*Operator
	Axis Axis
	Body *Body
}
