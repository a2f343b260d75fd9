package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// arrays says where the arrays are that a statement makes or names.
func (d describer) arrays(stm *ir.Stm) {
	fresh, relation := isFresh(stm.Exp), "in place in"
	if fresh {
		relation = "together with"
	} else if effects.IsView(stm) {
		relation = "a view of"
	}
	if manifest, ok := stm.Exp.(*ir.Manifest); ok {
		d.manifest(d.binders[manifest.Array], stm.Results[0])
	}
	for _, result := range stm.Results {
		array := d.binders[result.Name]
		if array.Home == nil || !fresh && array.Hint == "" {
			continue
		}
		block := array.Home.Block
		where := fmt.Sprintf("%v memory, %s", d.binders[block].Type.Space, d.sayLayout(array))
		switch owner := d.owners[block]; {
		case d.definitions[block] == stm:
			d.owners[block] = d.mention(array)
			if _, isBranch := stm.Exp.(*ir.If); isBranch {
				continue // each arm has spoken for itself
			}
			where = fmt.Sprintf("%v memory, in the block that its loop or call ends with", d.binders[block].Type.Space)
		case owner == "":
			d.owners[block] = d.mention(array)
		case owner != d.mention(array):
			where += fmt.Sprintf(", %s %s", relation, owner)
		case !fresh:
			continue
		}
		d.addf(transform.Memory, "%s: %s", d.sayArray(array), where)
	}
}

// mention is how other lines speak of an array of this one.
func (d describer) mention(array ir.Param) string {
	if array.Hint == "" {
		return fmt.Sprintf("the %s%v of line %d", d.sayShape(array.Type.Shape), array.Type.Elem, d.pos.User().Line)
	}
	return "`" + array.Hint + "`"
}

func (d describer) sayArray(array ir.Param) string {
	t := d.sayShape(array.Type.Shape) + array.Type.Elem.String()
	if array.Hint == "" {
		return t
	}
	return fmt.Sprintf("`%s` %s", array.Hint, t)
}

// manifest reports a copy that changes a layout. The notes of the passes cover the others.
func (d describer) manifest(from, to ir.Param) {
	if isTransposed(from, to) {
		d.addf(transform.Copies, "%s is transposed from %s to %s", d.sayArray(from), sayOrder(from), sayOrder(to))
	}
}

func isTransposed(from, to ir.Param) bool {
	before, after := sayOrder(from), sayOrder(to)
	return before != after && before != "" && after != ""
}

// sayOrder names a layout without gaps, and returns "" for any other.
func sayOrder(array ir.Param) string {
	home, shape := array.Home, array.Type.Shape
	// Without gaps, any sizes above one put the strides in the same order.
	stride := func(dim int) int64 { return home.Strides[dim].Eval(func(ir.Name) int64 { return 2 }) }
	order := ir.InOrder(len(shape))
	order = slices.DeleteFunc(order, func(dim int) bool { return shape[dim].Is(1) }) // its stride means nothing
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(stride(b), stride(a)) })
	dense := ir.RowMajor(home.Block, pick(shape, order))
	switch {
	case !slices.EqualFunc(pick(home.Strides, order), dense.Strides, ir.Poly.Same):
		return ""
	case len(order) <= 1:
		return "contiguous"
	case slices.IsSorted(order):
		return "row-major"
	case len(shape) == 2:
		return "column-major"
	}
	return fmt.Sprintf("dimension order %v", order)
}

func pick[T any](items []T, indices []int) (picked []T) {
	for _, i := range indices {
		picked = append(picked, items[i])
	}
	return picked
}

func (d describer) sayLayout(array ir.Param) string {
	home := array.Home
	if worker := d.workerIn(home.Offset); worker != "" {
		if home.Strides[len(home.Strides)-1].Same(ir.PolyConst(1)) {
			return "one for each " + worker
		}
		return "one for each " + worker + ", interleaved"
	}
	layout := sayOrder(array)
	if layout == "" {
		var strides []string
		for _, stride := range home.Strides {
			strides = append(strides, d.sayPoly(stride))
		}
		layout = "strides (" + strings.Join(strides, ", ") + ")"
	}
	if len(home.Offset.Terms) > 0 {
		layout += " from element " + d.sayPoly(home.Offset)
	}
	return layout
}

// workerIn returns the kind of the innermost worker whose number an offset depends on.
func (d describer) workerIn(offset ir.Poly) (kind string) {
	for _, name := range ir.Free(offset) {
		if worker := d.workers[name]; worker != "" && kind != "thread" {
			kind = worker
		}
	}
	return kind
}
