package pipeline

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/differentiate"
	"github.com/futhgo/futhgo/transform/extract"
	"github.com/futhgo/futhgo/transform/flatten"
	"github.com/futhgo/futhgo/transform/fusion/fuse"
	"github.com/futhgo/futhgo/transform/fusion/pull"
	"github.com/futhgo/futhgo/transform/fusion/scanfuse"
	"github.com/futhgo/futhgo/transform/globalparameters"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/layout"
	"github.com/futhgo/futhgo/transform/memory/arena"
	"github.com/futhgo/futhgo/transform/memory/coalesce"
	"github.com/futhgo/futhgo/transform/memory/expand"
	"github.com/futhgo/futhgo/transform/memory/explicitallocations"
	"github.com/futhgo/futhgo/transform/memory/merge"
	"github.com/futhgo/futhgo/transform/memory/registers"
	"github.com/futhgo/futhgo/transform/memory/reserve"
	"github.com/futhgo/futhgo/transform/resident"
	"github.com/futhgo/futhgo/transform/simplify"
	"github.com/futhgo/futhgo/transform/sink"
	"github.com/futhgo/futhgo/transform/tile"
)

// table lists the passes in the order in which they run, each with the reason for
// its place. The runner checks that their stages meet. Lowering follows the last: it
// leaves the array IR, so it is no transform.Pass.
func table() []transform.Pass {
	return []transform.Pass{
		// First, since no other pass knows its nodes, and so that all improve what it makes.
		differentiate.Pass,
		// Early, since no later pass sees through a call. It leaves every function
		// simplified.
		inline.Pass,
		// After simplification, which gives equal widths one name and lets a sweep
		// read an array directly and not through views.
		fuse.Pass,
		// Fusion leaves copies of scalars, and repeated reads.
		simplify.Pass,
		// After fusion, so that it moves a whole chain of maps at once.
		pull.Pass,
		// After fusion, so that it lays out only the arrays that are really made, and after
		// simplification, which takes from a nest the sizes that do not vary in it.
		flatten.Pass,
		// After fusion, which knows only nested constructs, and after simplification,
		// which hoists the sizes that a kernel needs before its launch.
		extract.Pass,
		// Extraction repeats statements in kernels that may not need them, and turns
		// inner sweeps into loops, whose sizes must leave the kernel before allocation.
		simplify.Pass.At(ir.GPU),
		// A histogram or reduction of rows now reads single elements.
		pull.Pass.At(ir.GPU),
		// After the last simplification, which hoists the trips of loops out of kernels,
		// and would drop the marks.
		tile.Pass,
		// After tiling, since what is staged needs no transposition.
		layout.Pass,
		// After tiling and layout, which look for reads outside branches.
		sink.Pass,
		// After the last simplification, which does not know a scatter that scans.
		scanfuse.Pass,
		// After the last simplification, which would take its blocks for plain branches.
		resident.Pass,
		// After the last simplification, so that only the globals still in use are passed.
		globalparameters.Pass,
		// Last on plain values: no pass after it may add an array.
		explicitallocations.Pass,
		// While every block holds one array, and so that what it frees is not packed.
		coalesce.Pass,
		// After coalescing, which must not place arrays in memory that only one thread
		// sees, and before the shared blocks are packed.
		registers.Pass,
		// After coalescing, which needs the true sizes of blocks, and before merging, which
		// takes allocations out of their branches.
		reserve.Pass,
		// After all that adds or removes a shared block, so that the guards are true.
		arena.Pass,
		// It tells the arenas which of their parts may overlap.
		merge.Pass,
		// Last, so that the passes on memory see each thread's blocks as its own.
		expand.Pass,
	}
}
