package generate

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// compoundRules pass values through tuples, sums and arrays of bool, which become
// several values in the IR.
func compoundRules() []rule {
	return []rule{unzipped, pairedScan, matched, carriedSum, arrayOfSums, masked}
}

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

// withSum takes apart a sum of the type k and another, which a template makes. Its $0 is the
// sum's type, the further words follow, and choice makes a value of it.
func withSum(s scope, k kind, template string, more []string, parts func(choice func(scope) *term) []*term) *term {
	other := s.anyKind(2)
	one, a := s.bind(k)
	two, b := s.bind(other)
	sum := fmt.Sprintf("(#one (%v) | #two (%v))", k, other)
	choice := func(s scope) *term {
		return form(kind{}, "(if @ then #one @ else #two @) : $0", words(sum), s.condition(), s.term(k), s.term(other))
	}
	value := form(kind{}, template, append(words(sum), more...), parts(choice)...)
	return form(k, "match @\n case #one $0 -> @\n case #two $1 -> @", words(a, b), value, one.term(k), two.term(k))
}

func matched(s scope, k kind) *term {
	return withSum(s, k, pick(s.generator, "@", "opaque @", "copy @"), nil, func(choice func(scope) *term) []*term { return []*term{choice(s)} })
}

func carriedSum(s scope, k kind) *term {
	inner, index := s.counting("3")
	return withSum(s, k, "loop (last: $0) = @ for $1 < 3 do if @ then last else @", words(index), func(choice func(scope) *term) []*term {
		return []*term{choice(s), inner.condition(), choice(inner)}
	})
}

func arrayOfSums(s scope, k kind) *term {
	inner, index := s.counting("2")
	template := pick(s.generator, "let (a, b) = (@, tabulate 2 (\\$1 -> @)) in (b with [0] = copy a)[@ % 2]",
		"(replicate 1 @ ++ tabulate 2 (\\$1 -> @))[@ % 3]")
	return withSum(s, k, template, words(index), func(choice func(scope) *term) []*term {
		return []*term{choice(s), choice(inner), s.leaf(scalar(prim.I64))}
	})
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
