// Package kernels holds the parallel algorithms: map, reduce, scan, histogram,
// copy and transposition. Each function writes host code that chooses a strategy
// from the sizes and the device, and the kernels that it launches. The program's
// own code comes in as closures, so nothing here knows the array IR.
//
// Where a GPU and a CPU need different code, each has a function of its own, whose name
// ends in OnGPU or OnCPU. Start with mapOnGPU, in map.go. A [Group] runs the same operations
// inside one workgroup, and [MapByTiles] tiles a map whose points share what they read.
//
// Some terms:
//
//   - A point is one tuple of indices in an iteration space (space.go).
//   - A team is some neighbouring threads of a group that reduce one segment, or one part
//     of it (team.go). A lane is a thread's number in its team.
//   - A grain is the number of points that a group gets on a CPU.
//   - A constant of the kernel is a value that the specialiser can fold: it depends only on
//     statics, device queries and the group size. A branch on one costs nothing.
//
// All kernels but those of a Group or of tiles keep to these rules:
//
//   - A barrier or shuffle is under no condition but a constant of the kernel, and all
//     threads leave a loop around one together. Work is predicated instead.
//   - No group waits for another without a bound, since few devices guarantee forward
//     progress between groups.
//   - A thread that has failed still reaches every barrier and returns every lock, and
//     hands the others neutral elements rather than garbage.
//   - The group size does not follow the data, and a static takes few values, since
//     a driver builds a kernel anew for each.
//   - Each kernel has one copy of the mapped body, unless that is [Light].
//
// A kernel is named by its function, its kind and a number, as in main_reduce_3; one that only a CPU runs
// ends in _cpu. Its group size is a tuning parameter: 256 unless stated below, and never more than the device
// allows. Reductions and GPU scans round it down to a power of two, and halve it until their shared memory
// fits. Capacity is the number of threads that fills the device.
//
// # Kinds of device
//
// Strategies follow properties of the device, never the name of a driver.
//
// Kind | example | groups of reductions, scans, histograms and transposes:
//
//   - GPU | Oclgrind poses as one | 256 threads, with neighbours on neighbouring elements
//   - scalar CPU, which compiles a thread as ordinary code | PoCL | one thread, with a long loop over
//     contiguous elements
//   - CPU that runs threads in SIMD lock step | lavapipe | a thread for each lane
//
// `FUTHGO_STRATEGIES=gpu` or `cpu` takes that kind's strategies on any device. The GPU strategies have been
// run only that way and under Oclgrind.
//
// On a CPU a group gets a grain of the points: an eighth of a core's share, but at least 4,096, or 32 if
// the body has a loop or a call. A light body, of up to 24 scalar statements that cannot fail, is also
// written in a loop of a constant number of iterations, so that a GPU starts several loads at once and a
// CPU vectorises.
//
// # Subgroups
//
// Threads of a subgroup combine values by shuffles, which suit any operator. Beyond a subgroup they use
// shared memory, and a device without shuffles runs the same code with subgroups of one.
// `FUTHGO_SUBGROUPS=0` asks for that.
//
// Device has | subgroup | if the driver picks another size:
//
//   - Vulkan shuffles and `VK_EXT_subgroup_size_control` | the smallest that it reports | pipelines require
//     full subgroups, and threads are numbered by them
//   - NVIDIA's OpenCL, from Pascal on | 32, by `shfl.sync` | it does not
//   - an OpenCL GPU with `cl_intel_subgroups` or `cl_khr_subgroup_shuffle` | 8 | the kernel checks, and
//     shuffles through shared memory
//
// A kernel that an OpenCL driver rejects is built again without its shuffles and float atomics. Of OpenCL's
// forms, Intel's has been run on its driver for CPUs, and NVIDIA's and Khronos's never.
//
// # Reduce
//
// A team of neighbouring threads reduces a segment or a part of one: each thread folds its share, and the
// team combines those. On a GPU a segment gets capacity ÷ segments threads, and at least a thread for every
// 4 elements, up to 32, or a thread for every 8 if the operator does not commute.
//
// Segment on a GPU | on a CPU | team | launches:
//
//   - more threads than a group, and more than 8 elements for each thread of one (1 if the body loops) |
//     longer than a grain, which is at most 65,536 | a group, several to a segment | a second, `_final`,
//     reduces the teams' results
//   - up to a group | up to a grain | a power of two, one to a segment | one, without barriers if a team
//     fits a subgroup
//   - one thread | one for each thread fits a grain | a thread, which on a CPU takes a run of segments |
//     one
//
// Shares are interleaved for a commutative operator, and otherwise contiguous. A scalar CPU has contiguous
// shares, and keeps a total in each vector lane if the operator commutes. Light operands are combined in blocks of four
// or more before they join a total, so that a processor can overlap the blocks. Several reductions over one space
// are one kernel. An empty segment gives the neutral element.
//
// # Scan
//
// A scan reads and writes memory once. Its points are cut into tiles, each with several whole segments or a
// part of one.
//
// Device | a tile is | scanned:
//
//   - GPU | a group's, with up to 15 elements a thread | in shared memory, between coalesced loads and
//     stores
//   - CPU | a thread's: whole segments if there are enough, or else its share of a grain of up to 16,384 |
//     by one loop; a part is first folded, and so comes from the cache
//
// Where there is more to do than apply the operator, a CPU with vector lanes computes 256 operands side by
// side, scans those, and consumes them side by side. Unless the operands are light and commute, it keeps the scan of a
// part, of up to 4,096 points, in private memory, and so computes each operand once. Floats with an operator that is
// no primitive are scanned in runs of four, of which only the last waits for the run before.
//
// Where segments have several parts, a fill clears a status table first. Each part publishes its total
// there, looks back for the total of all before it, and publishes that too (decoupled look-back). A GPU's
// group reads up to 128 entries at once.
//
//   - No forward progress is assumed. After a bounded number of reads, a part recomputes the missing total
//     from the scan's input (decoupled fallback). So a body may run twice for a point, and the results
//     never share memory with what it reads.
//   - No memory ordering is assumed. A total of any tuple is cut into pieces of 22 bits, and each shares an
//     atomic word with the entry's state. An entry counts only while all its words agree.
//   - On a GPU the grouping of a scan's operator depends on timing, so the last bits of floats can differ
//     between runs. On a CPU they do not.
//
// # Histogram
//
// An operator that applies `+`, `*`, `min`, `max`, `&`, `|` or `^` to each part of a tuple is split, and
// each part is updated alone.
//
// Operator | update:
//
//   - `+`, `min`, `max` on 32-bit integers; `&`, `|`, `^` on any integer or `bool` | hardware atomic
//   - `+`, `min`, `max` on 64-bit integers | hardware atomic, given 64-bit atomics; otherwise, and in
//     shared memory, `+` is two 32-bit additions
//   - `+` on `f32` or `f64` in device memory | hardware atomic, given `VK_EXT_shader_atomic_float` or
//     NVIDIA's OpenCL; it may flush denormals
//   - any other on one value of up to 32 bits | compare-and-swap on the word around it
//   - any other on a tuple that fits a word | the same, on the packed tuple
//   - any other on one 64-bit value | compare-and-swap, given 64-bit atomics
//   - the rest | a lock, taken and returned inside the retry loop
//
// Sub-histograms keep threads apart when the bins are few:
//
// Where | when | merged by:
//
//   - one for each thread, without atomics or locks | on a CPU, if 2 points a bin for each thread keep the
//     cores busy; on a scalar CPU a quarter of them will do | a map, `_merge1`
//   - shared memory, up to 32 a group, with a bin's copies in different banks | 32-bit atomics suffice, the
//     bins fit, and there are 4 points for each bin and each thread of a group, or a fill is saved | the
//     same kernel
//   - device memory | other operators, from 4,096 points and 8 points a bin | a reduction, `_merge1`
//
// A single thread on a CPU updates the result itself. From 16,384 bins on, so does the first of several on
// a scalar CPU, and each finds 128 bins before it updates any, so that its cache misses overlap. With
// vector lanes it also does that, side by side, wherever finding a bin is not light.
//
// A result that starts as a `replicate`, as in `hist`, takes no launch to fill if a `_merge1` follows, or
// if a single thread or group with shared memory has all the points.
//
// # Accumulators
//
// The threads of a map write to an accumulator with the same atomics as a histogram, but without
// sub-histograms.
//
// The accumulator | is updated:
//
//   - belongs to one thread, as under an outer version | in place, without atomics
//   - has rows, and no operator or one like `map2 (+)` | column by column
//   - has any other operator on arrays, or one that can fail on a tuple or on 64 bits | in sequence, which
//     `explain` says
//
// A nest that writes to one has no intra-group version.
//
// # Copies
//
// Dimensions that are adjacent in both layouts are merged first. These kernels are shared by element width.
//
// Layouts | how:
//
//   - both contiguous, if only at run time | a transfer, without a kernel
//   - contiguous along different dimensions, with at most one other, and 256 elements a matrix |
//     `builtin_transpose`: tiles of 1,024 elements in shared memory, 32 × 32 or as narrow as the matrix; on
//     a CPU, tiles of about 256 × 256, copied directly in strips of 16 columns
//   - anything else, replicated arrays included | `builtin_copy`: a thread for each element
//
// `builtin_fill` replicates a scalar, and `builtin_iota` writes a range.
//
// # Inside a group
//
// An intra-group kernel, such as `main_group_2`, gives each point of a nest a workgroup. All its threads
// compute the scalars and take the branches and loops alike, and they share the inner operations and array
// statements. Point p of an inner space goes to thread p mod the group size, so a row may be wider than the
// group.
//
// Operation | how | scratch:
//
//   - map, scatter, copy, fill, range | a thread for each point | none
//   - scan | in place in its result: chunks, then their last elements by Sklansky's method | none
//   - reduce | a team for each segment | an operand for every two threads
//   - histogram of `i32` or `u32` | hardware atomics or compare-and-swap | none
//   - any other histogram | rounds, in which the last thread to write its number in a bin's lock updates
//     the bin | a word a bin, up to half the group
//
// Scans and reductions use shuffles within a subgroup, if the group is whole subgroups. On a CPU at most 8
// threads share a segment of either, a scan of more than 8 scalars has no shuffles, so that it builds
// quickly, and on PoCL a group has one thread by default.
//
// A barrier stands before a step only if it could race with an earlier one. Two shared blocks cannot
// overlap if they are ever live at once. The device blocks that the kernel writes count as one.
//
// The pass `registers` moves an array from shared to private memory if each element, or small row, is
// touched only by its own point. Steps that pass on such arrays need no barrier. An array that would take
// more than 512 bytes a thread counts against the shared memory all the same.
//
// # Failures
//
// A thread whose assertion fails breaks out of the program's code and records the site and values, if it is
// the first. It still reaches every barrier and returns its lock, and contributes neutral elements. If any
// kernel of a program can fail, each kernel first reads the failure flag and skips the program's code once
// it is set, so nothing that a failed kernel left reaches an index or a loop condition. In an intra-group
// kernel the threads agree on the flag after each shared step that can fail, other than the last, which
// takes 8 bytes of shared memory.
//
// # Runs of points
//
// A GPU gives each point of a map or scatter a thread. A CPU would spend longer on starting the thread than
// on the point, so there a group loops over a run of points. It has a thread for each of the driver's own
// lanes: 1 on PoCL, and 8 on lavapipe.
//
// Each core gets about 128 runs, of at most 16,384 points, which evens out uneven work. If the last axis
// has 8 points or more, a run is a piece of a row or several whole rows, and the inner loop has no
// division.
//
// Where each point needs arrays in device memory, PoCL has 128 sets of them in use for each core, so that
// they stay in the cache. A group takes 16 neighbouring points at a time, from a run of up to 1,024.
//
// # Groups of one thread
//
// PoCL runs a group as a loop over its threads between each two barriers, and keeps what crosses a barrier
// in memory. So there an intra-group kernel gets groups of one thread. It has no barriers, its steps are
// loops over arrays that stay in the cache, and its scans and histograms are sequential. `--prefer intra`
// asks for real groups, on PoCL too.
//
// # Sparse products
//
// A map around one irregular reduction of scalars is not taken apart, if the rest of its body only
// computes, reads and branches; the reduction may be in one arm of a branch. It takes two launches, and the
// host never waits to learn a width. The same holds for several maps directly around one another. Under a
// reduction, scan or scatter, the map runs first by itself.
//
// In the first launch a thread does all the work of a short row, and only lists a long one. The second,
// whose name ends in `_long`, has a fixed number of groups that take turns at the listed rows.
//
// A row on a GPU has | on a CPU | reduced by:
//
//   - up to 128 elements | up to 128 in lock step, and 4,096 on a scalar CPU | its own thread
//   - up to 1,024 | up to 1,024 | 32 threads, or a group if that is smaller
//   - up to a grain, 32 for each thread of a group | up to a grain, 4,096 | a group
//   - more | more | several groups; the last to finish combines their totals in order
//
// If an element takes a loop or a call, a grain is 4 elements for each thread, or 128 on a CPU. Rows longer
// than a grain are listed in classes by powers of two. Each class is cut into as many parts as fill the
// device, so a huge row is never left to one group while others idle. The totals of the parts pass through
// a status table, which assumes neither forward progress nor memory ordering. The grouping of operands
// depends on the widths and the device, but not on timing.
//
// The lists take 4 bytes for each row. The classes take a fixed amount: for sums of `f64` on a GPU with a
// capacity of 2¹⁸ threads, 440 KiB. Their counters are cleared by a queued write of 100 bytes.
package kernels
