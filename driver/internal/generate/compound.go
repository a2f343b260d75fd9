package generate

import (
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// compoundRules pass values through tuples, sums and arrays of bool, which become
// several values in the IR.
func compoundRules() []rule { return []rule{unzipped, pairedScan, matched, masked} }

// withPair binds the two arrays that a template makes. Its $0 and $1 are their names,
// and the further words follow.
func withPair(s scope, k, left, right kind, template string, more []string, parts ...*term) *term {
	inner, a := s.bind(left)
	inner, b := inner.bind(right)
	inner.fuel++
	return form(k, "let ($0, $1) = unzip ("+template+")\n in @", slices.Concat(words(a, b), more), append(parts, inner.term(k))...)
}

func unzipped(s scope, k kind) *term {
	size, ok := s.size(k)
	if !ok {
		return nil
	}
	from := s.rowsAlong(size)
	inner, x := s.over(size).bind(from.row())
	other := inner.anyKind(1)
	return withPair(s, k, k.within(size), other.within(size), `map (\$2 -> (@, @)) @`, words(x), inner.term(k), inner.term(other), s.term(from))
}

// pairedScan is a segmented scan, whose flags are narrower than its values.
func pairedScan(s scope, k kind) *term {
	flag, element := scalar(prim.U8), scalar(k.elem)
	size, ok := s.size(element)
	if !ok || k.elem.IsFloat() {
		return nil
	}
	const template = `scan (\(f, a) (g, b) -> (f | g, if g != 0 then b else a + b)) (0, 0) (zip (map (\f -> u8.bool (f & 3 == 0)) @) @)`
	return withPair(s, k, flag.within(size), element.within(size), template, nil, s.term(flag.within(size)), s.term(element.within(size)))
}

func matched(s scope, k kind) *term {
	other := s.anyKind(1)
	one, a := s.bind(k)
	two, b := s.bind(other)
	return form(k, "match ((if @ then #one @ else #two @) : #one ($2) | #two ($3))\n case #one $0 -> @\n case #two $1 -> @", words(a, b, k.String(), other.String()),
		s.condition(), s.term(k), s.term(other), one.term(k), two.term(k))
}

func masked(s scope, k kind) *term {
	if len(k.sizes) > 0 {
		inner, index := s.counting(k.sizes[0])
		return form(k, `map3 (\keep a b -> if keep then a else b) (opaque (tabulate $0 (\$1 -> @))) @ @`, words(k.sizes[0], index), inner.condition(), s.term(k), s.term(k))
	}
	size, ok := s.size(k)
	if !ok {
		return nil
	}
	inner, index := s.counting(size)
	return form(k, `if $2 (\$1 -> @) (iota $0) then @ else @`, words(size, index, pick(s.generator, "all", "any")), inner.condition(), s.term(k), s.term(k))
}
