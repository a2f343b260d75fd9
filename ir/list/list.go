// Package list has the operations on slices that passes need and package slices lacks.
// None changes a slice that it is given.
package list

import (
	"cmp"
	"slices"
)

// Map returns what f makes of each element.
func Map[T, U any](xs []T, f func(T) U) []U {
	ys := slices.Grow([]U(nil), len(xs))
	for _, x := range xs {
		ys = append(ys, f(x))
	}
	return slices.Clip(ys)
}

// Roomy is slices.Grow for a list that is built bit by bit. It doubles the room, where append adds
// only a quarter to that of a long list, and so copies each element five times.
func Roomy[S ~[]T, T any](xs S, n int) S {
	if len(xs)+n <= cap(xs) {
		return xs
	}
	return append(make(S, 0, 2*len(xs)+n), xs...)
}

// FlatMap returns the lists that f makes of the elements, end to end.
func FlatMap[T, U any](xs []T, f func(T) []U) (ys []U) {
	for _, x := range xs {
		ys = append(ys, f(x)...)
	}
	return ys
}

// Filter returns the elements that pass a test.
func Filter[T any](xs []T, test func(T) bool) (passed []T) {
	for _, x := range xs {
		if test(x) {
			passed = append(passed, x)
		}
	}
	return passed
}

// Positions returns those of the elements that pass a test.
func Positions[T any](xs []T, test func(T) bool) (positions []int) {
	for i, x := range xs {
		if test(x) {
			positions = append(positions, i)
		}
	}
	return positions
}

// All reports whether every element passes a test.
func All[T any](xs []T, test func(T) bool) bool {
	return !slices.ContainsFunc(xs, func(x T) bool { return !test(x) })
}

// Set returns the set of the elements.
func Set[T comparable](xs []T) map[T]bool {
	set := make(map[T]bool, len(xs))
	Assign(set, xs, true)
	return set
}

// Assign gives all the keys one value in a map.
func Assign[M ~map[K]V, K comparable, V any](m M, keys []K, value V) {
	for _, key := range keys {
		m[key] = value
	}
}

// SortedSet returns the elements of all the lists in ascending order, each once.
func SortedSet[T cmp.Ordered](lists ...[]T) []T {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// AppendNew is append for those of more that xs does not have yet.
func AppendNew[T comparable](xs []T, more ...T) []T {
	for _, x := range more {
		if !slices.Contains(xs, x) {
			xs = append(xs, x)
		}
	}
	return xs
}

// Without returns the elements that are not among the others.
func Without[T comparable](xs []T, others ...T) []T {
	return Filter(xs, func(x T) bool { return !slices.Contains(others, x) })
}
