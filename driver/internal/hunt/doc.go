// Package hunt looks for miscompilations. It runs a generated program, defused, in the
// interpreter as the front end left it, and compares that with the interpreter after
// each pass, or with a device, under each preference that matters.
//
// It also looks for passes that make a program asymptotically dearer (cost.go). For that it
// counts what the source and the compiled program cost at sizes that grow fourfold, and
// judges how their ratio changes (growth.go).
//
// # Wrong answers
//
// `driver/internal/generate` writes random well-typed programs that have one right answer. Many hold
// hazards: absurd sizes in branches that nothing takes or in absent payloads, and failures in unused
// results. Some must fail. One in four is instead a frugal program. The hunt runs each, with its hazards
// defused, in the interpreter as the front end left it. It compares that with the armed program in the
// interpreter after every pass, or with a device, under each `--prefer` that matters. The seed also picks
// the default group size (the device's, 4, 24 or 64), and whether the interpreter takes parallel points
// backwards, which shows races. One seed in three adds a simplification after some pass. A faulty program
// is printed shrunk; keep it in `driver/testdata/shrunk`. `make test` tries about a minute's worth: 500
// seeds in the interpreter, 30 on Vulkan and 10 on OpenCL.
//
// The front end is the hunt's oracle, so its own faults are left to the conformance suite and the test
// programs.
//
// # Cost
//
// The cost hunt runs random programs in the interpreter at the sizes 2, 8, 32 and so on: first the source,
// and then the compiled program under each `--prefer`. It divides each count by what the source allows. If
// that ratio rises, it goes on to larger sizes, up to 8,192. A ratio that rises 1.4 times and then 2.6
// times is a fault: one power too many comes to 4, and a logarithm or a lower-order term tends to 1. If the
// count is less than 16 times what is allowed, or the size is only 32, it tries one size more, and less than
// 4 times is no fault. The hunt then runs the program after each pass, names the one from which on the
// count grows too fast, and shrinks the program. It compares results too.
//
// Three programs in four are frugal: they do linear or quadratic work, so a needless copy shows as a higher
// power. They mix views that are chosen by branches, loops, calls and sums, updates in place, rare
// branches, skewed sizes, recursion and derivatives. The rest are those of the hunt for wrong answers.
//
// `make test` tries a range of seeds, checks that a pass which is made to copy is caught, and runs every
// program in `driver/testdata/cost`. There each `i64` parameter is the size n, and so is each dimension of
// an array. A comment can promise more than the model does, for `operations`, `traffic`, `memory` or
// `launches`:
//
//	-- grows: memory n
//	-- grows: operations n^2
//	-- grows: launches 1 preferring intra
//	-- grows: launches 1 preferring nothing
//
// The hunt sees the array IR, and so not the cost of lowering or of a driver. It misses a needless cost
// that a dearer part of the same program hides, and a factor of log n.
package hunt
