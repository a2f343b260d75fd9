package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// shown returns the types of the plainest views of a variable: itself and, for a matrix,
// its transpose, a row and a column.
func shown(v variable) []kind {
	if len(v.kind.sizes) != 2 {
		return []kind{v.kind}
	}
	flipped := kind{v.kind.elem, words(v.kind.sizes[1], v.kind.sizes[0])}
	return []kind{v.kind, flipped, v.kind.row(), flipped.row()}
}

// viewKind picks a type of this rank that a view can have.
func (s scope) viewKind(elem prim.Type, rank int) (kind, bool) {
	v, ok := s.find(func(v variable) bool { return v.kind.elem == elem && len(v.kind.sizes) >= rank })
	if !ok {
		return kind{}, false
	}
	return pick(s.generator, slices.DeleteFunc(shown(v), func(k kind) bool { return len(k.sizes) != rank })...), true
}

// anyViewKind is mostly that of a vector.
func (s scope) anyViewKind(elem prim.Type) (kind, bool) {
	if k, ok := s.viewKind(elem, 2); ok && s.oneIn(3) {
		return k, true
	}
	return s.viewKind(elem, 1)
}

func (s scope) canView(k kind) bool {
	return slices.ContainsFunc(s.variables, func(v variable) bool { return slices.ContainsFunc(shown(v), k.same) })
}

// view makes an array that only shows elements of variables. canView must hold.
func (s scope) view(k kind) *term {
	rules := []rule{plainView, plainView, eitherView, eitherView, eitherView, walkedView, swappedViews, calledView, payloadView, reversedView, rowOfView}
	if !s.fancyViews && !s.oneIn(6) {
		return plainView(s, k)
	}
	return s.apply(rules, k, plainView)
}

func plainView(s scope, k kind) *term {
	v, _ := s.find(func(v variable) bool { return slices.ContainsFunc(shown(v), k.same) })
	switch slices.IndexFunc(shown(v), k.same) {
	case 0:
		return plain(k, v.name)
	case 1:
		return plain(k, "transpose "+v.name)
	case 2:
		return form(k, "$0[@]", words(v.name), s.below(v.kind.sizes[0]))
	}
	return form(k, "(transpose $0)[@]", words(v.name), s.below(v.kind.sizes[1]))
}

func eitherView(s scope, k kind) *term {
	template := pick(s.generator, "if @ then @ else @", "if @ then @ else @", "match i64.bool @ case 0 -> @ case _ -> @")
	return form(k, template, nil, s.test(), s.view(k), s.view(k))
}

// walkedView is the state of a loop that goes from view to view.
func walkedView(s scope, k kind) *term {
	trips := s.long(scalar(k.elem))
	inner, index := s.counting(trips)
	inner, state := inner.bind(k)
	return form(k, "loop ($0: $3) = @ for $1 < $2 do\n @", words(state, index, trips, k.String()), s.view(k), inner.view(k))
}

func swappedViews(s scope, k kind) *term {
	return form(k, "(loop (one: $0, other: $0) = (@, @) for _trip < @ % 3 do (other, one)).0", words(k.String()), s.view(k), s.view(k), s.position())
}

func calledView(s scope, k kind) *term {
	f := s.helper(k)
	own := f.scope.variables[0].kind
	inner, other := f.scope.bind(own)
	f.params += fmt.Sprintf(" (%s: %v)", other, own)
	s.define(f, "#[noinline]\n", own.String(), eitherView(inner, own))
	return form(k, "$0 @ @ @", words(f.name), s.view(k), s.position(), s.view(k))
}

func payloadView(s scope, k kind) *term {
	return form(k, "match (if @ then #some @ else #none) : #some ($0) | #none\n case #some found -> found\n case #none -> @",
		words(k.String()), s.test(), s.view(k), s.view(k))
}

func reversedView(s scope, k kind) *term { return form(k, "reverse @", nil, s.view(k)) }

func rowOfView(s scope, k kind) *term {
	matrix, ok := s.viewKind(k.elem, 2)
	if !ok || !matrix.row().same(k) {
		return nil
	}
	return form(k, "@[@]", nil, s.view(matrix), s.below(matrix.sizes[0]))
}

func cell(s scope, k kind) *term {
	array, ok := s.anyViewKind(k.elem)
	if !ok {
		return nil
	}
	s.fuel++
	return s.cellOf(s.view(array))
}

// reading makes a scalar that reads the array which was bound last.
func (s scope) reading(k kind) *term {
	v := s.variables[len(s.variables)-1]
	if len(v.kind.sizes) == 1 && s.affords(v.kind.sizes...) && s.oneIn(2) {
		s.charge(v.kind.sizes, oneStep)
		return mixedWith(s, s.reduced(plain(v.kind, v.name)))
	}
	return mixedWith(s, s.cellOf(plain(k.within(v.kind.sizes...), v.name)))
}

func namedView(s scope, k kind) *term {
	array, ok := s.anyViewKind(k.elem)
	if !ok {
		return nil
	}
	inner, name := s.bind(array)
	return form(k, "let $0 = @\n in @", words(name), s.view(array), inner.reading(k))
}

func optionalView(s scope, k kind) *term {
	array, ok := s.anyViewKind(k.elem)
	if !ok {
		return nil
	}
	inner, name := s.bind(array)
	return form(k, "match (if @ then #some @ else #none) : #some ($1) | #none\n case #some $0 -> @\n case #none -> @",
		words(name, array.String()), s.test(), s.view(array), inner.reading(k), atom(s, k))
}

// withPart binds a vector whose size is at most like another, and reads it.
func (s scope) withPart(k kind, like string, part *term) *term {
	inner, size := s.sized(like)
	inner, name := inner.bind(k.within(size))
	return form(k, "let part = @ let $0 = length part let $1 = part :> [$0]$2\n in @", words(size, name, k.String()), part, inner.reading(k))
}

// namedSlice reads a part of a vector, which is never empty.
func namedSlice(s scope, k kind) *term {
	whole, ok := s.viewKind(k.elem, 1)
	if !ok {
		return nil
	}
	part := pick(s.generator, "whole[at:]", "whole[:at + 1]", "whole[at::2]", "if which then whole[:at + 1] else whole[at:]",
		"loop rest = whole[at:] for _trip < 2 do if which then rest[length rest / 2:] else rest[::2]")
	return s.withPart(k, whole.sizes[0], form(kind{}, "let (whole, at, which) = (@, @, @) in "+part, nil, s.view(whole), s.below(whole.sizes[0]), s.test()))
}

// namedWindow reads a part of a matrix as a vector.
func namedWindow(s scope, k kind) *term {
	whole, ok := s.viewKind(k.elem, 2)
	if !ok {
		return nil
	}
	like := "q"
	if i := slices.IndexFunc(whole.sizes, isConstant); i >= 0 {
		like = whole.sizes[1-i]
	}
	part := pick(s.generator, "whole[top:, left:]", "whole[:, :left + 1]", "whole[::2, left:]", "(transpose whole)")
	return s.withPart(k, like, form(kind{}, "let (whole, top, left) = (@, @, @) in flatten "+part, nil,
		s.view(whole), s.below(whole.sizes[0]), s.below(whole.sizes[1])))
}

func isConstant(size string) bool {
	_, err := strconv.Atoi(size)
	return err == nil
}

// isSmall reports whether a size is bounded by a constant.
func isSmall(size string) bool { return isConstant(size) || strings.HasPrefix(size, "s_") }

// helper is a function in the making, of an array and an integer.
type helper struct {
	// scope is that of its body. The first variable is the array.
	scope                 scope
	name, array, position string
	sizes, params         string
}

func (s scope) helper(array kind) helper {
	f := helper{name: s.fresh("fun")}
	array.sizes = slices.Clone(array.sizes)
	for d, size := range array.sizes {
		if !isConstant(size) {
			array.sizes[d] = s.fresh(size[:1] + "_")
			f.sizes += " [" + array.sizes[d] + "]"
		}
	}
	s.variables = nil
	s, f.array = s.bind(array)
	f.scope, f.position = s.bind(scalar(prim.I64))
	f.params = fmt.Sprintf("(%s: %v) (%s: i64)", f.array, array, f.position)
	return f
}

func (g *generator) define(f helper, attributes, returns string, body *term) {
	heading := fmt.Sprintf("%sdef %s%s %s : %s", attributes, f.name, f.sizes, f.params, returns)
	g.helpers = append(g.helpers, definition{f.name, heading, []*term{body}})
}
