// Package typed defines the semantic types and the typed tree: what the type
// checker produces, and what consumption checking, match coverage and the
// elaborator read. A tree is immutable once checked, and types, sizes and even
// expressions may be shared between nodes.
//
// # Two views of a program
//
// The checker returns every top-level definition once, as written, whether it
// stands in a file, a module or a parametric module. Abstract types are opaque
// there ([Named]), and a [Global] that comes from a module type has a type but
// no [Def]. Passes that judge the source use this view.
//
// Linking turns it into a [Program] with no trace of modules: it holds a copy of
// each definition that an entry point reaches, one per application of the
// parametric modules around it. Every Global then has a Def, uses refer straight
// to the implementation with its own type and size arguments, and the only
// Named types left are type parameters and the intrinsic acc.
//
// # Names
//
// A name is a pointer: *[Binding] for values and sizes, *[TypeName] for types.
// There is no shadowing, so one mutable table per function call can serve as
// the environment.
//
// # Sugar
//
//	a + b, a `f` b    Apply{Fun, Args: {a, b}, Infix: true}
//	a && b, a || b    If
//	(a +)             Apply with one argument
//	(+ b)             let y = b in \x -> x + y
//	(.f), (.[i])      Lambda
//	let a[i] = v      let a = a with [i] = v
//	loop p for ...    the initial value is spelt out
//	(a, b)            a record with the fields "0" and "1"
//	m.(e), (e)        e
//
// # Sizes
//
// A size is an [Exp] of type i64: a variable, a literal, or any expression that
// binds no names and consumes nothing. It can also be [AnySize]. A size may be a
// copy of an expression that the program has evaluated already, so read sizes
// from values where there is one, and evaluate a size only when it is needed.
//
// The variables in a size are ordinary i64 variables, size parameters and
// unknown sizes. They get their values in these places, and nowhere else:
//
//   - [Def].Binding.SizeParams: from the shape of an argument, where the
//     parameter's type has the variable as a whole dimension; otherwise from
//     [Var].SizeArgs.
//   - [Node].Binds: after evaluating the expression, by matching its Type against
//     the value. This covers applications, slices, ranges, branches, loops,
//     coercions and sizes that leave a scope.
//   - [Arg].Size: to the value of the argument.
//   - [Let].Sizes: by matching the pattern's type against the value.
//   - [Loop].Sizes: likewise, anew for each iteration.
//   - a [PerCall] size: by matching the type of a function's parameter against its
//     argument. No array is made from it, so it may stay unbound elsewhere.
//   - an [Unknown] whose Def is set belongs to a top-level constant: match that
//     Def's Result against the constant's value.
//
// An unknown size stays bound until the end of the enclosing branch, loop body
// or function body, which may be well after the let that it arose in.
//
// The causality rule guarantees that sizes are bound before a type needs them,
// given this order of evaluation: the arguments of an [Apply] from right to
// left and then the function; for an infix Apply the left operand, the right one
// and then the function; a let's value before its body.
//
// # Uniqueness
//
// A star is pushed down to the [Array] and [Named] leaves of the type that it
// stands on. The marks mean something in [Func].Param, in a [Result], and in the
// types of the patterns of parameters and loops, which have them as declared.
// Ignore them anywhere else. A result that is not declared has no marks: it is
// for consumption checking to infer its freshness.
package typed
