// Package inplace removes the copies that stand between an array and its update in place.
//
// A copy that is only read, and only before its source is overwritten, goes (copies.go). The
// arrays that zip makes for a reduction are such copies:
//
//	c = copy s;  i = argmax c;  s with [i] = x        becomes        i = argmax s;  s with [i] = x
//
// A loop's state that some trips leave where it is stays there in all of them (state.go). Under a
// map, each point has one place for it, so a trip that changes nothing would otherwise copy it:
//
//	for t < n, a = xs { if rare then map f a else a }
//	for t < n, a = copy xs { if rare then a with [:] = map f a else a }
//
// The same goes, on the host too, for state that every trip copies while it has no other use.
//
// Arrays that a loop exchanges or updates through coercions first get one type, so that they can keep their places (sizes.go).
//
// The pass gives up on state that is read after the point where it would be overwritten, and on
// a branch that chooses an array made before it, which package views passes on instead.
package inplace
