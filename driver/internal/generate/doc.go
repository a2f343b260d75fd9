// Package generate writes random well-typed Futhark programs, and shrinks them.
//
// A program is a tree of typed terms, each made by a rule that is picked at random
// among those that can yield the wanted type (scalars.go, arrays.go, shared.go,
// compound.go, coercions.go). The rules favour what the middle end finds hard: nests, scans in
// loops, branches that yield arrays, views, updates, sizes that vary between the points
// of a map, recursion, calls that read constants, and mixed widths.
//
// Every program has one right answer. Floats hold small whole numbers, so that sums do
// not depend on their order; operators are associative, and those of histograms
// commute; and a scatter writes one value to a place. A few programs index without a
// guard, and may fail; a few others must fail. Many hold hazards (hazards.go): branches that
// nothing takes, absent payloads and unused results, which would fail if they were computed.
//
// A frugal program (frugal.go) has rules of its own, which do little work on large arrays: they
// select among views (views.go) and update in place (steps.go). Its work is linear or quadratic in
// its sizes, so a needless copy shows as a higher power. Its floats are positive and decide nothing,
// so they are right within a tolerance, and it may take their derivatives.
package generate
