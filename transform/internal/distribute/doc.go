// Package distribute is map distribution, also known as map fission: it splits the body of a
// nest of maps at each statement that needs kernels of its own.
//
//	sweep i < n { k = m*2; x = xs[i]; a = f(x); s = sweep j < k, reduce + { g(a, j) }; h(x, s) }
//
// becomes
//
//	k  = m*2                                     hoisted, since it is the same at all points
//	as = over i { x = xs[i]; f(x) }              pending until the split, and then stored
//	ss = over i, j, reduce + { g(as[i], j) }     split off
//	rs = over i { x = xs[i]; h(x, ss[i]) }       x is replayed, since that is cheap
//
// Each value that varies between the points has a recipe: the code by which a thread gets it.
// A kernel is assembled from the recipes that it needs (recipes.go). What "over" and "stored"
// mean is left to a [Nest]. Package extract has one for regular nests, whose points form a
// rectangle, and package flatten one for irregular nests, whose points lie end to end.
package distribute
