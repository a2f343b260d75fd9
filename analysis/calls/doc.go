// Package calls finds the call graph of a program: which functions the entry
// points reach, through calls and through the constants that they read; which
// are recursive; and an order in which each comes after those that it needs.
package calls
