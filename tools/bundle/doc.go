// Package bundle holds the scripts of `make gpu-bundle`, and their tests. pack.sh makes the
// folder; run.sh, which goes into it, runs the tests and benchmarks on another machine; and
// drivers.sh supplies the loaders and ICD files that are missing there.
package bundle
