// Package unflatten gives a map kernel the two axes that its results are about to get.
//
//	xs: [n*m]f32 = segMap k < n*m { ... k / m ... k % m ... }
//	ys: [n][m]f32 = reshape xs
//
// becomes
//
//	xs: [n][m]f32 = segMap i < n, j < m { k = i*m + j; ... i ... j ... }
//	ys: [n][m]f32 = reshape xs
//
// Later passes then see rows and columns in place of quotients, so the kernel can be
// tiled, and its result built in a part of a larger matrix. The checks of the new shape
// move ahead of the kernel. The pass gives up if a result has any other use, or if those
// checks need more than arithmetic on what is known before it.
package unflatten
