package generate

import (
	"github.com/futhgo/futhgo/ir/prim"
)

func scalarRules() []rule {
	return []rule{arithmetic, arithmetic, arithmetic, arithmetic, division, conversion, affineFold, leastIndex, dotProduct}
}

func arithmetic(s scope, k kind) *term {
	templates := []string{"@ + @", "@ + @", "@ - @", "@ * @", "$0.min @ @", "$0.max @ @"}
	if k.elem.IsInt() {
		templates = append(templates, "@ ^ @", "@ & @", "@ >> (@ & 3)", "@ << (@ & 3)")
	}
	return tamed(form(k, pick(s.generator, templates...), words(k.elem.String()), s.term(k), s.term(k)))
}

func division(s scope, k kind) *term {
	if k.elem.IsFloat() {
		return nil
	}
	return form(k, "@ $0 ((@ & 63) + 1)", words(pick(s.generator, "/", "%", "//", "%%")), s.term(k), s.term(k))
}

func conversion(s scope, k kind) *term { return converted(s.term(scalar(s.elem())), k.elem) }

// affine composes functions, which is associative but does not commute.
const affine = `(\(a, b) (c, d) -> (a * c, b * c + d)) (1, 0)`

func affineFold(s scope, k kind) *term {
	size, ok := s.size(k)
	if !ok || k.elem.IsFloat() {
		return nil
	}
	return form(k, "(reduce "+affine+" (zip (map (| 1) @) @)).1", nil, s.term(k.within(size)), s.term(k.within(size)))
}

func leastIndex(s scope, k kind) *term {
	size, ok := s.size(k)
	if !ok {
		return nil
	}
	const template = `(reduce_comm (\(a, i) (b, j) -> if a < b || a == b && i < j then (a, i) else (b, j)) ($0.highest, $1) (zip @ (iota $1))).1`
	return converted(form(scalar(prim.I64), template, words(k.elem.String(), size), s.term(k.within(size))), k.elem)
}

func dotProduct(s scope, k kind) *term {
	size, ok := s.size(k)
	if !ok {
		return nil
	}
	return tamed(form(k, "$0.sum (map2 (*) @ @)", words(k.elem.String()), s.term(k.within(size)), s.term(k.within(size))))
}

// condition is in the place of a term of type bool, which no rule is asked for.
func (s scope) condition() *term {
	k := scalar(s.elem())
	if s.oneIn(3) {
		k = scalar(prim.I64)
	}
	if k.elem.IsInt() && s.oneIn(2) {
		return form(scalar(prim.Bool), "@ & $0 == 0", words(pick(s.generator, "1", "2", "3")), s.term(k))
	}
	return form(scalar(prim.Bool), "@ $0 @", words(pick(s.generator, "<", "<=", "!=", ">")), s.term(k), s.term(k))
}

// operator returns an associative one on values of a type, with its neutral element.
func (s scope) operator(k kind, commutative bool) string {
	name := k.elem.String()
	choices := [][2]string{{"(+)", "0"}, {"(+)", "0"}, {name + ".max", name + ".lowest"}, {name + ".min", name + ".highest"}}
	if k.elem.IsFloat() { // infinities have no whole number
		choices = [][2]string{{"(+)", "0"}, {name + ".max", "(-128)"}}
	} else {
		choices = append(choices, [2]string{"(^)", "0"}, [2]string{"(*)", "1"}, [2]string{`(\a b -> a + b + a * b)`, "0"})
	}
	if !commutative {
		choices = append(choices, [2]string{`(\a b -> if b != 0 then b else a)`, "0"})
	}
	choice := pick(s.generator, choices...)
	op := choice[0]
	for range k.sizes {
		op = "(map2 " + op + ")"
	}
	return op + " " + k.filled(choice[1])
}
