// Package ir is the array IR, in which a program stays from the front end until
// it is lowered to the imperative IR of package imp.
//
// It is first-order and in A-normal form: every operand is an [Atom], every value
// a scalar or a regular array of scalars, and every size an atom too. One family
// of nodes serves three stages (see [Stage]). Start reading at [Fun], [Stm] and
// [Sweep].
//
// The nodes and their traversals, in the *_gen.go files, come from the schema in
// irgen/schema/array. Nodes are immutable: a pass makes new ones with a [Builder]
// or a [Mapper]. Package check says whether a program is well formed, and package
// interp what it means.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
package ir
