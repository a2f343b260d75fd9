package generate

import (
	"fmt"
	"slices"
)

// Sizes that are equal at run time need not be so in the types. Passes that compare
// types must then not take a coercion for the identity, nor two arrays for unlike.

// respelled returns k with one size under another name, and the text that binds that name.
func (s scope) respelled(k kind) (inner scope, other kind, binding string) {
	at := s.IntN(len(k.sizes))
	inner, size := s.sized(k.sizes[at])
	other = kind{k.elem, slices.Clone(k.sizes)}
	other.sizes[at] = size
	return inner, other, fmt.Sprintf("let %s = opaque (%s : i64) in ", size, k.sizes[at])
}

// partnerOf returns the type of a loop's second array, which changes places with one of type k.
// The binding goes before the loop.
func (s scope) partnerOf(k kind) (partner, binding string) {
	if len(k.sizes) == 0 || s.oneIn(2) {
		return k.String(), ""
	}
	_, other, binding := s.respelled(k)
	return other.String(), binding
}

// coerced makes an array under other sizes, from one that it coerces to those.
func coerced(s scope, k kind) *term {
	inner, other, binding := s.respelled(k)
	inner, name := inner.bind(other)
	inner.fuel += 2
	return form(k, binding+"let $0 = @ :> $1\n in @ :> $2", words(name, other.String(), k.String()), s.term(k), inner.term(other))
}
