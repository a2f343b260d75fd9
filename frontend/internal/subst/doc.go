// Package subst copies types and typed trees while replacing parts of them, and
// answers the questions about sizes that substitution raises: which variables a
// size mentions, whether two sizes are the same, and which sizes can be read
// from a value.
//
// One traversal, [Mapper], serves instantiation of polymorphic types, expansion
// of abbreviations, application of parametric modules and linking.
package subst
