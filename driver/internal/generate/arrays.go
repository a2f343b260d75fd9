package generate

import (
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

func arrayRules() []rule {
	return []rule{
		tabulated, tabulated, tabulated, mapped, mapped, mapped, mapped, zipped, zipped, scanned, scanned, affineScan, replicated,
		reordered, transposed, reshaped, concatenated, updated, updatedInLoop, sliceUpdated, scattered, histogram, accumulated, product,
		column, columnUpdated, blockUpdated, gridScattered, literal, scatteredInParts, doubleBuffered, coerced,
	}
}

func tabulated(s scope, k kind) *term {
	inner, index := s.counting(k.sizes[0])
	inner.fuel++
	return form(k, "tabulate $0 (\\$1 ->\n @)", words(k.sizes[0], index), inner.term(k.row()))
}

func mapped(s scope, k kind) *term {
	from := s.rowsAlong(k.sizes[0])
	inner, x := s.over(k.sizes[0]).bind(from.row())
	inner.fuel++
	return form(k, "map (\\$0 ->\n @) @", words(x), inner.term(k.row()), s.term(from))
}

func zipped(s scope, k kind) *term {
	left, right := s.rowsAlong(k.sizes[0]), s.rowsAlong(k.sizes[0])
	inner, x := s.over(k.sizes[0]).bind(left.row())
	inner, y := inner.bind(right.row())
	return form(k, "map2 (\\$0 $1 ->\n @) @ @", words(x, y), inner.term(k.row()), s.term(left), s.term(right))
}

func scanned(s scope, k kind) *term {
	return tamed(form(k, pick(s.generator, "scan ", "scan ", "exscan ")+s.operator(k.row(), false)+" @", nil, s.term(k)))
}

func affineScan(s scope, k kind) *term {
	if len(k.sizes) > 1 || k.elem.IsFloat() {
		return nil
	}
	return form(k, "map (.1) (scan "+affine+" (zip (map (| 1) @) @))", nil, s.term(k), s.term(k))
}

func replicated(s scope, k kind) *term {
	return form(k, "replicate $0 @", k.sizes[:1], s.term(k.row()))
}

func reordered(s scope, k kind) *term {
	if s.oneIn(2) {
		return form(k, "reverse @", nil, s.term(k))
	}
	return form(k, "rotate (@ % 7 - 3) @", nil, s.term(scalar(prim.I64)), s.term(k))
}

func transposed(s scope, k kind) *term {
	if len(k.sizes) < 2 {
		return nil
	}
	return form(k, "transpose @", nil, s.term(k.row().row().within(k.sizes[1], k.sizes[0])))
}

func reshaped(s scope, k kind) *term {
	if len(k.sizes) < 2 {
		return nil
	}
	row := k.row().row()
	switch s.IntN(3) {
	case 0:
		return form(k, "unflatten (flatten @ :> [$0 * $1]$2)", words(k.sizes[0], k.sizes[1], row.String()), s.term(row.within(k.sizes[1], k.sizes[0])))
	case 1:
		return tamed(form(k, "unflatten (scan "+s.operator(row, false)+" (flatten @))", nil, s.term(k)))
	}
	inner, x := s.over(k.sizes[0]).over(k.sizes[1]).bind(row)
	return form(k, `unflatten (map (\$0 -> @) (flatten @))`, words(x), inner.term(row), s.term(k))
}

func concatenated(s scope, k kind) *term {
	other, ok := s.size(k.row())
	if !ok {
		return nil
	}
	part := pick(s.generator, "take $0 (@ ++ @)", "(@ ++ @)[$1:]", "(@ ++ @)[$1 / 2:$1 / 2 + $0]", "take $0 (reverse (@ ++ @))")
	return form(k, part+" :> $2", words(k.sizes[0], other, k.String()), s.term(k.row().within(other)), s.term(k))
}

func updated(s scope, k kind) *term {
	inner, old := s.bind(k)
	return form(k, "let $0 = copy @\n in if $1 == 0 then $0 else let at = @ % $1 let new = copy @ in $0 with [at] = new", words(old, k.sizes[0]),
		s.term(k), inner.term(scalar(prim.I64)), inner.term(k.row()))
}

func updatedInLoop(s scope, k kind) *term {
	inner, index := s.counting(k.sizes[0])
	inner, state := inner.bind(k)
	return form(k, "loop ($0: *$3) = copy @ for $1 < $2 do\n let new = copy @ in $0 with [$1] = new", words(state, index, k.sizes[0], k.String()), s.term(k), inner.term(k.row()))
}

func sliceUpdated(s scope, k kind) *term {
	inner, old := s.bind(k)
	to, from := pick(s.generator, ":half", "$1 - half:", ":2 * half:2"), pick(s.generator, ":half", "$1 - half:")
	return form(k, "let $0 = copy @ let new = @ let half = $1 / 2 let new = copy new["+from+"]\n in $0 with ["+to+"] = new", words(old, k.sizes[0]), s.term(k), inner.term(k))
}

func column(s scope, k kind) *term {
	size, ok := s.size(k)
	if !ok {
		return nil
	}
	return form(k, "if $0 == 0 then $1 else @[:, @ % $0] :> $2", words(size, k.filled(number(k.elem, 3)), k.String()),
		s.term(k.row().within(k.sizes[0], size)), s.term(scalar(prim.I64)))
}

func columnUpdated(s scope, k kind) *term {
	if len(k.sizes) < 2 {
		return nil
	}
	inner, index := s.counting(k.sizes[1])
	inner, state := inner.bind(k)
	return form(k, "loop ($0: *$3) = copy @ for $1 < $2 do\n let new = copy @ in $0 with [:, $1] = new", words(state, index, k.sizes[1], k.String()),
		s.term(k), inner.term(k.row().row().within(k.sizes[0])))
}

// blockUpdated replaces a quarter of a matrix, by one that may come from the matrix itself.
func blockUpdated(s scope, k kind) *term {
	if len(k.sizes) < 2 {
		return nil
	}
	inner, old := s.bind(k)
	quarter := func() string {
		return pick(s.generator, ":high", "$1 - high:", ":2 * high:2") + ", " + pick(s.generator, ":wide", "$2 - wide:")
	}
	return form(k, "let $0 = copy @ let new = @ let high = $1 / 2 let wide = $2 / 2 let new = copy new["+quarter()+"]\n in $0 with ["+quarter()+"] = new",
		words(old, k.sizes[0], k.sizes[1]), s.term(k), inner.term(k))
}

func gridScattered(s scope, k kind) *term {
	if len(k.sizes) != 2 {
		return nil
	}
	size, _ := s.size(scalar(k.elem))
	places, values := s.term(scalar(prim.I64).within(size)), s.term(scalar(k.elem).within(size))
	if s.oneIn(2) {
		return form(k, `scatter_2d (copy @) (zip (iota $0) (map (% ($1 + 1)) @)) @`, words(size, k.sizes[1]), s.term(k), places, values)
	}
	return tamed(form(k, "reduce_by_index_2d (copy @) "+s.operator(scalar(k.elem), true)+` (map (\i -> (i % ($0 + 1), i / 3 % ($1 + 1))) @) @`, k.sizes, s.term(k), places, values))
}

func literal(s scope, k kind) *term {
	if k.sizes[0] != "2" {
		return nil
	}
	return form(k, "[@, @]", nil, s.term(k.row()), s.term(k.row()))
}

// scattered gives no two values one place.
func scattered(s scope, k kind) *term {
	size, ok := s.size(k.row())
	if !ok {
		return nil
	}
	inner, index := s.counting(size)
	place := pick(s.generator, "$0", "$1 - 1 - $0", "2 * $0 - 1")
	return form(k, `scatter (copy @) (tabulate $1 (\$0 -> if @ then `+place+` else -1)) @`, words(index, size), s.term(k), inner.condition(), s.term(k.row().within(size)))
}

func scatteredInParts(s scope, k kind) *term {
	size, ok := s.size(k.row())
	if !ok {
		return nil
	}
	inner, index := s.counting(size)
	part := k.row().within(size)
	return form(k, `scatter (copy @) (tabulate $1 (\$0 -> 2 * $0) ++ tabulate $1 (\$0 -> if @ then 2 * $0 - 1 else -1)) (@ ++ @)`, words(index, size),
		s.term(k), inner.condition(), s.term(part), s.term(part))
}

// doubleBuffered scatters to one of two arrays that change places, what may come from either.
func doubleBuffered(s scope, k kind) *term {
	inner, from := s.bind(k)
	inner, to := inner.bind(k)
	partner, binding := s.partnerOf(k)
	const trip = "let $1 = $1 :> $2 let new = copy @ in (scatter $1 (map (+ 1) (iota $3)) new, $0 :> $5)"
	return form(k, binding+"(loop ($0: *$2, $1: *$5) = (copy @, copy @ :> $5) for _ < $4 do\n "+trip+").0",
		words(from, to, k.String(), k.sizes[0], pick(s.generator, "2", "3"), partner), s.term(k), s.term(k), inner.term(k))
}

func histogram(s scope, k kind) *term {
	size, ok := s.size(k.row())
	if !ok {
		return nil
	}
	return tamed(form(k, "reduce_by_index (copy @) "+s.operator(k.row(), true)+` (map (\i -> i % ($0 + 2) - 1) @) @`, k.sizes[:1],
		s.term(k), s.term(scalar(prim.I64).within(size)), s.term(k.row().within(size))))
}

func accumulated(s scope, k kind) *term {
	size, ok := s.size(k.row())
	if !ok {
		return nil
	}
	point, index := s.counting(size)
	inner, trip := point.counting("3")
	const write = `(\(acc: *intrinsics.acc ($0)) $1 -> loop acc for $2 < @ % 3 do
 if @ then intrinsics.acc_write acc (@ % ($3 + 1)) @ else acc)`
	return tamed(form(k, "intrinsics.hist_stream (copy @) "+s.operator(k.row(), true)+" "+write+" (iota $4)", words(k.String(), index, trip, k.sizes[0], size),
		s.term(k), point.leaf(scalar(prim.I64)), inner.condition(), inner.term(scalar(prim.I64)), inner.term(k.row())))
}

// product is what tiling looks for.
func product(s scope, k kind) *term {
	element := scalar(k.elem)
	size, _ := s.size(element)
	if len(k.sizes) > 2 || !s.affords(append(slices.Clone(k.sizes), size)...) {
		return nil
	}
	fold := "reduce " + s.operator(element, false) + " (map2 " + pick(s.generator, "(*)", "(-)") + " row column)"
	if k.elem.IsFloat() {
		fold = "reduce (+) 0 (map2 (*) row column)"
	}
	if len(k.sizes) == 1 {
		return tamed(form(k, `let column = @ in map (\row -> `+fold+`) @`, nil, s.term(element.within(size)), s.term(element.within(k.sizes[0], size))))
	}
	return tamed(form(k, `let right = @ in map (\row -> map (\column -> `+fold+`) (transpose right)) @`, nil,
		s.term(element.within(size, k.sizes[1])), s.term(element.within(k.sizes[0], size))))
}
