// Package server speaks Futhark's server protocol, through which tools such as
// `futhark test` and `futhark bench` drive a compiled program:
//
//	%%% OK
//	> restore input xs []i32
//	%%% OK
//	> call main sum xs
//	runtime: 84
//	%%% OK
//
// A variable is a value of package exports, whose arrays stay on the device (variables.go).
// It enters and leaves through a file (files.go).
// commands.go lists every command. One that fails says why
// and changes no variable, except that a failed call has still consumed its arguments.
//
// Clients older than Futhark 0.27 are served too. They ask for `outputs`, and give
// `call` a variable for each component of a tuple result.
package server
