// Package check tells whether a program keeps the rules of the array IR. It runs
// between passes, so that a broken invariant is blamed on the pass that broke it.
//
// Each function is walked twice, in time linear in its size. The first walk
// checks scopes, types and, at the mem stage, places. Sizes match atom by atom;
// where values meet binders (a call, a branch, a loop, a return) each binder's
// type is read with the earlier binders replaced by their values, which is all
// there is to existential sizes. The second walk checks consumption, by the rule
// of ir.AliasingOf. An [OverlapFinder] makes that walk alone, for the front end.
//
// What depends on values, such as a reshape's element count or whether two live
// arrays overlap in a block, is left to package interp.
package check
