// Package effects says what a statement does. It is the one classification of
// expressions, and a pass states what it can deal with as a set:
//
//	effects.Only(body, effects.Scalar|effects.Loads) // arithmetic, branches and reads
//	effects.Any(body, effects.Asserts|effects.Calls) // it may report a failure
//
// So a new kind of expression needs only a row in Of, and passes refuse what they do
// not list.
package effects
