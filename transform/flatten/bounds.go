package flatten

import (
	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
)

// facts returns the range analysis of the function as it was before flattening.
func (f *flattener) facts() *ranges.Facts {
	if f.ranges == nil {
		f.ranges = ranges.Of(f.fun, f.globals)
	}
	return f.ranges
}

// isShort reports whether a width is likely below a constant that a thread can fold. An
// estimate will do, since it only chooses between versions that mean the same.
func (f *flattener) isShort(width ir.Atom) bool {
	bound, ok := f.facts().Estimate(width, func(ir.Name) bool { return false })
	n, constant := bound.Int()
	return ok && constant && n <= f.piece
}
