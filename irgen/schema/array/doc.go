// Package array is the schema of the array IR, from which irgen writes the
// *_gen.go files of package ir. See package irgen for the schema language.
//
//ir:text
//ir:package github.com/futhgo/futhgo/ir
package array

// Def and Use both become Name. A Def binds a name, and a Use refers to one.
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

//ir:extern *github.com/futhgo/futhgo/ir/imp.Signature
type Signature struct{}
