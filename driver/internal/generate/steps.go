package generate

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

const updateLoop = "loop ($0: *$3) = @ for $1 < $2 do\n @"

// stepped is a loop that updates an array in place.
func stepped(s scope, k kind) *term { return s.stepping(k, s.long(scalar(k.elem))) }

// steppedAlong has a trip for each row.
func steppedAlong(s scope, k kind) *term { return s.stepping(k, k.sizes[0]) }

func (s scope) stepping(k kind, trips string) *term {
	inner, index := s.counting(trips)
	inner = inner.updating(k)
	inner.fuel += 2
	return form(k, updateLoop, words(inner.state, index, trips, k.String()), s.initial(k), inner.step(k))
}

// twoStepped updates one of two arrays in each trip, and may swap them.
func twoStepped(s scope, k kind) *term {
	trips := s.long(scalar(k.elem))
	inner, index := s.counting(trips)
	inner, other := inner.bind(k)
	inner = inner.updating(k)
	second := inner
	second.state = other
	partner, binding := s.partnerOf(k)
	kept, swapped := "($0, $1)", "($1, $0)"
	order := pick(s.generator, [2]string{kept, kept}, [2]string{kept, swapped}, [2]string{swapped, kept})
	trip := "let $1 = $1 :> $4 let ($0, $1) = if @ then let $0 = @ in " + order[0] + " else let $1 = @ in ($0, $1)\n in " + order[1] + " :> ($4, $5)"
	both := form(k, binding+"(loop ($0: *$4, $1: *$5) = (@, @ :> $5) for $2 < $3 do\n "+trip+").0", words(inner.state, other, index, trips, k.String(), partner),
		s.initial(k), s.initial(k), inner.test(), inner.step(k), second.step(k))
	both.simpler = form(k, updateLoop, words(inner.state, index, trips, k.String()), both.parts[0], both.parts[3])
	return both
}

// updating returns the scope with one more variable, which is its state.
func (s scope) updating(k kind) scope {
	s, name := s.bind(k)
	s.state = name
	return s
}

// initial is an array that a loop may consume.
func (s scope) initial(k kind) *term {
	s.fuel = 0
	if s.canView(k) && s.oneIn(2) {
		return form(k, "copy @", nil, s.view(k))
	}
	return tabulation(s, k)
}

// step consumes the state, and yields it with a few elements changed.
func (s scope) step(k kind) *term {
	rules := []rule{
		cellSet, cellSet, guardedStep, guardedStep, guardedStep, twoSteps, repeatedStep, repeatedStep, fewScattered, fewScattered,
		cellsSwapped, sliceSet, rowSet, largestSet, calledStep, matchedStep, rareStep, flatStep,
	}
	return s.apply(rules, k, cellSet)
}

// place is the text that indexes every dimension, and its parts.
func (s scope) place(k kind) (text string, parts []*term) {
	for _, size := range k.sizes {
		parts = append(parts, s.below(size))
	}
	return strings.Join(slices.Repeat(words("@"), len(parts)), ", "), parts
}

func cellSet(s scope, k kind) *term {
	place, parts := s.place(k)
	return form(k, "let new = @ in $0 with ["+place+"] = new", words(s.state), append([]*term{s.cheap(k.elem)}, parts...)...)
}

func guardedStep(s scope, k kind) *term {
	other := plain(k, s.state)
	if s.oneIn(3) {
		other = s.step(k)
	}
	s.fuel++
	return form(k, "if @ then @ else @", nil, s.test(), s.step(k), other)
}

// rareStep replaces the whole state in one trip, as when a table is rebuilt.
func rareStep(s scope, k kind) *term {
	inner, index, ok := s.once()
	if !ok || !inner.affords(k.sizes...) {
		return nil
	}
	return form(k, "if $0 == 1 then @ else @", words(index), tabulation(inner, k), s.step(k))
}

// flatStep updates a matrix as a vector.
func flatStep(s scope, k kind) *term {
	if len(k.sizes) < 2 {
		return nil
	}
	return form(k, "let new = @ let at = @ * $1 + @ in unflatten (flatten $0 with [at] = new)", words(s.state, k.sizes[1]),
		s.cheap(k.elem), s.below(k.sizes[0]), s.below(k.sizes[1]))
}

func matchedStep(s scope, k kind) *term {
	inner, name := s.bind(scalar(prim.I64))
	return form(k, "match (if @ then #some @ else #none) : #some i64 | #none\n case #some $1 -> @\n case #none -> $0",
		words(s.state, name), s.test(), s.position(), inner.step(k))
}

func twoSteps(s scope, k kind) *term {
	return form(k, "let $0 = @\n in @", words(s.state), s.step(k), s.step(k))
}

func repeatedStep(s scope, k kind) *term {
	s.fuel++
	if s.oneIn(2) {
		trips := s.long(scalar(k.elem))
		inner, index := s.counting(trips)
		return form(k, "loop $0 for $1 < $2 do\n @", words(s.state, index, trips), inner.step(k))
	}
	inner, index := s.over("3").bind(scalar(prim.I64))
	template := pick(s.generator, "let trips = @ % 3 in loop $0 for $1 < trips do\n @",
		"let trips = @ % 3 in (loop ($1, $0) = (trips, $0) while $1 > 0 do\n ($1 - 1, @)).1")
	return form(k, template, words(s.state, index), s.position(), inner.step(k))
}

// fewScattered writes neighbouring cells, some of which may lie outside.
func fewScattered(s scope, k kind) *term {
	if len(k.sizes) > 1 {
		return nil
	}
	inner, size := s.sized("3")
	write := pick(s.generator, "scatter $0", "scatter $0", "reduce_by_index $0 (+) 0")
	if k.elem.IsFloat() {
		inner.fuel = 0 // what is added must not grow
		write = "scatter $0"
	}
	count := pick(s.generator, plain(scalar(prim.I64), "3i64"), plain(scalar(prim.I64), "opaque 2i64"), form(scalar(prim.I64), "1 + @ % 3", nil, s.position()))
	return form(k, "let $1 = @ let new = @ let at = @\n in "+write+" (tabulate $1 (+ at)) new", words(s.state, size),
		count, tabulation(inner, k.row().within(size)), s.below(k.sizes[0]))
}

func cellsSwapped(s scope, k kind) *term {
	if len(k.sizes) > 1 {
		return nil
	}
	return form(k, "let (i, j) = (@, @) let (x, y) = ($0[i], $0[j]) let $0[i] = y in $0 with [j] = x", words(s.state), s.below(k.sizes[0]), s.below(k.sizes[0]))
}

func sliceSet(s scope, k kind) *term {
	if len(k.sizes) > 1 {
		return nil
	}
	inner, size := s.sized("3")
	return form(k, "let $2 = @ let $1 = i64.min 2 ($3 - $2) let new = @\n in $0 with [$2:$2 + $1] = new", words(s.state, size, s.fresh("at"), k.sizes[0]),
		s.below(k.sizes[0]), tabulation(inner, k.row().within(size)))
}

func rowSet(s scope, k kind) *term {
	if len(k.sizes) < 2 || !s.affords(k.sizes[1:]...) {
		return nil
	}
	return form(k, "let new = @ in $0 with [@] = new", words(s.state), tabulation(s, k.row()), s.below(k.sizes[0]))
}

// largestSet finds the largest element, and then replaces it.
func largestSet(s scope, k kind) *term {
	if len(k.sizes) > 1 || k.elem.IsFloat() || !s.affords(k.sizes...) {
		return nil
	}
	s.charge(k.sizes, oneStep)
	const template = `let new = @
 let (_, at) = reduce_comm (\(a, i) (b, j) -> if a > b || a == b && i < j then (a, i) else (b, j)) (i64.lowest, $1) (zip $0 (iota $1))
 in $0 with [at] = new`
	return form(k, template, words(s.state, k.sizes[0]), s.cheap(k.elem))
}

func calledStep(s scope, k kind) *term {
	f := s.helper(k)
	own := f.scope.variables[0].kind
	f.scope.state, f.params = f.array, strings.Replace(f.params, ": ", ": *", 1)
	s.define(f, "#[noinline]\n", "*"+own.String(), f.scope.step(own))
	return form(k, "let at = @ in $0 $1 at", words(f.name, s.state), s.position())
}
