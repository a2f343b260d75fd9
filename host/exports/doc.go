// Package exports describes what a compiled program offers its callers: entry points, their
// types, and the operations on values of those types. The server, the Go API and the C API
// all stand on it.
//
//	program := exports.Of(compiled)
//	point, err := exports.Assemble(context, program.Type("point"), []exports.Value{x, y})
//	field, err := point.Project("x")
//
// A [Value] is a type and its leaves, the scalars and arrays that it consists of. An array
// of records is a record of arrays, so projecting and zipping copy nothing.
//
// What takes a *host.Context and returns a Value gives it holds of its own, which the caller
// frees. What takes none returns a view, which lasts as long as its source unless it is shared.
package exports
