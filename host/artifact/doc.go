// Package artifact is the stored form of a compiled program, and the stand-alone
// executable that carries one.
//
// An artifact is a header, a blank line and the program in imp's text form:
//
//	futhgo artifact 1
//	backend: auto
//	interface: server
//
//	...
//
// With a field "zstd", the program is compressed.
//
// A reader takes every version up to its own, and ignores header fields that it does not
// know. The version rises in each release that adds to what a program may contain, so that
// an older run time says so and does not take the text for damaged.
package artifact
