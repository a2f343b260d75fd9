// Package flatten rewrites irregular nests, whose inner sizes differ between the
// points of a map, as regular constructs over the concatenated data. It stays at
// the soacs stage, so extraction sees only nests that it has kernels for.
//
//	rs = sweep i < n { k = ks[i]; ys = sweep j < k { f(i, j) }; g(ys) }
//
// becomes
//
//	ends = sweep i < n scanning (+) { ks[i] }
//	data = sweep p < ends[n-1] { i = the segment of p; j = p - ends[i-1]; f(i, j) }
//	rs   = sweep i < n { k = ks[i]; ys = data[ends[i-1] : k]; g(ys) }
//
// Code runs in a space: a flat range of points, each of which can find the point of
// the parent space that it belongs to. An inner construct makes a space of all its
// elements, a branch one of the points that take each arm, and a loop one of those
// that are still running. A function with several calls gets a lifted version, which takes
// a whole space in one call (lift.go). A loop that is better off in threads gets room for
// its arrays from a first pass (threads.go). Tail recursion becomes a loop (tails.go), and so does
// other sequential recursion, with a stack (stack.go). The rest is lifted, with one call for
// each level (strands.go). An array that a branch or loop only updates stays where it is (inplace.go).
//
// The body of a nest is distributed as that of a regular one is (package distribute).
// Whatever is regular stays as it was written, and only the statements that package
// regularity objects to are taken apart. A nest that threads could run as it is keeps that version too, for when
// its inner widths turn out short or even (versions.go). If all that is irregular in it
// is one reduction of scalars, it is not taken apart at all (folds.go).
//
// It leaves alone a nest whose only irregular widths are small, or change from one
// trip of a sequential loop to the next, and need no memory.
//
// # What becomes of a construct
//
// Only the irregular statements of a nest are taken apart. The rest stay together, and get the usual
// versions.
//
// Inside a map | becomes:
//
//   - a slice, transpose or other view | nothing
//   - `iota`, `replicate`, `map`, `concat`, `copy`, an array literal | one map over all elements
//   - `scan` | one segmented scan
//   - `reduce` of scalars, with no array made for an element and the same operator at all points | one map,
//     which shares its long rows
//   - any other `reduce` | a thread folds a segment of up to 128 elements; a longer one is cut into pieces
//     of 128, and a scan combines those
//   - an update, `scatter`, a histogram | one scatter or histogram, in place
//   - `filter`, `partition` | their scan and scatter
//   - `flatmap`, also outside a map | a map whose results lie end to end; its function runs once for each
//     element
//   - an accumulator | one for all points, if its operator is arithmetic on scalars or on each element of a row;
//     otherwise a loop of updates
//   - an operator on ragged arrays, or one that makes them | an operator on columns if it is like `map2
//     (+)`; otherwise rounds of plain maps
//   - a branch | a partition of the points, and each arm over its own
//   - a loop | a loop of the host, over the points that are still running; or see loops in threads
//   - a call | inlined if no other nest has one, and else a call of a lifted function; or see recursion
//
// A scan of the sizes gives each segment its offset. An element finds its segment by a binary search
// between the segments of two neighbouring entries in a table, which has one entry for every 32 elements.
// So there are no flag or index arrays, and the search takes no step inside a long segment. The host waits
// once for each total size. Sizes saturate at 2⁶⁰, so a sum or product that would wrap around is an
// out-of-memory error.
//
// # Short and even rows
//
// Other nests that need no memory for their rows, such as one with two irregular reductions, could also
// give each row to a thread as it is. That version is kept, and the choice is made at run time. The first
// three cases apply to sparse products too.
//
// The irregular widths are | the nest runs:
//
//   - at most 128 by their form, as in `n % 8` or `i64.min 16 n` | in threads; nothing is added
//   - bounded by a value from outside that turns out at most 128 | in threads; the host compares
//   - different in each trip of an inner loop | in threads
//   - computed by arithmetic, reads and branches | as a reduction over the widths decides: in threads if
//     the largest is at most 128, or if their sum ÷ the largest reaches the nest's threshold `even`
//   - computed by more than that | flattened
//
// `#[flattening(only_inner)]` and `no_outer` always flatten. `#[flattening(sequentialise_nonuniform)]` and
// `#[sequential_inner]` on the outer map, or `#[sequential]` on the inner construct, leave the work to
// threads wherever those can get their memory.
//
// # Loops in threads
//
// A loop over arrays whose sizes differ between points, but not between trips, can run in one thread for
// each point. It does if it holds no parallelism, or for those points whose arrays have at most 1,024
// elements together. Inside another loop, it updates large arrays where they are if its own arrays are
// known to be short. Otherwise only the points whose arrays have at most 128 elements run in threads, since
// those copy what they update.
//
// A loop also runs in threads for the points whose parallel steps each have at most 128 elements, unless it
// has arrays and is inside another loop.
//
// A first pass computes the room that each point needs. The points then run in classes, the largest first,
// and all in a class get the same room. A class takes the points that need at least a quarter of the most,
// or all that are left once that wastes no more. Unlike offsets from a scan, this interleaves the threads'
// memory on a GPU, and threads that run together take about as long.
//
// # Lifted functions
//
// A function that nests call from several places is lifted once: it gets a version that takes the arguments
// of all points in one call of the host. So the code grows with the source, and not with the number of
// calls. Arrays are passed as a vector and a column of offsets, and an argument on which all points agree
// is passed as it is.
//
// A function with several calls under maps | is lifted:
//
//   - in an irregular nest | if it holds about two scans, or more; a scatter or reduction counts a third of
//     one, and a loop over arrays or a branch that decides a size one
//   - in a regular nest | if it holds parallelism, and its copies would add more than 48 kernels
//
// A lifted function, and any nest of more than 10 constructs, computes its offsets, partitions and largest
// sizes by calling routines that the whole program shares. That costs one small launch each time, and saves
// the code of a scan.
//
// # Updates
//
// An array that a branch or loop only updates stays in the vector that holds the arrays of all points. Each
// arm or trip writes the parts of its own points, so a point that skips an arm or has left a loop costs
// nothing. A branch without parallelism, or such a loop inside another, is one kernel whose threads update
// their parts.
//
// # Recursion
//
// At most **100,000 calls** may be in progress, on every backend. One more is the error `recursion is
// deeper than the limit of 100000 calls`, after which the context is still usable.
//
// No kernel recurses. Under a map, the launches grow with the depth of the recursion at most.
//
// The recursion is | it runs:
//
//   - only in last place, and no array changes its size from call to call | as a loop, also in a thread;
//     the limit applies to its trips
//   - under a map, without parallelism, and passes and returns only scalars and views | in threads, each
//     with a stack; on scalars alone and for fewer than 16 points, on the host
//   - otherwise under a map, or through `map` or `flatmap` | level by level
//   - by independent calls in one body, as in `sort low ++ sort high`, of a function that holds parallelism
//     and consumes no argument | level by level, even outside a map
//   - otherwise | on the host
//
// A stack has room for 32 calls at first. The points that overflow it start again with 8 times as much, so
// there are 5 rounds at most.
//
// Level by level means that the function is lifted, and that one call of the host serves all calls that do
// not depend on each other: those in different arms of a branch, and independent ones in one body. A whole
// level is in memory at once, and so are the levels above it.
//
// # Limits
//
//   - A loop whose arrays change size takes several launches and waits in each trip, however small they
//     are.
//   - Recursive calls in two different loops are not merged.
//   - The interpreter, before this pass, calls the function of a `flatmap` twice for each element.
//   - Two things still become a host loop: an outermost `#[sequential]` construct whose inner sizes vary,
//     and a map that reads a `#[param]` whose default differs between points.
package flatten
