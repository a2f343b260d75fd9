// Package tester runs the test blocks of Futhark programs, for `futhgo test` and for
// the project's own tests.
//
// [Open] reads a program and runs the front end. [Program.Run] then tries it on one
// target, all cases in one context. Inputs and expected outputs are kept, so trying
// further targets does not compute an `auto output` again.
//
// Package script evaluates `script input`, and package property tries properties.
//
// [OpenDatasets] offers the same cases to the commands that time them.
package tester
