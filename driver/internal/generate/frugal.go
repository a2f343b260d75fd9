package generate

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// Frugal returns the frugal program of a seed. It fails only if a size is zero.
func Frugal(seed uint64) *Program {
	p := &Program{seed: seed, frugal: true}
	g := &generator{Rand: p.random(1)}
	g.degree, g.elems = pick(g, 1, 1, 2), []prim.Type{prim.I64}
	g.fancyViews = g.oneIn(3)
	for range 2 {
		g.theme = append(g.theme, pick(g, cell, namedSlice, namedWindow, ofStepped, ofStepped, ofStepped, total, fewTotal, namedArray, halving, rarely, skewed))
	}
	g.begin(pick(g, 4, 6, 8, 12, 16))
	top := scope{generator: g, fuel: 5 + g.IntN(4)}
	main := definition{name: "main", heading: "def main [n] [m]"}
	shapes := [][]string{{"n"}, {"m"}, {"m"}}
	if g.degree > 1 {
		shapes = append(shapes, words("n", "m"))
	}
	for _, sizes := range shapes {
		top, _ = top.bind(kind{prim.I64, sizes})
		param := top.variables[len(top.variables)-1]
		p.params, main.heading = append(p.params, param), fmt.Sprintf("%s (%s: %v)", main.heading, param.name, param.kind)
	}
	result := outermost
	if g.oneIn(5) {
		result = derivative
	}
	main.bodies = []*term{withTable(top, prim.I64, result)}
	p.definitions, p.work = append(g.helpers, main), g.work
	return p
}

// withTable binds a few long rows, or many short ones, for one program in two.
func withTable(s scope, elem prim.Type, body func(scope) *term) *term {
	if s.oneIn(2) {
		return body(s)
	}
	k := kind{elem, pick(s.generator, words("4", "m"), words("4", "m"), words("n", "3"))}
	inner, name := s.bind(k)
	rest := body(inner)
	s.fuel = 0
	return form(rest.kind, "let $0 = opaque @\n in @", words(name), tabulation(s, k), rest)
}

// outermost is mostly a map, since nests are where copies multiply.
func outermost(s scope) *term {
	if s.oneIn(4) {
		return s.made(kind{prim.I64, words("m")})
	}
	return tabulation(s, kind{prim.I64, words(pick(s.generator, "n", "n", "3"))})
}

// derivative differentiates a function of two arrays.
func derivative(s scope) *term {
	vector := kind{prim.F64, words("m")}
	other := pick(s.generator, vector, vector, kind{prim.F64, words("4", "m")})
	inner, first := s.bind(vector)
	inner, second := inner.bind(other)
	loss := withTable(inner, prim.F64, func(s scope) *term {
		if s.oneIn(2) {
			return mean(tabulation(s, kind{prim.F64, words(pick(s.generator, "n", "n", "3"))}))
		}
		return mean(s.made(vector))
	})
	s.fuel = 0
	mode := pick(s.generator, "vjp f at 1", "vjp f at 1", "vjp f at 1", "vjp f at 1", "jvp f at at")
	return form(kind{}, "let f ($0: $2, $1: $3) = @\n let at = opaque (@, @)\n in "+mode,
		words(first, second, vector.String(), other.String()), loss, tabulation(s, vector), tabulation(s, other))
}

// mean keeps floats from growing, however often it is repeated.
func mean(vector *term) *term {
	return form(vector.kind.row(), "f64.sum @ / f64.i64 (1 + $0)", vector.kind.sizes, vector)
}

// apply makes a term by one of the rules while there is fuel and room, and else by last.
func (s scope) apply(rules []rule, k kind, last rule) *term {
	s.charge(nil, oneStep)
	if s.fuel--; s.fuel > 0 && s.room > 0 {
		s.room--
		for range 6 {
			if t := pick(s.generator, rules...)(s, k); t != nil {
				return t
			}
		}
	}
	s.fuel = 0
	return last(s, k)
}

// cheap makes a scalar, with no more work than the program's degree allows here.
func (s scope) cheap(elem prim.Type) *term {
	rules := []rule{
		cell, cell, cell, cell, cell, mixed, mixed, eitherScalar, total, total, fewTotal, cellOfMade, scalarLoop, chase,
		namedView, namedSlice, namedWindow, optionalView, namedArray, halving, ofStepped, rarely, never, skewed, kept, sweepAt,
	}
	if s.oneIn(2) {
		rules = s.theme
	}
	return s.apply(rules, scalar(elem), atom)
}

// atom is a variable, or a cell of one.
func atom(s scope, k kind) *term {
	if v, ok := s.find(func(v variable) bool { return v.kind.elem == k.elem }); ok {
		return s.cellOf(plain(v.kind, v.name))
	}
	return form(k, "f64.i64 (1 + @ % 5)", nil, s.position())
}

// position is an integer that takes next to no work.
func (s scope) position() *term {
	k := scalar(prim.I64)
	if s.fuel > 1 && s.oneIn(4) {
		return s.cheap(prim.I64)
	}
	v, ok := s.find(func(v variable) bool { return v.kind.same(k) })
	if !ok {
		return plain(k, number(prim.I64, s.IntN(9)))
	}
	text := pick(s.generator, "$0", "$0", "$0 + 1", "$0 * 7 + 5")
	if other, _ := s.find(func(v variable) bool { return v.kind.same(k) }); other.name != v.name {
		text += " + " + other.name
	}
	return form(k, text, words(v.name))
}

// below is an index for this size.
func (s scope) below(size string) *term {
	if v, ok := s.find(func(v variable) bool { return v.below == size }); ok && s.oneIn(2) {
		return plain(v.kind, v.name)
	}
	return form(scalar(prim.I64), "@ % $0", words(size), s.position())
}

// test is a condition that often goes each way.
func (s scope) test() *term {
	subject := s.position()
	if s.oneIn(3) {
		s.fuel = 0
		subject = form(subject.kind, "@ + @", nil, subject, atom(s, subject.kind))
	}
	return form(scalar(prim.Bool), "@ % "+pick(s.generator, "2 == 0", "2 == 1", "3 != 0", "5 < 2"), nil, subject)
}

func (s scope) cellOf(array *term) *term {
	for len(array.kind.sizes) > 0 {
		array = form(array.kind.row(), "@[@]", nil, array, s.below(array.kind.sizes[0]))
	}
	return array
}

// long picks a size that can be afforded around a value of this type, a large one if it can.
func (s scope) long(inner kind) string {
	for range 3 {
		if v, ok := s.find(func(v variable) bool { return len(v.kind.sizes) > 0 }); ok {
			if size := pick(s.generator, v.kind.sizes...); !isSmall(size) && s.affords(inner.within(size).sizes...) {
				return size
			}
		}
	}
	return pick(s.generator, "2", "3")
}

func mixed(s scope, k kind) *term {
	template := pick(s.generator, "@ + @", "@ * 3 ^ @", "i64.max @ @")
	if k.elem.IsFloat() {
		template = pick(s.generator, "(@ + @) / 2", "f64.sqrt (1 + @ * @) / 2")
	}
	return form(k, template, nil, s.cheap(k.elem), s.cheap(k.elem))
}

func eitherScalar(s scope, k kind) *term {
	return form(k, "if @ then @ else @", nil, s.test(), s.cheap(k.elem), s.cheap(k.elem))
}

func (s scope) reduced(vector *term) *term {
	if vector.kind.elem.IsFloat() {
		return mean(vector)
	}
	return form(vector.kind.row(), pick(s.generator, "i64.sum @", "i64.sum @", "i64.maximum @"), nil, vector)
}

func total(s scope, k kind) *term { return s.reduced(s.array(k.within(s.long(k)))) }

// fewTotal reduces a few values, whose number differs between the points of a map.
func fewTotal(s scope, k kind) *term {
	inner, size := s.sized("3")
	inner.fuel++
	return form(k, "let $0 = 1 + @ % 3\n in @", words(size), s.position(), inner.reduced(inner.made(k.within(size))))
}

func cellOfMade(s scope, k kind) *term { return s.cellOf(s.made(k.within(s.long(k)))) }

// ofStepped reads a vector or a matrix after a loop has updated it.
func ofStepped(s scope, k kind) *term {
	state := k.within(s.long(k))
	if s.oneIn(4) {
		state = state.within(s.long(state))
	}
	s.charge(state.sizes, oneStep)
	s.fuel++
	inner, name := s.bind(state)
	inner.fuel = 0
	return form(k, "let $0 = @\n in @", words(name), pick(s.generator, stepped, stepped, stepped, twoStepped)(s, state), inner.reading(k))
}

// once returns the scope as it is for a single value of the index of a large map or loop, and that index.
func (s scope) once() (_ scope, index string, ok bool) {
	i := slices.IndexFunc(s.variables, func(v variable) bool { return !isSmall(v.below) && slices.Contains(s.around, v.below) })
	if i < 0 {
		return s, "", false
	}
	at := slices.Index(s.around, s.variables[i].below)
	s.variables, s.around = slices.Clone(s.variables), slices.Delete(slices.Clone(s.around), at, at+1)
	s.variables[i].below = ""
	return s, s.variables[i].name, true
}

// rarely does at one point, or in one trip, what could not be afforded in all.
func rarely(s scope, k kind) *term {
	inner, index, ok := s.once()
	if !ok {
		return nil
	}
	inner.fuel++
	template := pick(s.generator, "if $0 == 1 then @ else @", "if $0 == 1 then @ else @",
		"let dear () = @ in loop x = @ for _trip < i64.bool ($0 == 1) do (x + dear ()) / 2",
		"let dear () = @ in (loop (x, more) = (@, $0 == 1) while more do ((x + dear ()) / 2, opaque false)).0",
		"$1.sum (tabulate (i64.bool ($0 == 1)) (\\i -> $1.i64 (i + 1) * @)) + @")
	return form(k, template, words(index, k.elem.String()), pick(s.generator, total, ofStepped, scalarLoop, sweepAt, sweepAt)(inner, k), s.cheap(k.elem))
}

// sweepAt goes through a vector in a way that cannot fail, so a compiler is free to move it.
func sweepAt(s scope, k kind) *term {
	vector, ok := s.viewKind(k.elem, 1)
	if !ok || !s.affords(vector.sizes...) {
		return total(s, k)
	}
	s.charge(vector.sizes, oneStep)
	template := pick(s.generator, "let by = $0.i64 (@ & 7) in $0.sum (map (* by) @)", "loop sum = $0.i64 (@ & 7) for x in @ do (sum + x) / 2")
	if k.elem.IsFloat() {
		template = "(" + template + ") / f64.i64 (8 + 8 * $1)"
	}
	return form(k, template, words(k.elem.String(), vector.sizes[0]), s.position(), s.view(vector))
}

// never holds work that could not be afforded, and does not run.
func never(s scope, k kind) *term {
	inner := s
	inner.around, inner.variables = nil, slices.Clone(s.variables)
	for i := range inner.variables {
		inner.variables[i].below = ""
	}
	template := pick(s.generator, "if @ % 7 > opaque 9 then @ else @", "let trips = @ % 7 / opaque 9 let dear () = @ in loop x = @ for _trip < trips do (x + dear ()) / 2")
	return form(k, template, nil, s.position(), inner.reduced(inner.made(k.within(inner.long(k)))), s.cheap(k.elem))
}

// skewed has a size that is large at one point, or in one trip, and small at the others.
func skewed(s scope, k kind) *term {
	inner, index, ok := s.once()
	if !ok {
		return nil
	}
	large := inner.long(k)
	inner, size := inner.sized(large)
	inner.fuel = min(inner.fuel, 2)
	inner.around = s.around // whatever does not depend on the size runs every time
	body := inner.reduced(pick(s.generator, tabulation, prefixSums, steppedAlong)(inner, k.within(size)))
	return form(k, "let $0 = if $1 == 1 then $2 else 2\n in @", words(size, index, large), body)
}

// kept reduces what a filter leaves.
func kept(s scope, k kind) *term {
	if k.elem.IsFloat() {
		return nil
	}
	template := pick(s.generator, `i64.sum (filter (\x -> x % 3 != 0) @)`, `let (a, b) = partition (\x -> x % 2 == 0) @ in i64.sum (scan (+) 0 (b ++ a))`)
	return form(k, template, nil, s.array(k.within(s.long(k))))
}

func scalarLoop(s scope, k kind) *term {
	trips := s.long(k)
	inner, index := s.counting(trips)
	inner, state := inner.bind(k)
	return form(k, "loop $0 = @ for $1 < $2 do\n @", words(state, index, trips), atom(s, k), mixedWith(inner, plain(k, state)))
}

// mixedWith makes a scalar that depends on another.
func mixedWith(s scope, other *term) *term {
	return form(other.kind, "(@ + @) / 2", nil, other, s.cheap(other.kind.elem))
}

// chase follows a few links, as a search does.
func chase(s scope, k kind) *term {
	inner, left := s.over("3").bind(scalar(prim.I64))
	inner, state := inner.bind(k)
	return form(k, "(loop ($0, $1) = (@ % 4, @) while $0 > 0 do\n ($0 - 1, @)).1", words(left, state), s.position(), atom(s, k), mixedWith(inner, plain(k, state)))
}

func namedArray(s scope, k kind) *term {
	value := s.made(k.within(s.long(k)))
	inner, name := s.bind(value.kind)
	inner.fuel++
	return form(k, "let $0 = @\n in @", words(name), value, inner.cheap(k.elem))
}

// halving recurses on the halves of an array: on one of them, or on both where that can be afforded.
func halving(s scope, k kind) *term {
	whole, ok := s.viewKind(k.elem, 1)
	if !ok || k.elem.IsFloat() || isConstant(whole.sizes[0]) {
		return nil
	}
	f := s.helper(whole)
	inner := f.scope.over("8")
	inner.fuel = min(inner.fuel, 3)
	low, high := fmt.Sprintf("$0 %s[:$1 / 2]", f.array), fmt.Sprintf("$0 %s[$1 / 2:]", f.array)
	templates := []string{
		"if @ then @ + " + low + " $2 else " + high + " @",
		"if @ then " + low + " @ else " + high + " @",
		"if @ then @ + " + low + " $2 else @ ^ " + high + " $2",
		"$0 (if @ then $3[:$1 / 2] else $3[$1 / 2:]) @ + @",
	}
	if s.affords(whole.sizes...) {
		templates = append(templates, "(if @ then 1 else 2) + "+low+" @ + "+high+" @")
		inner.around = slices.Concat(s.around, whole.sizes)
	}
	parts := []*term{atom(inner, k), inner.test(), inner.cheap(k.elem), inner.cheap(k.elem)}
	body := form(k, "if $1 <= 1 then @\n else "+pick(s.generator, templates...), words(f.name, "(length "+f.array+")", f.position, f.array), parts...)
	s.define(f, "", k.String(), body)
	return form(k, "$0 @ @", words(f.name), s.view(whole), s.position())
}

// array makes one that may be a view.
func (s scope) array(k kind) *term {
	if s.canView(k) && s.oneIn(2) {
		s.charge(k.sizes, oneStep)
		return s.view(k)
	}
	return s.made(k)
}

// made makes a fresh array.
func (s scope) made(k kind) *term {
	rules := []rule{tabulation, tabulation, tabulation, mapOfRows, prefixSums, stepped, stepped, stepped, stepped, twoStepped, recurrence, columnTotals, eitherMade}
	s.charge(k.sizes, oneStep)
	return s.apply(rules, k, tabulation)
}

// element is what a map yields.
func (s scope) element(k kind) *term {
	if s.fuel++; len(k.sizes) > 0 {
		return s.array(k)
	}
	return s.cheap(k.elem)
}

func tabulation(s scope, k kind) *term {
	inner, index := s.counting(k.sizes[0])
	return form(k, "tabulate $0 (\\$1 ->\n @)", words(k.sizes[0], index), inner.element(k.row()))
}

func mapOfRows(s scope, k kind) *term {
	from, ok := s.viewKind(k.elem, 1+s.IntN(2))
	if !ok || from.sizes[0] != k.sizes[0] {
		return nil
	}
	inner, row := s.over(k.sizes[0]).bind(from.row())
	return form(k, "map (\\$0 ->\n @) @", words(row), inner.element(k.row()), s.view(from))
}

func prefixSums(s scope, k kind) *term {
	if len(k.sizes) > 1 {
		return nil
	}
	if k.elem.IsFloat() {
		return form(k, "map (/ f64.i64 $0) (scan (+) 0 @)", k.sizes, s.array(k))
	}
	return form(k, "scan (+) 0 @", nil, s.array(k))
}

func eitherMade(s scope, k kind) *term {
	return form(k, "if @ then @ else @", nil, s.test(), s.made(k), s.made(k))
}

// recurrence makes each state from the one before.
func recurrence(s scope, k kind) *term {
	trips := s.long(k)
	inner, index := s.counting(trips)
	inner, state := inner.bind(k)
	s.fuel = 0
	return form(k, "loop ($0: $3) = @ for $1 < $2 do\n @", words(state, index, trips, k.String()), s.made(k), inner.made(k))
}

// columnTotals reduces a table across its rows.
func columnTotals(s scope, k kind) *term {
	if len(k.sizes) > 1 {
		return nil
	}
	rows := s.long(k)
	sums := pick(s.generator, "map $0.sum (transpose @)", "reduce (map2 (+)) (replicate $1 0) @", "reduce_comm (map2 (+)) (replicate $1 0) @")
	if k.elem.IsFloat() {
		sums = "map (/ f64.i64 (1 + $2)) (" + sums + ")"
	}
	return form(k, sums, words(k.elem.String(), k.sizes[0], rows), s.array(k.within(rows)))
}
