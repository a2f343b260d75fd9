// Package toy is the schema of a small expression language.
//
//ir:package toy
package toy

type (
	Def int32
	Use int32
)

type Stage uint8

const (
	Early Stage = iota
	Late
)

type Exp interface{}

//ir:variant Exp
type Num struct{ Value int }

//ir:variant Exp
type Var struct{ Name Use }

//ir:variant Exp
type Sum struct{ Terms []Exp }
