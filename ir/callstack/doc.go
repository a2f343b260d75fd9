// Package callstack bounds the recursion of a running program, alike in the
// interpreter and on the host.
package callstack
