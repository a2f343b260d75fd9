// Package pack places blocks in one arena, so that those which are live at the same
// time do not overlap. Sizes are known only at a launch, so the interpreter, the
// host and whatever explains a program all call it.
//
//	live:  {wide} {b, c}        wide: 2048 bytes at 0
//	sizes: 2048, 1024, 1024     b: 1024 at 0, c: 1024 at 1024
//
// The best packing is NP-hard to find. This one puts each part at the lowest offset
// that is free, and tries several orders of the parts until one meets the floor.
// The first order is that of a graph colouring, so it never does worse than that.
package pack
