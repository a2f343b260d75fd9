// Package interp is the reference interpreter of the array IR. It runs all three
// stages, so the pass that breaks a program can be found without a device.
//
//	machine := interp.New(program, interp.Options{})
//	results, err := machine.Call(program.Entries[0], arguments)
//
// It walks the IR as it stands, with a slot for each name. An array is a strided
// view of a store: slicing and transposing copy nothing, and an update writes in
// place, so a program that breaks the rules of consumption goes wrong here too.
//
// At the mem stage an array has a second view, which its place describes, of a
// real block. Every write goes to both and every read compares them. The first
// view says what the program means and the second what a device would see, so a
// wrong layout, or two live arrays in one place, is caught at the first read
// that it changes. So is a point of a map or scan that reads where another writes its
// result, and a copy that overlaps its source, whichever comes first.
//
// Unwritten memory is poison. Copies and scalar operators pass it on, since a
// device may run them on garbage without harm. It traps when it would decide
// something: a branch, an index, a size or a result of the entry point.
//
// On request it counts what a call costs (cost.go): at the soacs stage as the source
// is promised, and at the later ones as a device would pay.
//
// A fault of the program is a *source.Failure. IR that breaks its own rules, and
// so shows a bug in the compiler, gives a *Trap.
package interp
