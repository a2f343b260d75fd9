package array

// Operator is an associative function of two tuples, with a neutral element.
// Body consumes nothing that it did not make.
type Operator struct {
	Neutral     []Atom
	Commutative bool
	Left        []Param
	Right       []Param
	Body        *Body
}

// Axis is one dimension of an index space: an i64 Index runs below Size.
//
//ir:text custom
type Axis struct {
	Size  Atom
	Index Param
}

// Sweep is map, scan and reduce in one. It has no inputs: Body reads them by
// indexing, so "map f xs" is a sweep whose body starts with xs[i]. At each index
// Body yields the operands of Scans, then those of Reduces, then any number of
// mapped values. The results, all fresh and in that order, are the inclusive
// scans, the reductions and an array of each mapped value. The values' shapes
// do not depend on the index, and Body consumes nothing from outside.
//
//ir:variant Exp
//ir:stage SOACs
type Sweep struct {
	Scans   []*Operator
	Reduces []*Operator
	Axis    Axis
	Body    *Body
}

// Target is a group of arrays that a scatter or histogram consumes and writes.
// For each target in turn, the body yields Rank i64 indices and then a value,
// scalar or array, for each of Dests. Indices out of range write nothing. The
// body does not read Dests.
type Target struct {
	Dests []Use
	Rank  int
	// More counts the further writes of a point, for each of which the body yields indices and
	// values again. A target with any has neither Combine nor Current, and no derivative.
	More int
	// Combine, which is commutative, merges a value with the one in place.
	// Without it, one of the values written to a place wins.
	Combine *Operator
	// Current, if set, binds each of Dests for the body, and there is no Combine. A point
	// may read and consume the part that it writes, which no other point touches, and
	// writing that part back where it is costs nothing. At Rank zero the point yields the
	// whole array, in place, having touched only elements that are its own. A Scatter has
	// no other rank.
	Current []Param
}

// Scatter is scatter or, by its targets' operators, histogram. It yields the
// Dests of all Targets.
//
//ir:variant Exp
//ir:stage SOACs
type Scatter struct {
	Targets []Target
	Axis    Axis
	Body    *Body
}

// Workers bounds the threads of a kernel, so that each can own some memory.
// Count threads, at least one if there is any point, share the points between
// them, and ID is the i64 number of the one at work.
type Workers struct {
	Count Atom
	ID    Param
}

// Group makes a SegMap give each point a workgroup rather than a thread. Its body
// is then like host code: all the group's threads compute its scalars and take its
// branches and loops alike, and they share the work of its array statements and
// of the Seg nodes in it, which have no Group themselves. Their sizes, and those of
// all its arrays, are known outside the kernel.
//
// The Workers of such a kernel are groups. Those of a node inside it are the
// threads of one group, so their Count is Size.
type Group struct {
	// Name is the one that a SharedNeed knows the kernel by.
	Name string
	// Size is the number of threads, from 1 to the device's limit. Inner work may
	// be wider or narrower.
	Size Atom
	// Room is set once the kernel's shared blocks are carved from an arena.
	Room *Room `ir:"stage=Mem"`
}

// Tile lets a SegMap without a Group run rectangles of neighbouring points together,
// so that they share what their loops read. It changes no result. The columns of a
// rectangle lie along the last axis.
type Tile struct {
	// Rows is the axis of its rows, or -1 if it has only one.
	Rows int
}

// SegMap is a kernel that runs Body at every point of Space, last axis
// innermost. Each result has the sizes of Space and then those of its value.
// No size in Space depends on an index.
//
//ir:variant Exp
//ir:stage GPU Mem
type SegMap struct {
	Group *Group
	Tile  *Tile
	// Interleaved asks for results in which the arrays that neighbouring threads yield
	// lie element by element side by side, and not one after another.
	Interleaved bool
	Workers     *Workers `ir:"stage=Mem"`
	Space       []Axis
	Body        *Body
}

// SegScatter is a kernel that scatters from every point of Space. No target
// has an operator.
//
//ir:variant Exp
//ir:stage GPU Mem
type SegScatter struct {
	Targets []Target
	Workers *Workers `ir:"stage=Mem"`
	Space   []Axis
	Scan    *Prefix
	Body    *Body
}

// Prefix makes a SegScatter of the host scan along the last axis of its space, and
// binds the inclusive values for its body. Neither body makes an array. Operands may
// run more than once for a point.
type Prefix struct {
	Ops      []*Operator
	Operands *Body
	Scanned  []Param
}

// SegReduce is a kernel that reduces along the last axis of Space, which has at
// least two. Body yields the operands, and then mapped values as in SegMap. The
// reductions are arrays over the other axes, so a plain one has a first axis of
// size one.
//
// Here, in SegScan and in SegHist, operands are scalars, and neither Body nor an
// operator allocates anything but private memory.
//
//ir:variant Exp
//ir:stage GPU Mem
type SegReduce struct {
	// Scratch, inside a group, has a vector for each operand that the threads use as
	// they please. Its size is half the points or half the group, whichever is less.
	Scratch []Use `ir:"stage=Mem"`
	Ops     []*Operator
	Space   []Axis
	Body    *Body
}

// SegScan is a kernel that scans along the last axis of Space. Body yields the
// operands, and then mapped values as in SegMap.
//
//ir:variant Exp
//ir:stage GPU Mem
type SegScan struct {
	Ops   []*Operator
	Space []Axis
	Body  *Body
}

// SegHist is a kernel that combines values from every point of Space into its
// targets, which all have an operator. A segment is one more index.
//
//ir:variant Exp
//ir:stage GPU Mem
type SegHist struct {
	// Scratch, inside a group, is an i32 vector of at least two locks that the threads
	// use as they please. It is left out if each target is one array of i32 or u32.
	Scratch []Use `ir:"stage=Mem"`
	Targets []Target
	Space   []Axis
	Body    *Body
}

// OneThread is a kernel of one thread, which yields the results of Body. Unlike a
// SegMap it updates arrays in place. Body makes no array, and yields only certificates
// and arrays from outside, as it has left them.
//
//ir:variant Exp
//ir:stage GPU Mem
type OneThread struct{ Body *Body }

// OneGroup is a kernel of one workgroup, which yields the results of Body: certificates, and
// arrays whose sizes are known outside. Body is like that of a SegMap with a Group, but it
// updates arrays from outside in place, may have accumulators, and keeps all its arrays in
// device memory. At the mem stage it yields only arrays in blocks from outside.
//
//ir:variant Exp
//ir:stage GPU Mem
type OneGroup struct {
	// Size is the most threads that the group may have, up to the device's limit.
	Size Atom
	// Longest bounds the elements of each array that Body makes with a size of its own making.
	// No loop passes on such an array, other than in place.
	Longest Atom
	// Work is about how many instructions it takes, or zero if nobody can tell.
	Work Atom
	Body *Body
}

// Version is a way to run a nest of maps other than flattening it, or a loop other than on the host.
type Version uint8

const (
	// Outer gives each point of the nest a thread.
	Outer Version = iota
	// Intra gives each point of the nest a workgroup.
	Intra
	// Steps gives a whole loop one workgroup. Its Parallelism is how many of the loop's
	// largest steps would fit in one launch.
	Steps
)

// Threshold yields whether to take a version: by default, whether Parallelism
// reaches the tuning parameter of this name.
//
//ir:variant Exp
type Threshold struct {
	Name    string
	Version Version
	// Role ends the name that users see, if that is not the name of the Version.
	Role string
	// HidesIntra is set for a loop with a nest that has an intra-group version on the host.
	HidesIntra  bool
	Parallelism Atom
}

// Capacity yields how many threads keep the device busy, as a positive i64.
//
//ir:variant Exp
//ir:stage GPU Mem
type Capacity struct{}

// Coalesces yields whether the device is fastest when neighbouring threads touch
// neighbouring addresses, as a GPU is, and not when each has a stretch of its own.
//
//ir:variant Exp
//ir:stage GPU Mem
type Coalesces struct{}

// Resource is something of which a workgroup has only so much.
type Resource uint8

const (
	// Threads is the size of a group.
	Threads Resource = iota
	// SharedBytes is its shared memory.
	SharedBytes
)

// Limit yields, as an i64, the most of a resource that the device gives a group.
//
//ir:variant Exp
//ir:stage GPU Mem
type Limit struct{ Of Resource }

// SharedNeed yields the bytes of shared memory that a later kernel needs, as an
// i64. It is a placeholder until memory is packed, and counts as zero till then.
//
//ir:variant Exp
//ir:stage GPU Mem
type SharedNeed struct {
	Kernel string
	// Sizes are all that the answer depends on, so that it stays after them.
	Sizes []Atom
}
