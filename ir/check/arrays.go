package check

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

func (c *typer) arrayResult() ir.Type {
	t := c.result().Type
	if !t.IsArray() {
		c.failf("the result must be an array")
	}
	return t
}

func (c *typer) slice(array ir.Name, slice []ir.DimIndex) ir.Type {
	t := c.array(array).Type
	if len(slice) > t.Rank() {
		c.failf("an array of %d dimensions is indexed in %d", t.Rank(), len(slice))
	}
	for _, dim := range slice {
		if c.want("an index", dim.Start, prim.I64); !dim.Fixed {
			c.want("a slice's count", dim.Count, prim.I64)
			c.want("a slice's stride", dim.Stride, prim.I64)
		}
	}
	return ir.SliceType(t, slice)
}

func (c *typer) index(e *ir.Index) {
	c.expect(c.result(), c.slice(e.Array, e.Slice))
	if array := c.array(e.Array); c.inRegisters(array) {
		c.failf("the whole group indexes %s, whose elements belong to single threads", nameOf(array))
	}
	if home := c.array(e.Array).Home; home != nil && c.result().Type.IsArray() {
		c.placedAt(c.result(), home.Slice(e.Slice))
	}
}

// flatSlice returns the type of a flat view that has the leading sizes of part.
func (c *typer) flatSlice(array ir.Name, offset ir.Atom, strides []ir.Atom, part ir.Type) ir.Type {
	c.want("an offset", offset, prim.I64)
	for _, stride := range strides {
		c.want("a stride", stride, prim.I64)
	}
	row := c.array(array).Type.Row()
	c.count("dimensions", part.Rank(), len(strides)+row.Rank())
	return ir.ArrayOf(row, part.Shape[:len(strides)]...)
}

func (c *typer) flatIndex(e *ir.FlatIndex) {
	c.expect(c.result(), c.flatSlice(e.Array, e.Offset, e.Strides, c.arrayResult()))
	if home := c.array(e.Array).Home; home != nil {
		c.placedAt(c.result(), home.FlatSlice(e.Offset, e.Strides))
	}
}

func (c *typer) permutation(perm []int, rank int) {
	if !slices.Equal(slices.Sorted(slices.Values(perm)), ir.InOrder(rank)) {
		c.failf("%v is not a permutation of %d dimensions", perm, rank)
	}
}

func (c *typer) rearrange(e *ir.Rearrange) {
	array := c.array(e.Array)
	c.permutation(e.Perm, array.Type.Rank())
	c.expect(c.result(), ir.Type{Elem: array.Type.Elem, Shape: ir.Permuted(array.Type.Shape, e.Perm)})
	if array.Home != nil {
		c.placedAt(c.result(), array.Home.Rearrange(e.Perm))
	}
}

func (c *typer) reshape(e *ir.Reshape) {
	array, result := c.array(e.Array), c.result()
	c.expect(result, ir.Type{Elem: array.Type.Elem, Shape: c.arrayResult().Shape})
	if array.Home != nil && result.Home != nil && array.Home.Block != result.Home.Block {
		c.failf("%s is a view of %s, but in another block", nameOf(result), nameOf(array))
	}
}

func (c *typer) arrayLit(e *ir.ArrayLit) {
	row := c.arrayResult().Row()
	c.expect(c.result(), ir.ArrayOf(row, ir.Int(int64(len(e.Rows)))))
	for _, a := range e.Rows {
		c.wantType("a row", a, row)
	}
}

func (c *typer) arrayConst(e *ir.ArrayConst) {
	t := c.arrayResult()
	bytes := t.Elem.Size()
	for _, size := range t.Shape {
		n, ok := size.Int()
		if !ok {
			c.failf("a constant array has the variable size %s", c.show(size))
		}
		bytes *= int(n)
	}
	c.count("bytes", len(e.Data), bytes)
}
