// Package tunables gives tuning parameters the names that users store, and finds the
// parameters that a stored name means.
//
// Passes number what they make, so their names shift whenever a pass changes. [Declare]
// makes names that come from the source alone:
//
//	main.l9c3.l4c18.outer
//	main.l9c3.l4c18.map_tiles.tile_size
//	l4c18.scan.group_size
//	builtin.copy.group_size
//
// That is the entry point, the line and column of each call on the way to the construct and
// of the construct itself, and the role. The prelude's lines are left out, since they move
// between releases, and so are the names of files, which depend on the working folder. All the
// code that one construct becomes shares a parameter for each role.
//
// The path starts over in a function that is not inlined. So when a later compiler inlines
// otherwise, one of the old name and the new is the end of the other, which [Match] accepts.
package tunables
