package elab

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// arrayBuiltin finds the intrinsics that make and view arrays.
func arrayBuiltin(name string) (int, builtinFunc) {
	switch name {
	case "opaque":
		return 1, func(f *function, c *closure) value { return f.opaque(c.args[0]) }
	case "copy":
		return 1, func(f *function, c *closure) value { return f.copy(c.args[0], false) }
	case "manifest":
		return 1, func(f *function, c *closure) value { return f.copy(c.args[0], true) }
	case "iota":
		return 1, func(f *function, c *closure) value {
			return leaf(f.iota(f.checkedSize(atomOf(c.args[0])), ir.Int(0), ir.Int(1), nil))
		}
	case "replicate":
		return 2, (*function).replicate
	case "scratch":
		return 2, (*function).scratch
	case "concat":
		return 2, func(f *function, c *closure) value { return f.concatenated(c.args[0], c.args[1]) }
	case "transpose":
		return 1, (*function).transpose
	case "flatten":
		return 1, (*function).flatten
	case "unflatten":
		return 3, (*function).unflatten
	case "zip2", "zip3", "zip4", "zip5":
		return int(name[3] - '0'), (*function).zip
	case "unzip2", "unzip3", "unzip4", "unzip5":
		return 1, func(_ *function, c *closure) value { return c.args[0] }
	case "flat_index_2d", "flat_index_3d", "flat_index_4d":
		return 2 + 2*int(name[len(name)-2]-'0'), (*function).flatIndex
	case "flat_update_2d", "flat_update_3d", "flat_update_4d":
		return 3 + int(name[len(name)-2]-'0'), (*function).flatUpdate
	}
	return 0, nil
}

func (f *function) copy(v value, rowMajor bool) value {
	return mapAtoms(v, func(a ir.Atom) ir.Atom {
		t := f.b.TypeOf(a)
		if !t.IsArray() {
			return a
		}
		manifest := &ir.Manifest{Array: a.Name}
		if rowMajor {
			manifest.Order = inOrder(t.Rank())
		}
		return f.make(t.Elem, t.Shape, manifest)
	})
}

func inOrder(rank int) []int {
	order := make([]int, rank)
	for d := range order {
		order[d] = d
	}
	return order
}

// outer is the shape of a with its first count sizes replaced.
func (f *function) outer(a ir.Atom, count int, sizes ...ir.Atom) []ir.Atom {
	return slices.Concat(sizes, f.dims(a)[count:])
}

func (f *function) replicate(c *closure) value {
	n := f.checkedSize(atomOf(c.args[0]))
	return mapAtoms(f.padded(c.args[1], c.types[0]), func(a ir.Atom) ir.Atom {
		return f.make(f.elem(a), f.outer(a, 0, n), &ir.Replicate{Value: a})
	})
}

func (f *function) scratch(c *closure) value {
	n := atomOf(c.args[0])
	f.prove(n, nil) // the prelude passes only counts
	return mapAtoms(c.args[1], func(a ir.Atom) ir.Atom { return f.make(f.elem(a), f.outer(a, 1, n), &ir.Scratch{}) })
}

func (f *function) concatenated(first, second value) value {
	n := f.total(prim.Add, []ir.Atom{f.length(first), f.length(second)})
	list := atoms(second)
	for i, a := range atoms(first) {
		b := f.conform(list[i], f.outer(a, 1, f.dims(list[i])[0]))
		list[i] = f.make(f.elem(a), f.outer(a, 1, n), &ir.Concat{Arrays: []ir.Name{a.Name, b.Name}})
	}
	return withAtoms(first, list)
}

func (f *function) transpose(c *closure) value {
	return mapAtoms(c.args[0], func(a ir.Atom) ir.Atom {
		dims := f.dims(a)
		perm := inOrder(len(dims))
		perm[0], perm[1] = 1, 0
		return f.let(ir.Type{Elem: f.elem(a), Shape: f.outer(a, 2, dims[1], dims[0])}, &ir.Rearrange{Array: a.Name, Perm: perm})
	})
}

func (f *function) flatten(c *closure) value {
	n := f.product(f.dims(firstAtom(c.args[0]))[:2]...)
	return mapAtoms(c.args[0], func(a ir.Atom) ir.Atom { return f.conform(a, f.outer(a, 2, n)) })
}

func (f *function) unflatten(c *closure) value {
	n, m, array := atomOf(c.args[0]), atomOf(c.args[1]), c.args[2]
	k := f.length(array)
	ok := f.and(f.and(f.op(prim.Le, ir.Int(0), n), f.op(prim.Le, ir.Int(0), m)), f.op(prim.Eq, f.op(prim.Mul, n, m), k))
	certs := f.check(f.and(ok, f.multipliesExactly(n, m, ir.Int(0))), "Cannot unflatten array of shape [{}] to array of shape [{}][{}].", k, n, m)
	n, m = f.usable(n, certs), f.usable(m, certs)
	return mapAtoms(array, func(a ir.Atom) ir.Atom { return f.conform(a, f.outer(a, 1, n, m), certs...) })
}

// multipliesExactly computes whether a * b does not wrap around, given the sign
// of what it yields: -1 if that is negative, and otherwise 0.
func (f *function) multipliesExactly(a, b, sign ir.Atom) ir.Atom {
	if a.Is(1) || b.Is(1) {
		return ir.Bool(true)
	}
	return f.op(prim.Eq, f.op(prim.MulHi, a, b), sign)
}

func (f *function) zip(c *closure) value {
	n := f.length(c.args[0])
	return mapAtoms(tuple(c.args), func(a ir.Atom) ir.Atom { return f.conform(a, f.outer(a, 1, n)) })
}

func (f *function) flatIndex(c *closure) value {
	array, offset := c.args[0], atomOf(c.args[1])
	var sizes, strides []ir.Atom
	for pair := range slices.Chunk(c.args[2:], 2) {
		sizes, strides = append(sizes, atomOf(pair[0])), append(strides, atomOf(pair[1]))
	}
	certs := f.checkFlat(f.length(array), offset, sizes, strides)
	for d, size := range sizes {
		sizes[d] = f.usable(size, certs)
	}
	return mapAtoms(array, func(a ir.Atom) ir.Atom {
		t := ir.Type{Elem: f.elem(a), Shape: f.outer(a, 1, sizes...)}
		return f.let(t, &ir.FlatIndex{Array: a.Name, Offset: offset, Strides: strides}, certs...)
	})
}

func (f *function) flatUpdate(c *closure) value {
	array, offset, v := c.args[0], atomOf(c.args[1]), c.args[len(c.args)-1]
	strides := atoms(tuple(c.args[2 : len(c.args)-1]))
	sizes := f.dims(firstAtom(v))[:len(strides)]
	certs := f.checkFlat(f.length(array), offset, sizes, strides)
	list := atoms(v)
	for i, a := range atoms(array) {
		written := f.conform(list[i], f.outer(a, 1, sizes...))
		list[i] = f.let(f.b.TypeOf(a), &ir.FlatUpdate{Array: a.Name, Offset: offset, Strides: strides, Value: written.Name}, certs...)
	}
	return withAtoms(array, list)
}

// checkFlat checks that a strided view is empty, or that its lowest and highest
// positions are below n. The sums cannot wrap around while each of their terms is within n.
func (f *function) checkFlat(n, offset ir.Atom, sizes, strides []ir.Atom) []ir.Name {
	if f.unsafe {
		return nil
	}
	zero := ir.Int(0)
	low, high, sized, empty := offset, offset, ir.Bool(true), ir.Bool(false)
	values, inside := []ir.Atom{offset}, f.within(offset, n)
	for d, size := range sizes {
		last := f.op(prim.Sub, size, ir.Int(1))
		reach := f.op(prim.Mul, last, strides[d])
		exact := f.multipliesExactly(last, strides[d], f.op(prim.Shr, reach, ir.Int(63)))
		inside = f.and(inside, f.and(exact, f.within(f.op(prim.Abs, reach), n)))
		low, high = f.op(prim.Add, low, f.op(prim.Min, reach, zero)), f.op(prim.Add, high, f.op(prim.Max, reach, zero))
		sized, empty = f.and(sized, f.op(prim.Le, zero, size)), f.or(empty, f.op(prim.Eq, size, zero))
		values = append(values, size, strides[d])
	}
	inside = f.and(inside, f.and(f.op(prim.Le, zero, low), f.op(prim.Lt, high, n)))
	message := "Index [{}" + strings.Repeat("; {}:{}", len(sizes)) + "] out of bounds for array of shape [{}]."
	return f.check(f.and(sized, f.or(empty, inside)), message, append(values, n)...)
}
