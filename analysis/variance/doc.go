// Package variance says how a value differs between the points of a parallel construct
// or the iterations of a loop. In
//
//	segMap i < n, j < m { row = i * 4; k = row + j; x = xs[k] }
//
// row is invariant in j, k has stride 1 in j and 4 in i, and x varies with both by no
// rule. [Inside] only tells what the construct binds from what it does not.
package variance
