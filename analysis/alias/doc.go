// Package alias finds which arrays of a function may share memory, and which are
// consumed. It builds on [ir.AliasingOf], the rule for one expression.
//
// [Consumed] is exact, and tells what one statement or body does to the arrays
// around it. [Classes] covers a whole function in near-linear time, by treating
// aliasing as symmetric and transitive and ignoring the order of statements. That
// is what a rewrite needs to know before it lets two arrays become one. [Origins] is
// the opposite bound: the arrays that are certainly in one place.
package alias
