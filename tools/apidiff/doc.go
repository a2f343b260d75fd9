// Apidiff compares what the working tree offers its users with what a commit did, and fails
// if a program that was written against the commit could break. `make api-diff BASE=v0.1.0`
// runs it in the root of the checkout.
//
// The stable Go packages, those of the module driver, are compared by golang.org/x/exp/apidiff.
// Commands, flags and stored formats are compared as the lines that
// driver/internal/cmd/surface prints in each tree: one that is gone is a break.
package main
