// Command mathgen precompiles the scalar library, which is written in Futhark,
// to the imperative IR that the backend embeds. Run it from the repository's
// root, or by `make generate`.
//
// It uses the front end and a small lowering of its own rather than the whole
// pipeline, for two reasons. The library's exact sums and products must reach
// the device operation for operation, and a change to an optimisation should
// not make the generated files stale.
package main
