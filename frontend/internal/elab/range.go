package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// rangeOf evaluates a range. Directions come from comparisons in the element
// type, and distances are taken in i64, so that nothing narrower overflows.
func (f *function) rangeOf(e *typed.Range, env *frame) value {
	start := f.scalar(e.Start, env)
	elem := f.elem(start)
	wide := func(a ir.Atom) ir.Atom { return f.convert(prim.I64, a) }
	message, values := "Range {}", []ir.Atom{start}
	step, down, valid := ir.Int(1), ir.Bool(e.Kind == typed.DownTo), ir.Bool(true)
	if e.Kind == typed.DownTo {
		step = ir.Int(-1)
	}
	if e.Second != nil {
		second := f.scalar(e.Second, env)
		message, values = message+"..{}", append(values, second)
		step = f.op(prim.Sub, wide(second), wide(start))
		switch e.Kind {
		case typed.UpTo:
			valid = f.op(prim.Lt, start, second)
		case typed.DownTo:
			valid = f.op(prim.Lt, second, start)
		case typed.Through:
			valid, down = f.op(prim.Ne, start, second), f.op(prim.Lt, second, start)
		}
	}
	end := f.scalar(e.End, env)
	message += [...]string{typed.Through: "...", typed.UpTo: "..<", typed.DownTo: "..>"}[e.Kind] + "{} is invalid."

	low, high := f.op(prim.Select, down, end, start), f.op(prim.Select, down, start, end)
	valid = f.and(valid, f.op(prim.Le, low, high))
	distance := f.op(prim.Sub, wide(high), wide(low))
	count := distance
	if elem == prim.I64 && !isShort(step) {
		count = f.countInUnsigned(count, f.op(prim.Select, down, f.op(prim.Neg, step), step), e.Kind == typed.Through)
		valid = f.and(valid, f.op(prim.Le, ir.Int(0), count))
	} else {
		if e.Kind == typed.Through {
			count = f.op(prim.Add, count, ir.Int(1))
		}
		if length := f.op(prim.Abs, step); !length.Is(1) {
			count = f.op(prim.Quot, f.op(prim.Add, count, f.op(prim.Sub, length, ir.Int(1))), length)
		}
		if elem == prim.I64 && count != high { // either may have wrapped around
			valid = f.and(valid, f.and(f.op(prim.Le, ir.Int(0), distance), f.op(prim.Le, ir.Int(0), count)))
		}
	}
	certs := f.check(valid, message, append(values, end)...)
	if count != high && count.IsVar() { // the length of an invalid range fails too
		count = f.certify(count, certs)
	}
	return leaf(f.iota(count, start, f.convert(elem, step), certs))
}

// countInUnsigned counts the elements of a range whose distance and step may need all 64 bits.
func (f *function) countInUnsigned(distance, step ir.Atom, inclusive bool) ir.Atom {
	reach := distance
	if !inclusive {
		reach = f.op(prim.Sub, distance, ir.Int(1))
	}
	steps := f.op(prim.Quot, f.convert(prim.U64, reach), f.convert(prim.U64, step))
	count := f.op(prim.Add, f.convert(prim.I64, steps), ir.Int(1))
	if inclusive {
		return count
	}
	return f.op(prim.Select, f.op(prim.Eq, distance, ir.Int(0)), ir.Int(0), count)
}

func (f *function) iota(count, start, stride ir.Atom, certs []ir.Name) ir.Atom {
	count = f.usable(count, certs)
	a := f.make(f.elem(start), []ir.Atom{count}, &ir.Iota{Start: start, Stride: stride}, certs...)
	// Skipping the array skips its certificates, unless they are the size's proof.
	covered := len(certs) == 0 || slices.Equal(certs, f.proof(count))
	f.fact(a).iota = start == ir.Int(0) && stride == ir.Int(1) && covered && len(f.certs) == 0
	return a
}
