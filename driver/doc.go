// Package driver puts the compiler together. Its parts are internal:
//
//   - pipeline is the table of passes, from a file to an imperative program;
//   - machine runs a program on a device or in the interpreter, behind one interface;
//   - testblock reads the test blocks of a Futhark file, and tester runs them;
//   - command is the command line, which cmd/futhgo only calls.
//
// The tests in this folder are those of the whole system. To add one, put a program
// with test blocks in testdata/programs, or a script in testdata/script.
package driver
