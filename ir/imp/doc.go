// Package imp is the imperative IR: host code and kernels with mutable
// variables, explicit memory and structured control flow. A [Program] is what
// the compiler produces and the run time executes, on any device.
//
// The nodes and their traversals, in the *_gen.go files, come from the schema in
// irgen/schema/imperative. The text form is also the stored form.
package imp
