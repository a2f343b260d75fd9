package generate

import (
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// sharedRules make scalars and arrays alike.
func sharedRules() []rule {
	return []rule{binding, binding, binding, branch, indexed, reduction, reduction, forLoop, whileLoop, varyingSize, filtered, growing, sliced, flatMapped, call, hidden}
}

func binding(s scope, k kind) *term {
	value := s.term(s.anyKind(2))
	s.fuel++
	inner, name := s.bind(value.kind)
	return form(k, "let $0 = @\n in @", words(name), value, inner.term(k))
}

func branch(s scope, k kind) *term {
	return form(k, "if @ then @ else @", nil, s.condition(), s.term(k), s.term(k))
}

func indexed(s scope, k kind) *term {
	size, ok := s.size(k)
	if !ok {
		return nil
	}
	return s.rowOf(s.term(k.within(size)))
}

func reduction(s scope, k kind) *term {
	size, ok := s.size(k)
	if !ok {
		return nil
	}
	commutative := s.oneIn(2)
	name := "reduce "
	if commutative {
		name = "reduce_comm "
	}
	return tamed(form(k, name+s.operator(k, commutative)+" @", nil, s.term(k.within(size))))
}

func forLoop(s scope, k kind) *term {
	trips, ok := s.size(k)
	if !ok || s.oneIn(2) {
		trips = "3"
	}
	inner, index := s.counting(trips)
	inner, state := inner.bind(k)
	if s.oneIn(3) {
		inner, other := inner.bind(k)
		partner, binding := s.partnerOf(k)
		return form(k, binding+"(loop ($0: $4, $1: $5) = (@, @ :> $5) for $2 < $3 do let $1 = $1 :> $4 in (@, $0 :> $5)).1 :> $4",
			words(state, other, index, trips, k.String(), partner), s.term(k), s.term(k), inner.term(k))
	}
	return form(k, "loop ($0: $3) = @ for $1 < $2 do\n @", words(state, index, trips, k.String()), s.term(k), inner.term(k))
}

func whileLoop(s scope, k kind) *term {
	inner, left := s.over("3").bind(scalar(prim.I64))
	inner, state := inner.bind(k)
	return form(k, "(loop ($0, $1: $2) = (@ % 4, @) while $0 > 0 do\n ($0 - 1, @)).1", words(left, state, k.String()), s.term(scalar(prim.I64)), s.term(k), inner.term(k))
}

func varyingSize(s scope, k kind) *term {
	bound, _ := s.size(k)
	inner, size := s.sized(bound)
	inner.fuel += 2
	return form(k, "let $0 = @ % ($1 + 1)\n in @", words(size, bound), s.term(scalar(prim.I64)), inner.term(k))
}

// withExistential binds an array whose size the template decides.
func withExistential(s scope, k kind, template func(element kind) (string, []*term)) *term {
	bound, ok := s.size(scalar(k.elem))
	if !ok {
		return nil
	}
	element := scalar(s.elem())
	text, parts := template(element)
	inner, size := s.sized(bound)
	inner, name := inner.bind(element.within(size))
	inner.fuel += 2
	return form(k, "let [$0] ($1: [$0]$2) = "+text+"\n in @", words(size, name, element.String()),
		slices.Concat(parts, []*term{s.term(element.within(bound)), inner.term(k)})...)
}

func filtered(s scope, k kind) *term {
	return withExistential(s, k, func(element kind) (string, []*term) {
		inner, x := s.over("n").bind(element)
		inner.fuel = 2
		return pick(s.generator, `filter (\`+x+` -> @) @`, `(partition (\`+x+` -> @) @).1`), []*term{inner.condition()}
	})
}

func growing(s scope, k kind) *term {
	return withExistential(s, k, func(element kind) (string, []*term) {
		return "let extra = @ in loop grown = @ for _trip < 2 do grown[::2] ++ [extra]", []*term{s.term(element)}
	})
}

// sliced is a segment of an array, as a row of a sparse matrix is.
func sliced(s scope, k kind) *term {
	return withExistential(s, k, func(kind) (string, []*term) {
		const template = "let (a, b) = (@, @) let whole = @ let from = a % (length whole + 1)\n in whole[from:from + b % (length whole - from + 1)]"
		return template, []*term{s.term(scalar(prim.I64)), s.term(scalar(prim.I64))}
	})
}

func flatMapped(s scope, k kind) *term {
	return withExistential(s, k, func(element kind) (string, []*term) {
		inner, x := s.over("n").bind(element)
		inner.fuel = 2
		return `(flatmap' (\` + x + ` -> replicate (@ % 3) @) @).3`, []*term{inner.term(scalar(prim.I64)), inner.term(element)}
	})
}

func call(s scope, k kind) *term {
	if len(s.functions) == 0 || !slices.Contains(s.sizes, "n") || !s.affords("n") {
		return nil
	}
	f := pick(s.generator, s.functions...)
	if !s.affords(f.param.sizes...) || !s.affords(f.returns.sizes...) {
		return nil
	}
	s.charge(nil, f.work)
	inner, name := s.bind(f.returns)
	template := pick(s.generator, "let ($0, _, _) = $1 n m 1 (1 / (1 - §)) @\n in @", "let ($0, spare, _) = $1 n m 1 m @\n in assert (spare == m) @")
	return form(k, template, words(name, f.name), s.term(f.param), inner.term(k))
}

func hidden(s scope, k kind) *term {
	return form(k, pick(s.generator, "opaque @", "copy @", "#[sequential] @", "#[sequential_inner] @"), nil, s.term(k))
}
