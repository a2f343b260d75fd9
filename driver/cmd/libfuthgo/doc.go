// Libfuthgo is futhgo's run time as a shared library, for the C that `futhgo compile
// --c-library` writes. `make c-runtime` builds it, and docs/c.md tells how to use it.
//
// It exports the functions of internal/cabi/abi.h. Each finds its context and takes that
// one's lock (context.go), reads its arguments from C's memory (objects.go), and leaves
// the work to the packages host and host/exports. C never holds a pointer into Go's memory.
package main

// #cgo CFLAGS: -I${SRCDIR}/../../internal/cabi
import "C"

func main() {}
