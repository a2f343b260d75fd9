// Package unused warns about local variables, parameters and local functions
// that nothing mentions. A name that starts with `_` is exempt, and so is the
// index of a `for` loop, which is often there only to count.
package unused
