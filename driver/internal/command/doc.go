// Package command is futhgo's command line, a file for each command. docs/cli.md is
// its reference.
//
// The same binary is also every executable that it compiles: if [Main] finds a
// program appended to its own file, it takes the run flags and runs that.
//
// A command returns an error, and exit.go alone turns errors into text and exit codes.
package command
