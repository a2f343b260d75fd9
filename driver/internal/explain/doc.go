// Package explain says why a program is slow, and what each of its lines became.
//
// [Program] compiles it with a probe at each site of the host's code: a kernel, a copy, a loop, a
// call, or a choice between versions (sites.go). It then follows one call, which is a real one if
// there is an input, and otherwise a dry run of the host's code alone (follow.go). Either way the
// versions are those that the run time itself takes (choices.go).
//
// Before the run, each site is searched for suspects, such as a copy in a loop (suspects.go and the
// files that it names). Afterwards a suspect becomes a [Finding] if it accounts for enough of the time.
// Its part of a kernel's time is what the cost model saves without it.
//
// Besides, there is a [Fact] for each note of a pass and for what the final IR shows (facts.go). All
// speak in source names. The IR has lost most of those, so names.go finds those of arrays again by
// position, and sizes.go spells out an unnamed size as the formula that computes it.
package explain
