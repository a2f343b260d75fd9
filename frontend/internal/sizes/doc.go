// Package sizes is the second of the two phases that check a definition. It
// walks the tree that package infer has built, in which the structure of every
// type is known, and works out the sizes.
//
// A size variable is one of three things. A named one is a variable of the
// program. A flexible one is a size yet to be inferred: a [] in an annotation, or
// a size parameter at a use of its function. An unknown one stands for a size
// that cannot be expressed, such as that of the result of filter, and is equal
// only to itself. Sizes are compared as expressions, without arithmetic.
//
// Every variable carries the time at which it came to be. A flexible size cannot
// be solved with a name that is bound later, which keeps names in their scopes.
// Unknown sizes are exempt, and are checked afterwards by the causality rule.
//
// A type whose sizes are all still open is a lazy variable, which knows its
// structure but unfolds only on demand. That lets it take over another type whole,
// and lets a lifted type parameter stand for a type with existential sizes.
//
// A size in a function's parameter becomes a per-call size where the function fills a
// dependent function type; see percall.go.
//
// Some choices cannot be made from what is known at that point, so [Def] may try a
// definition several times. An error is always that of the first try.
package sizes
