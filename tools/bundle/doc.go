// Package bundle holds the scripts of `make gpu-bundle`, and their tests. pack.sh makes the
// folder; run.sh, which goes into it, runs the tests and benchmarks on another machine; and
// drivers.sh supplies the loaders and ICD files that are missing there. peer.sh builds the
// reference compiler's programs there, from the C that was packed.
package bundle
