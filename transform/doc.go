// Package transform runs passes over the array IR. Each pass is a package below
// this one, which exports a [Pass]; the driver lists them in one table and hands
// it to [Context.Run].
//
// A pass never changes its input. It works on one function at a time through
// [Context.EachFun], or on one kernel through [Context.EachKernel]. Those run in
// parallel and write each result to its own slot, and new names are numbered in program
// order, so neither the output nor the error depends on the number of jobs.
//
// A pass fails in one of two ways. [Unsupported] tells the user what the program
// asks for that cannot be compiled. Anything else, a panic included, is a bug in
// the compiler and becomes an [InternalError].
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
package transform
