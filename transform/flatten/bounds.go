package flatten

import "github.com/futhgo/futhgo/ir"

// isShort reports whether a width is likely below a constant that a thread can fold. An
// estimate will do, since it only chooses between versions that mean the same.
func (f *flattener) isShort(width ir.Atom) bool {
	bound, ok := f.facts().Estimate(width, func(ir.Name) bool { return false })
	n, constant := bound.Int()
	return ok && constant && n <= f.piece
}
