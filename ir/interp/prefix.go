package interp

import "github.com/futhgo/futhgo/ir"

// scanning returns what binds the scanned values of a prefix, at the point that index
// holds. It scans a whole segment at a time, so its points may come in any order.
func (f *frame) scanning(prefix *ir.Prefix, space []ir.Axis, index []int64) func() {
	last, width := len(space)-1, int64(len(prefix.Scanned))
	var segment []value
	visited := int64(0)
	return func() {
		axis := space[last]
		length, own := f.int(axis.Size), f.slots[axis.Index.Name].scalar
		if visited%length == 0 {
			totals, operands := make([]value, width), make([]value, width)
			f.neutral(prefix.Ops, totals)
			segment = segment[:0]
			for i := range length {
				f.slots[axis.Index.Name].scalar.Bits = uint64(i)
				f.run(prefix.Operands)
				for k, a := range prefix.Operands.Results {
					operands[k] = f.value(a)
				}
				f.combine(prefix.Ops, totals, operands, totals)
				segment = append(segment, totals...)
			}
			f.slots[axis.Index.Name].scalar = own
		}
		visited++
		for k := range width {
			f.bind(&prefix.Scanned[k], segment[index[last]*width+k])
		}
	}
}
