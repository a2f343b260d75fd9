// Package infer is the first of the two phases that check a definition. It
// resolves names, removes sugar, builds the typed tree and infers every type up
// to sizes, by Hindley-Milner unification. Package sizes then fills those in.
//
// A type variable can be constrained to a set of primitive types (literals and
// overloaded operators), to records with certain fields, to sums with certain
// constructors, to types with equality, and to a degree of liftedness. At the end
// of a top-level definition numbers take their default types, the free variables
// of its type become type parameters, and other open constraints are errors.
// Local functions are polymorphic only in the type parameters that they declare.
//
// The types that this phase leaves in the tree may hold variables and
// meaningless sizes; read them through [Facts.Skeleton].
package infer
