// Package legalise rewrites a kernel into the small core of the imperative IR
// that backends translate (see backend.Specialised).
//
// For a device whose IsCPU is 0, with the static n set to 8,
//
//	if IsCPU == 1 { step = 1 } else { step = n }
//	y = x div step
//
// becomes
//
//	step = 8
//	y = x >> 3
//
// link.go gathers the functions that a kernel needs, function.go rewrites
// statements and tracks constants, and expr.go folds expressions. An operator
// outside the core is left alone if the device has it, or else expanded in place
// (integer.go, float.go), or else becomes a call into package mathlib. Expansions
// are written with package build, so they fold too, and may use each
// other. half.go computes f16 in f32, and arena.go turns pointers into the arena
// into offsets. words.go then replaces the 8- and 16-bit integers, and the arena of mixed
// sizes, that a device lacks.
//
// The rest avoids the faults of drivers; see Workarounds. barriers.go moves barriers
// out of branches, loops.go keeps a driver from adding its own, nesting.go bounds how
// deep branches and breaks nest, and hide.go hides what a driver would draw wrong conclusions from.
//
// Some keep a driver's build time near linear, by the estimates of weight.go. calls.go and machine.go
// bound what it inlines, checks.go lets checks share a branch, and outline.go cuts up long functions.
// usage.go tells them where variables are needed.
//
// # Build times
//
// A driver takes quadratic time or worse on a long kernel of several kinds, so those are given to it in
// another form. The weight of code is an estimate of that time, in which an addition counts 1, an access to
// memory 8 and a branch 20.
//
// A kernel with | gets | on:
//
//   - a `match` or `if` chain of 16 or more tests that compare variables with constants | a table read,
//     after a binary search if the keys are sparse; arms that differ only in constants become one, and a
//     balanced tree picks among the rest | all
//   - any other chain of more than 20 tests | parts of 8 tests, one after another | all
//   - an array literal of more than 32 constants | a read or copy of a table | all
//   - more than 100 updates, or 200 reads, of small arrays at computed indices, in a map | those arrays in
//     device memory | all
//   - a run of 8 or more updates of single elements, in an intra-group kernel | one step of one thread,
//     with no barriers inside; beyond 64 updates, no such version | all
//   - more than 100 checks in a row | one branch for 16 checks | all but OpenCL on a CPU
//   - calls that would inline to a weight above 50,000, or 12,000 on lavapipe | one copy of each heavy
//     function | all but OpenCL on a CPU
//   - more than 128 gathers and scatters in a loop | no vector lanes | PoCL
//   - a function that weighs more than 16,000, other than a tiled one | pieces that are functions of their
//     own, and no vector lanes | PoCL
//
// Tables are top-level constants in device memory. Host code keeps its chains.
//
// # Deep call trees
//
// Mesa and most GPU drivers inline every call, so twelve functions that each call the next twice would
// become 4,096 copies of the last. Past a limit, the specialiser turns the code around such calls into one
// loop over states. Each heavy function is then there once, with a variable that holds the state to return
// to. Light functions are still inlined, so that changes of state are rare. This covers our own scalar
// functions, such as `f64.sin`, too.
//
// Threads that are in different states take turns, so such a kernel loses more to divergence than an
// inlined one. No such loop spans a barrier.
//
// # The shared arena
//
// The blocks of an intra-group kernel overlap in one arena of shared memory, whatever their types. It has
// the same size on every device, and its form is the first of these that applies.
//
// Where | form:
//
//   - OpenCL | one `__local` array, read through cast pointers
//   - Vulkan, all elements of one width | one array
//   - Vulkan with `VK_KHR_workgroup_memory_explicit_layout` (lavapipe 26) | an array of each width, laid
//     over each other
//   - any other Vulkan device (lavapipe 25) | 32-bit words: a 64-bit element is two, and an 8- or 16-bit
//     one is stored by compare-and-swap
//
// # Driver faults
//
// Driver | fault | what futhgo does:
//
//   - AMD's compilers | move a lock's critical section out of its spin loop | keeps it inside, which `make
//     vendor-check` verifies
//   - MoltenVK | makes a call of each operation that has `NoContraction`, and by default reorders floats |
//     leaves that decoration out, and turns fast math off
//   - RADV, and others | division and square root are not rounded correctly | probes for that, and then
//     links its own
//   - lavapipe 22.3.6 (Debian 12) | silently ends a thread's loops after 65,535 iterations | tries a long
//     loop on any software device other than lavapipe 25.0.7 or later, and refuses one that fails; on
//     Debian 12, `apt-get install -t bookworm-backports mesa-vulkan-drivers`
//   - lavapipe | `OpSMod` is wrong on negative operands | builds remainders from `OpSDiv`
//   - lavapipe | `Trunc` and `RoundEven` are wrong on `f64` | builds them from `Floor`, `Ceil` and
//     addition, on all Vulkan devices
//   - lavapipe | simplifies `x-x`, `x*0` and `(x+c)-c` | asks for `SignedZeroInfNanPreserve` and
//     `NoContraction`
//   - lavapipe | even so, `x/0` and `0/x` are 0 and `-0+0` is -0 where it sees the zero, also after
//     inlining | hides from it the value of every float constant that could lead to a zero operand
//   - lavapipe | crashes where branches nest 80 deep, and nests all that follows a `break` | lays branches
//     side by side from a depth of 20, and starts afresh after 12 checks in a row
//   - lavapipe | is slow to build a scan of 32 operands, which can pass a minute on a busy machine |
//     nothing; Mesa's cache keeps the result
//   - lavapipe 26 | makes a load whose address is the same in all lanes even if none is active, as after a
//     loop's last test, and crashes | from 25.1 on, makes each index seem to depend on the lane
//   - lavapipe 26 | assumes that a float fits the integer type that it is converted to, and can drop a
//     check of the result | converts only floats that fit, on every device
//   - PoCL | miscompiles a barrier inside a branch, and is slow to build one that a loop can skip | on CPU
//     devices, predicates the work so that every path meets every barrier; such a loop has one exit, at its
//     end
//   - PoCL | adds a barrier to a loop that all threads take alike, even under a branch, and then crashes or
//     takes exponential time to build | in a kernel with barriers, makes each loop depend on the thread's
//     number
//   - PoCL | the vector `sin`, `cos` and `tan` of a small `f32` are wrong if another lane has a large one,
//     and the vector `pow` of `f64` in half of its lanes | uses its own elementary functions
//   - PoCL | a static function that is not inlined, and is always given one shared block, reads other
//     memory | inlines such a function, or does not make it static
//   - PoCL | an integer division by zero kills the process | never divides by zero, or the smallest integer
//     by -1
//   - PoCL 7 | adds barriers to the loops of a kernel that has none, and can then run a thread twice | sets
//     `POCL_FORCE_PARALLEL_OUTER_LOOP=0` in its own process before it loads OpenCL
//   - PoCL 3 | fails an assertion on some kernels with barriers, for groups of two threads | sets
//     `POCL_FULL_REPLICATION_THRESHOLD=1` likewise
//   - Intel's CPU runtime 2026.2 | moves a load of shared memory ahead of a loop of barriers and stores |
//     makes shared memory `volatile` there
//   - Intel's CPU runtime 2026.2 | its loop vectoriser crashes on one kernel of the test programs |
//     nothing; set `CL_CONFIG_USE_VECTORIZER=False`
//   - Oclgrind 21.10 | cannot run the `llvm.abs` that its own optimiser makes, and prints a fatal error |
//     builds that kernel again without optimisation
//   - Oclgrind 21.10 | takes the wrong arm of a `switch` on two bits, which its optimiser makes | keeps
//     such a choice out of scans; if a result differs only there, try `--build-option=-cl-opt-disable`
//   - Oclgrind 21.10 | skips workgroups when two contexts of a process run kernels at once | lets the
//     contexts take turns
package legalise
