// Package globals finds the device functions of a program, and the globals that
// each of them needs. A device function is one that a kernel or an operator of one
// calls, directly or through others. It needs the globals that it names, those
// that its callees need, and the sizes in their types.
//
// [Nearby] is for analyses that learn from the shapes of global arrays.
package globals
