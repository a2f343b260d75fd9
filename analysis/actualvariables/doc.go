// Package actualvariables says which variables must move if an array is given another
// place, or that it is pinned and why. It works at the mem stage.
//
// They are all the arrays in its block, and each is there for a reason that also
// gives its new place:
//
//   - An update, a scatter or a histogram is where the array that it consumes is.
//   - A loop that keeps an array in one place ties together the initial value, the
//     state, what the body yields, and the result.
//   - A branch whose arms agree on a place ties its result to both. One that
//     returns its own memory starts a set, and whoever moves that must make the arms
//     deliver to the new place.
//   - A view follows the array that it views. The copied array may itself be a
//     transpose or a reshape, since those can be undone to place their root; a slice
//     cannot.
//   - Any further fresh array is a refill of a buffer, and goes where the first does.
//
// The relation is transitive, and one pinned variable pins them all.
package actualvariables
