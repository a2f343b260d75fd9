// Command bench times the programs in benchmarks/ on both APIs, checks their results, and
// prints tables such as that of docs/performance.md. `make bench` runs it, in the root of the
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
//
// # Method
//
// Counts (`counts`). A small C library, preloaded into our OpenCL build and into the peer's, records their
// calls to the driver in one run that prints nothing. Building it needs a C compiler. The peer's set-up,
// measured by a run without arguments, is taken off its figures; nothing is taken off ours.
//
// Figure | is:
//
//   - a launch | a kernel, or a copy or fill within the device
//   - a wait | a blocking call, if a launch or a read was queued since the last one; those after the last
//     launch count as one
//   - peak memory | the most bytes held from the driver at once, with the arguments and whatever a pool
//     keeps
//
// Loads and stores (`traffic`) are the bytes of global memory in Oclgrind's instruction counts, on the
// `small` inputs. An atomic or a copy counts as both. Oclgrind poses as a GPU, so the GPU strategies run.
// Both compilers get groups of 256, tiles of 16 × 16 threads with 4 × 4 results each, and a threshold of
// 256 for outer versions.
//
// Source to first result (`first`) is the wall time of `futhgo run`, and of `futhark opencl` followed by
// its executable with `--cache-file`, on the `tiny` input. Each runs twice with its own folder for every
// cache, the driver's included, which is empty the first time.
//
// Scaling (`scaling`) compiles generated programs: 20 and 200 different stages, each with nested maps, a
// reduction, a scan and a loop, and a chain of 40 functions that each call the next twice.
package main
