// Package ir is the array IR, in which a program stays from the front end until
// it is lowered to the imperative IR of package imp.
//
// It is first-order and in A-normal form: every operand is an [Atom], every value
// a scalar or a regular array of scalars, and every size an atom too. One family
// of nodes serves three stages (see [Stage]). Start reading at [Fun], [Stm] and
// [Sweep].
//
// The nodes and their traversals, in the *_gen.go files, come from the schema in
// irgen/schema/array. Nodes are immutable: a pass makes new ones with a [Builder]
// or a [Mapper]. Package check says whether a program is well formed, and package
// interp what it means.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
//
// # Stages and conventions
//
// A size, block or stride that a call, branch or loop decides is an extra result before the array. A
// statement depends on the assertions that guard it through certificates, and carries its source position
// with the chain of call sites.
//
// Stage | parallelism | memory:
//
//   - soacs | `Sweep` (map, scan and reduce in one) and `Scatter` (also histograms), nested freely | none
//   - gpu | `SegMap`, `SegScan`, `SegReduce`, `SegScatter` and `SegHist` over an index space; `OneThread`
//     and `OneGroup`, kernels that update arrays in place; `Fold`, a reduction in a thread; versions behind
//     thresholds | none
//   - mem | as gpu | a block and a layout for each array
//
// A parallel construct has no list of inputs: its body indexes arrays at the construct's own index. So one
// set of rules simplifies reads of views, `iota` and `replicate`, and fusion only replaces such a read by
// the producer's body.
//
// All that one pass tells another is in the schema: the checker refuses an attribute that no source can
// spell. `ir.LoopOf`, `ir.ArmsOf` and `ir.ParallelOf` give one view of the loops, the branches and the
// parallel constructs.
//
// An accumulator is an array between `OpenAcc` and `CloseAcc`, which `Contribute` changes in place. Each
// contribution yields a unit, its receipt, and the receipts certify the close. So passes keep contributions
// by plain data flow; they must only never repeat, share or hoist code for which `ir.Contributes` holds.
//
// `ir/check` checks scopes, types, consumption, stages and memory after every pass in tests and under
// `--verify`. `ir/interp` runs all three stages. At the mem stage it keeps real blocks beside the plain
// values, and traps when a load differs from the array's element. On request it counts what a run costs.
package ir
