package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// generator is what all parts of one program share.
type generator struct {
	*rand.Rand
	names int
	// elems are the few element types that the program uses, so that values meet.
	elems []prim.Type
	// reckless allows indexing without a guard.
	reckless  bool
	functions []function
	// work estimates the steps of the definition so far.
	work workload
	// room is how many more times a rule may be applied in the definition.
	room int
	// degree is set in a frugal program, whose work is at most that power of its sizes.
	degree int
	// theme has the rules for scalars that a frugal program favours, so that they meet.
	theme []rule
	// fancyViews is set if its views are mostly made by rules.
	fancyViews bool
	// helpers are the functions that the rules of a frugal program have defined.
	helpers []definition
}

// begin starts a definition.
func (g *generator) begin(room int) { g.work, g.room = workload{}, room }

type variable struct {
	name string
	kind kind
	// below is the size that an index stays under.
	below string
}

type function struct {
	name           string
	param, returns kind
	work           workload
}

// scope is a place in the program.
type scope struct {
	*generator
	variables []variable
	sizes     []string
	// around lists the sizes of the maps and loops that repeat this place.
	around []string
	// fuel bounds the depth of what is made here.
	fuel int
	// state names the array that a step of a frugal program updates.
	state string
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) elem() prim.Type { return pick(g, g.elems...) }

// bind returns the scope with one more variable, and its name.
func (s scope) bind(k kind) (scope, string) {
	name := s.fresh("v")
	s.variables = append(slices.Clip(s.variables), variable{name: name, kind: k})
	return s, name
}

// over returns the scope inside a map or loop of this size.
func (s scope) over(size string) scope {
	s.around = append(slices.Clip(s.around), size)
	return s
}

// counting is like over, with an index.
func (s scope) counting(size string) (scope, string) {
	s, index := s.over(size).bind(scalar(prim.I64))
	s.variables[len(s.variables)-1].below = size
	return s, index
}

// sized returns the scope with one more size, which is at most like another.
func (s scope) sized(like string) (scope, string) {
	name := s.fresh(like[:1] + "_")
	if isConstant(like) {
		name = s.fresh("s_")
	}
	s.sizes = append(slices.Clip(s.sizes), name)
	s.variables = append(slices.Clip(s.variables), variable{name: name, kind: scalar(prim.I64)})
	return s, name
}

// size picks one that can be afforded around a value of this type.
func (s scope) size(inner kind) (string, bool) {
	size := s.sizes[len(s.sizes)-1]
	if !s.oneIn(3) {
		size = pick(s.generator, s.sizes...)
	}
	return size, s.affords(inner.within(size).sizes...) && len(inner.sizes) < 3
}

// anyKind picks a type of at most this rank that can be afforded.
func (s scope) anyKind(rank int) kind {
	k := scalar(s.elem())
	for range s.IntN(rank + 1) {
		if size, ok := s.size(k); ok {
			k = k.within(size)
		}
	}
	return k
}

// rowsAlong picks a type of array with this outer size, mostly that of a variable.
func (s scope) rowsAlong(size string) kind {
	if v, ok := s.find(func(v variable) bool { return len(v.kind.sizes) > 0 && v.kind.sizes[0] == size }); ok && !s.oneIn(4) && s.affords(v.kind.sizes...) {
		return v.kind
	}
	return s.over(size).anyKind(1).within(size)
}

// find picks a variable that suits, more likely a recent one.
func (s scope) find(suits func(variable) bool) (found variable, ok bool) {
	for _, v := range slices.Backward(s.variables) {
		if suits(v) {
			if found, ok = v, true; s.oneIn(2) {
				break
			}
		}
	}
	return found, ok
}

// rule makes a term of a type, or nothing where it does not apply.
type rule func(scope, kind) *term

// term makes one of this type.
func (s scope) term(k kind) *term {
	s.charge(k.sizes, oneStep)
	if s.fuel -= 1 + s.IntN(2); s.fuel > 0 && s.room > 0 && s.affords(k.sizes...) {
		s.room--
		rules := scalarRules()
		if len(k.sizes) > 0 {
			rules = arrayRules()
		}
		rules = slices.Concat(rules, sharedRules(), compoundRules(), hazardRules())
		for range 4 {
			if t := pick(s.generator, rules...)(s, k); t != nil {
				return t
			}
		}
	}
	return s.leaf(k)
}

// leaf makes a term from the variables, with as little work as it can.
func (s scope) leaf(k kind) *term {
	s.fuel = 0
	if v, ok := s.find(func(v variable) bool { return v.kind.same(k) }); ok && !s.oneIn(4) {
		return plain(k, v.name)
	}
	if len(k.sizes) > 0 {
		if s.affords(k.sizes...) {
			return tabulated(s, k)
		}
		return plain(k, k.filled(number(k.elem, 1)))
	}
	v, ok := s.find(func(variable) bool { return true })
	if !ok || s.oneIn(8) {
		return plain(k, number(k.elem, s.IntN(10)))
	}
	element := plain(v.kind, v.name)
	for len(element.kind.sizes) > 0 {
		element = s.rowOf(element)
	}
	return converted(element, k.elem)
}

// rowOf indexes an array, mostly in a way that cannot fail.
func (s scope) rowOf(array *term) *term {
	size, row := array.kind.sizes[0], array.kind.row()
	if v, ok := s.find(func(v variable) bool { return v.below == size }); ok && !s.oneIn(4) {
		index := pick(s.generator, "$0", "$0", "$0", "$1 - 1 - $0", "i64.max 0 ($0 - 1)", "i64.min ($1 - 1) ($0 + 2)", "($0 + 1) % $1", "$0 / 2")
		if s.reckless && s.oneIn(3) {
			index = pick(s.generator, "$0 + 1", "$0 - 1", "$1 - $0", "i64.min $1 ($0 + 1)", "2 * $0", "($0 - 1) %% $1")
		}
		return form(row, "@["+index+"]", words(v.name, size), array)
	}
	s.fuel = 0
	index := plain(scalar(prim.I64), number(prim.I64, s.IntN(9)))
	if v, ok := s.find(func(v variable) bool { return len(v.kind.sizes) == 0 }); ok {
		index = converted(plain(v.kind, v.name), prim.I64)
	}
	return form(row, "if $0 == 0 then $1 else @[@ % $0]", words(size, row.filled(number(row.elem, 2))), array, index)
}

// converted keeps floats small and whole.
func converted(t *term, to prim.Type) *term {
	from := t.kind.elem
	switch {
	case from == to:
		return t
	case from.IsFloat():
		return converted(form(scalar(prim.I32), "i32.$0 @", words(from.String()), t), to)
	case to.IsFloat():
		return form(scalar(to), "$0.i8 (i8.$1 @)", words(to.String(), from.String()), t)
	}
	return form(scalar(to), "$0.$1 @", words(to.String(), from.String()), t)
}

// tamed makes the floats in the result of arithmetic small again.
func tamed(t *term) *term {
	if !t.kind.elem.IsFloat() {
		return t
	}
	shrink := fmt.Sprintf("(i32.%[1]v >-> i8.i32 >-> %[1]v.i8)", t.kind.elem)
	for range t.kind.sizes {
		shrink = "(map " + shrink + ")"
	}
	return form(t.kind, shrink+" @", nil, t)
}
