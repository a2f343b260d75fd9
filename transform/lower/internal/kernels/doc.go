// Package kernels holds the parallel algorithms: map, reduce, scan, histogram,
// copy and transposition. Each function writes host code that chooses a strategy
// from the sizes and the device, and the kernels that it launches. The program's
// own code comes in as closures, so nothing here knows the array IR.
//
// A [Group] runs the same operations inside one workgroup, and [MapByTiles] arranges a
// map whose points share what they read. All are built from a space of points (space.go),
// a thread's stretch of them (stretch.go, fold.go), and teams of threads (team.go).
//
// All kernels but those of a Group or of tiles keep to these rules:
//
//   - A barrier or shuffle is under no condition but a constant of the kernel, and all
//     threads leave a loop around one together. Work is predicated instead.
//   - No group waits for another without a bound, since few devices promise that it
//     would ever run.
//   - A thread that has failed still meets every barrier and returns every lock, and
//     hands the others neutral elements rather than garbage.
//   - The group size does not follow the data, and a static takes few values, since
//     a driver builds a kernel anew for each.
//   - Each strategy writes the mapped body once, unless it is [Light].
//
// docs/kernels.md says when each strategy is taken.
package kernels
