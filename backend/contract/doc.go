// Package contract is the test suite that every backend passes. A backend's own
// tests call [Run], which drives a real device with kernels of the imperative IR,
// through the specialiser, and compares scalars with package prim.
//
// Building a kernel can take a second, so one kernel checks many things.
package contract
