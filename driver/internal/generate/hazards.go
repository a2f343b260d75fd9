package generate

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// A hazard is code that would fail, or exhaust memory, if it ran, and that a program has no
// need to run. Its text has the mark, which is 1 in [Program.Source] and 0 in
// [Program.Defused]. The two programs must give the same results.
const mark = "§"

func hazardRules() []rule { return []rule{untaken, absentPayload} }

// absurd is a size that is negative or beyond any memory, once it is armed.
func (s scope) absurd() *term {
	template := pick(s.generator, "§ * 1000000000000", "§ * ($0 + 1) * 1000000000000", "§ * ($0 + 1) * 1000000000000",
		"§ * (@ % 3 + 1) * 1000000000000", "0 - § * ($0 + 1)", "0 - § * (@ % 3 + 1)")
	return s.number(template)
}

// zero is 0, though no compiler can tell.
func (s scope) zero() *term {
	return s.number(pick(s.generator, "opaque (@ % 7) / 8", "opaque 0i64", "($0 + opaque 1) / 100000", "$0 / 100000"))
}

// number makes an i64 from a template, in which $0 is a size and @ any i64.
func (s scope) number(template string) *term {
	var parts []*term
	if strings.Contains(template, "@") {
		parts = append(parts, s.leaf(scalar(prim.I64)))
	}
	return form(scalar(prim.I64), template+" : i64", words(pick(s.generator, s.sizes...)), parts...)
}

// untaken makes arrays of an absurd size where no point goes.
func untaken(s scope, k kind) *term {
	before, size := s.sized("3")
	before.fuel += 2
	made := scalar(s.elem()).within(size)
	dead, array := before.bind(made)
	use := func(k kind) *term {
		first := converted(dead.rowOf(plain(made, array)), k.elem)
		return form(k, "let $0 = @ let first = @ in if first == 0 then @ else $1", words(array, k.filled("first")), before.term(made), first, dead.term(k))
	}
	switch s.IntN(3) {
	case 0:
		return form(k, "let $0 = @\n in if @ > 0 then @ else @", words(size), s.absurd(), s.zero(), use(k), s.term(k))
	case 1:
		return form(k, "let $0 = @\n in loop (_: $1) = @ for _trip < @ do @", words(size, k.String()), s.absurd(), s.term(k), s.zero(), use(k))
	}
	const emptyMap = "let $0 = @ let none = iota @ let rows = opaque (map (\\_ -> iota (i64.abs $0)) none)\n" +
		" in if $1.sum (map (\\_ -> @) rows) == 0 then @ else $2"
	return form(k, emptyMap, words(size, k.elem.String(), k.filled(number(k.elem, 5))), s.absurd(), s.zero(), use(scalar(k.elem)), s.term(k))
}

// absentPayload gives an absurd size to the array of a constructor that is never used.
func absentPayload(s scope, k kind) *term {
	dead, size := s.sized("3")
	array := scalar(s.elem()).within(size)
	some, a := dead.bind(array)
	none, b := s.bind(k)
	value := pick(s.generator, "if @ > 0 then #some @ else #none @", "let never = @ let some () = #some @ : $3 in loop _ = #none @ : $3 for _trip < never do some ()")
	return form(k, "let $0 = @\n in match (("+value+") : $3)\n case #some $1 -> @\n case #none $2 -> @",
		words(size, a, b, fmt.Sprintf("(#some (%v) | #none (%v))", array, k)),
		s.absurd(), s.zero(), dead.term(array), s.term(k), some.term(k), none.term(k))
}

// failing makes an i64 that fails for some inputs, in a way that no compiler may drop.
func failing(s scope) *term {
	i64 := scalar(prim.I64)
	size, ok := s.size(i64)
	if ok && !s.oneIn(3) {
		inner, index := s.counting(size)
		return form(i64, pick(s.generator,
			"i64.sum (tabulate $0 (\\$1 -> @))", "i64.sum (scan (+) 0 (tabulate $0 (\\$1 -> @)))",
			"loop sum = 0 for $1 < $0 do sum + @", "i64.sum (tabulate $0 (\\$1 -> if $1 % 2 == 0 then 1 else @))",
		), words(size, index), failing(inner))
	}
	s.fuel = 2
	rows := pick(s.generator, "n", "m", "0")
	return form(i64, "let k = @ % 4 let xs = @ in "+pick(s.generator,
		"xs[k]", "100 / k", "assert (k > 0) k", "i64.sum (iota (k - 1))", "i64.sum (opaque xs[k:])", "i64.sum (opaque (xs :> [k + 1]i64))",
		"i64.sum (scan (+) 0 (replicate (k - 1) 2))",
		"length (transpose (map (\\i -> replicate (k - 1) i) (iota $0)))",
		"i64.sum (opaque (indices (transpose (map (\\r -> r[:k - 4]) (replicate $0 xs))) ++ iota 9))",
		"length (transpose ([] : [0][k - 1]i64))",
	), words(rows), s.term(i64), s.term(i64.within(pick(s.generator, "n", "m"))))
}
