// Package imperative is the schema of the imperative IR, from which irgen
// writes the *_gen.go files of package imp. Stored artifacts are keyed by these
// type, field and constant names: add freely, but rename and remove nothing.
//
//ir:text
//ir:package github.com/futhgo/futhgo/ir/imp
package imperative

// Def and Use both become Name. A Def declares a variable, and a Use reads or
// assigns one.
type (
	Def int32
	Use int32
)

//ir:extern github.com/futhgo/futhgo/ir/prim.Type
type PrimType struct{}

//ir:extern github.com/futhgo/futhgo/ir/prim.Op
type PrimOp struct{}

//ir:extern github.com/futhgo/futhgo/ir/prim.Value
type PrimValue struct{}

//ir:extern github.com/futhgo/futhgo/ir/source.Pos
type Pos struct{}
