package link

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Table has the origin of each module-level value, abstract type and parametric
// module, by its ID. Intrinsics are not in it.
type Table map[int]Origin

// Origin says which construct a name belongs to, and what it means there.
type Origin struct {
	Owner  *scope.Binder // nil outside of parametric modules and module types
	Source Source        // nil for a placeholder of a module type
}

// Source is the meaning of a name.
//
//sumtype:decl
type Source interface{ isSource() }

// Defined is a value with a definition.
type Defined struct{ Def *typed.Def }

// HiddenSize is an unknown size in the type of a constant.
type HiddenSize struct{ Size *typed.Binding }

// ValueAlias is a value of a module type. Target uses its implementation, in
// terms of the type and size parameters of Spec.
type ValueAlias struct {
	Spec   *typed.Binding
	Target *typed.Var
}

// TypeAlias is an abstract type with its implementation.
type TypeAlias struct{ Def *scope.TypeDef }

// Functor is a parametric module.
type Functor struct {
	Span        diag.Span
	Param, Body *scope.Binder
	// Results is set for one that adapts another to a module type. It has the
	// sources of the placeholders in that type's result.
	Results map[int]Source
}

// Parameter is a name in the parameter of a Functor.
type Parameter struct{ Key int }

// Applied is a name in the result of an Application, where it was Inner.
type Applied struct {
	Application *Application
	Inner       int
}

// Application applies a parametric module. Args has the source of each Parameter by its key.
type Application struct {
	Functor int
	Args    map[int]Source
}

func (Defined) isSource()    {}
func (HiddenSize) isSource() {}
func (ValueAlias) isSource() {}
func (TypeAlias) isSource()  {}
func (*Functor) isSource()   {}
func (Parameter) isSource()  {}
func (Applied) isSource()    {}
