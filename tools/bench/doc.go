// Command bench times the programs in benchmarks/ on both APIs, checks their results, and
// prints the tables of docs/performance.md. `make bench` runs it, in the root of the
// repository, and passes it $(BENCHFLAGS):
//
//	make bench BENCHFLAGS='-runs 3 scan matmul'
//
// If $FUTHARK names the reference compiler, the peer, its builds run beside ours, and its
// `c` build decides what is right. Otherwise our two APIs must agree. The command fails if
// one of our builds fails or is wrong; a fault of the peer's is only a note under the table.
//
// program.go reads the inputs from test blocks, build.go makes the executables, measure.go
// runs them, compare.go judges their results, and table.go prints. The other tables have
// files of their own: count.go with trace.go, first.go and scaling.go.
package main
