package pipeline

import (
	"fmt"
	"slices"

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
	"github.com/futhgo/futhgo/transform/inplace"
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
	"github.com/futhgo/futhgo/transform/steps"
	"github.com/futhgo/futhgo/transform/tables"
	"github.com/futhgo/futhgo/transform/tile"
	"github.com/futhgo/futhgo/transform/unroll"
	"github.com/futhgo/futhgo/transform/views"
)

// table lists the passes in the order in which they run. The runner checks that their
// stages meet, and constraints has the reasons for the rest of the order. Lowering follows
// the last: it leaves the array IR, so it is no transform.Pass.
var table = []transform.Pass{
	differentiate.Pass,
	inline.Pass,
	inplace.Pass,
	fuse.Pass,
	simplify.Pass,
	pull.Pass,
	views.Pass,
	flatten.Pass,

	extract.Pass,
	simplify.Pass.At(ir.GPU),
	pull.Pass.At(ir.GPU),
	steps.Pass,
	tile.Pass,
	layout.Pass,
	unroll.Pass,
	sink.Pass,
	scanfuse.Pass,
	resident.Pass,
	tables.Pass,
	globalparameters.Pass,

	explicitallocations.Pass,
	coalesce.Pass,
	registers.Pass,
	reserve.Pass,
	arena.Pass,
	merge.Pass,
	expand.Pass,
	simplify.Pass.At(ir.Mem),
}

// constraint says why one of the Steps comes before another.
type constraint struct{ first, then, why string }

// constraints are checked before every run of the table. A further simplification may follow any pass.
var constraints = []constraint{
	{"differentiate", "inline", "no other pass knows the nodes of derivatives"},
	{"inline", "fuse", "fusion sees through no call or view, and needs equal widths to have one name"},
	{"inline", "inplace", "a copy and the update of its source must be in one function"},
	{"inplace", "simplify", "it leaves other names in place of copies"},
	{"fuse", "simplify", "fusion leaves copies of scalars, and repeated reads"},
	{"fuse", "pull", "a fused chain of maps moves at once"},
	{"fuse", "flatten", "only the arrays that are really made should be laid out"},
	{"pull", "views", "a map is better computed where it is read than made and read through a reshape"},
	{"views", "flatten", "flattening and extraction store an array for each point that is handed one"},
	{"simplify", "flatten", "sizes that do not vary in a nest must have left it"},
	{"flatten", "extract", "extraction needs regular nests"},
	{"simplify", "extract", "the sizes that a kernel needs must be known before its launch"},
	{"extract", "simplify.2", "extraction repeats statements in kernels that may not need them"},
	{"simplify.2", "pull.2", "a histogram or reduction of rows reads single elements only then"},
	{"simplify.2", "tile", "the trips of a tiled loop must have left the kernel"},
	{"simplify.2", "steps", "sizes that do not vary in a loop must have left it"},
	{"steps", "tile", "a workgroup's steps cannot be tiled"},
	{"steps", "resident", "a loop's scalars are read from cells after its kernel"},
	{"tile", "layout", "what is staged needs no transposition"},
	{"layout", "unroll", "tiling and layout look for reads in loops"},
	{"layout", "sink", "tiling and layout look for reads outside branches"},
	{"scanfuse", "resident", "the passes before it look at no kernel of one thread"},
	{"resident", "tables", "only device code reads tables, so it must be known what runs there"},
	{"tables", "globalparams", "tables are globals, which device functions read too"},
	{"simplify.2", "globalparams", "only the globals still in use should be passed"},
	{"simplify.2", "allocate", "the sizes of a thread's arrays must have left the kernel"},
	{"coalesce", "registers", "coalescing must not place arrays in memory that only one thread sees"},
	{"coalesce", "reserve", "coalescing needs the true sizes of blocks"},
	{"coalesce", "merge", "coalescing needs every block to hold one array"},
	{"coalesce", "arena", "the shared blocks that it frees must not be packed"},
	{"registers", "arena", "the guard of a version must count only the blocks that stay shared"},
	{"reserve", "merge", "merging takes allocations out of their branches"},
	{"arena", "merge", "merging tells the arenas which of their parts may overlap"},
	{"merge", "expand", "the passes on memory must see each thread's blocks as its own"},
	{"expand", "simplify.3", "the passes on memory leave copies of scalars, and repeated arithmetic"},
}

// checkOrder reports the first constraint that these steps break.
func checkOrder(steps []string) error {
	for _, c := range constraints {
		if first := slices.Index(steps, c.first); first < 0 || first >= slices.Index(steps, c.then) {
			return fmt.Errorf("pass %s must come before %s: %s", c.first, c.then, c.why)
		}
	}
	return nil
}
