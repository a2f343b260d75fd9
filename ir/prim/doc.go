// Package prim holds the scalar types, values and operators that both IRs
// share, and is the one definition of what each operator computes.
package prim
