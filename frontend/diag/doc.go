// Package diag describes problems in Futhark source, as data first and text second.
//
// A [File] holds source text and a [Span] is a range of it. Each phase of the
// front end appends a [Diagnostic] to a [List]; whoever talks to the user sorts
// the list and renders it:
//
//	sum.fut:3:13: error: `xs` is used after it was consumed
//	  3 |   in (ys, xs)
//	    |           ^^
//	  hint: update a copy instead: `copy xs`
package diag
