package imperative

// Ramp makes a vector, as wide as the device asks, of a scalar. Lane i holds Base, or if
// Ascending the integer Base+i, which wraps.
//
// Apply, Convert and Bitcast work lane by lane if their operands, all of them, are vectors.
//
//ir:variant Expr
//ir:stage Specialised
type Ramp struct {
	Base      Expr
	Ascending bool
}

// MaskBits yields an i32 that has bit i set where lane i of a vector of bools holds.
//
//ir:variant Expr
//ir:stage Specialised
type MaskBits struct{ Mask Expr }
