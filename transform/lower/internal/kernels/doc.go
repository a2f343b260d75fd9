// Package kernels holds the parallel algorithms: map, reduce, scan, histogram,
// copy and transposition. Each function writes host code that chooses a strategy
// from the sizes and the device, and the kernels that it launches. The program's
// own code comes in as closures, so nothing here knows the array IR.
//
// Where a GPU and a CPU need different code, each has a function of its own, whose name
// ends in OnGPU or OnCPU. Start with mapOnGPU, in map.go. A [Group] runs the same operations
// inside one workgroup, and [MapByTiles] tiles a map whose points share what they read.
//
// Some terms:
//
//   - A point is one tuple of indices in an iteration space (space.go).
//   - A team is some neighbouring threads of a group that reduce one segment, or one part
//     of it (team.go). A lane is a thread's number in its team.
//   - A grain is the number of points that a group gets on a CPU.
//   - A constant of the kernel is a value that the specialiser can fold: it depends only on
//     statics, device queries and the group size. A branch on one costs nothing.
//
// All kernels but those of a Group or of tiles keep to these rules:
//
//   - A barrier or shuffle is under no condition but a constant of the kernel, and all
//     threads leave a loop around one together. Work is predicated instead.
//   - No group waits for another without a bound, since few devices guarantee forward
//     progress between groups.
//   - A thread that has failed still reaches every barrier and returns every lock, and
//     hands the others neutral elements rather than garbage.
//   - The group size does not follow the data, and a static takes few values, since
//     a driver builds a kernel anew for each.
//   - Each kernel has one copy of the mapped body, unless that is [Light].
//
// docs/kernels.md says when each strategy is taken.
package kernels
