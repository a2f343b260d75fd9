// Command mathgen precompiles the scalar library, which is written in Futhark,
// to the imperative IR that the backend embeds. Run it from the repository's
// root, or by `make generate`.
//
// It inlines, simplifies and lowers as the compiler does. None of that reorders or fuses
// operations on floats, so the library's exact sums and products reach the device as written.
package main
