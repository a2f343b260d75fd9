package imperative

// Stage says where code runs.
type Stage uint8

const (
	// OnHost is code of the host.
	OnHost Stage = iota
	// OnDevice is code of a kernel or device function.
	OnDevice
	// Specialised is such code once it is made ready for one device. It is never
	// stored, so what only it may hold can change freely.
	Specialised
)

// Program is a compiled program, independent of any device.
type Program struct {
	Constants  []*Constant
	Funs       []*Fun
	Entries    []*Entry
	Kernels    []*Kernel
	DeviceFuns []*Fun
	// Tunables lists every tuning parameter that host code asks for.
	Tunables []Tunable
	// Sites are the ways in which kernels fail. See FailureBlock.
	Sites []Site
}

// Constant fills globals, which have negative names and which only host code
// reads, with the results of a function. It runs once per context, before the
// first entry point that needs it and after the earlier constants that it needs.
type Constant struct {
	Fun     string
	Globals []Decl
}

// Entry exposes a host function. Its parameters and results are the leaves of
// the Signature in order. An array is an i64 for each dimension and then a
// block, in which it is row-major from the start. A unit scalar is nothing.
type Entry struct {
	Fun       string
	Signature *Signature
}

// TunableKind says what a tuning parameter controls.
type TunableKind uint8

const (
	// UserSize is a parameter that the source declares.
	UserSize TunableKind = iota
	// OuterThreshold guards a version with a thread for each point of a nest.
	OuterThreshold
	// IntraThreshold guards a version with a workgroup for each point of a nest.
	IntraThreshold
	// GroupSizeOf is the number of threads in the groups of a kernel.
	GroupSizeOf
	// TileSize is an extent of the tiles of a kernel.
	TileSize
	// StepsThreshold guards a version with one workgroup for a whole loop.
	StepsThreshold
)

// Tunable is a named run-time setting.
type Tunable struct {
	Name string
	Kind TunableKind
	// Needless marks a threshold that no size passes unless it is set.
	Needless bool
	// HidesIntra marks the threshold of a loop, if a nest in that has an IntraThreshold.
	HidesIntra bool
	Pos        Pos `ir:"blind"`
}

// Site is an assertion in a kernel.
type Site struct {
	// Message has a "{}" for each value. A brace that stands for itself is doubled.
	Message string
	Values  []PrimType
	Pos     Pos `ir:"blind"`
}

// Space is a kind of memory.
type Space uint8

const (
	// NoSpace marks a scalar variable.
	NoSpace Space = iota
	// Device memory is seen by all threads. Such a variable points to a block,
	// and any element type may be loaded through it.
	Device
	// Shared memory belongs to a workgroup.
	Shared
	// Private memory belongs to a thread.
	Private
)

// Decl declares a mutable variable for a whole function or kernel, in which
// names are positive and dense. It starts with no particular value. No scalar
// has the unit type.
type Decl struct {
	Name  Def
	Hint  string `ir:"blind"`
	Type  PrimType
	Space Space
	// Vector marks a local scalar that has a value in each lane; see Ramp. It is also
	// a block whose elements are its lanes.
	Vector bool `ir:"stage=Specialised"`
	// ForFailure marks a variable that only serves to report a failed check. Trips that run side by
	// side share it, and all stop when one fails: by a Break that follows an assignment to such a
	// variable, or that is all that a test of one does.
	ForFailure bool
	// Count is the number of elements of a shared or private block, which are all
	// of Type. It depends only on statics, queries and the group size, so it is a
	// constant once specialised.
	//
	// A shared block without a Count is in the kernel's arena. Like a device block
	// variable it is a pointer: it can be assigned another such variable and be
	// passed to a device function, and any element type may be loaded through it.
	Count Expr
	// Offset is where such a local of a kernel points at first, in bytes from the
	// start of the arena. It is an i32 or i64 that depends only on parameters,
	// statics and queries, and is a multiple of the size of whatever is accessed.
	Offset Expr
}

// Fun is a host or device function. Arguments are passed by value, and it
// returns what Results hold when Body ends or returns. A device function has no
// barrier and no shared block of its own, and takes only scalars, device blocks
// and blocks in the arena.
type Fun struct {
	Name    string
	Params  []Decl
	Results []Decl
	Locals  []Decl
	Body    []Stmt
	// NeverInline asks a driver to keep the calls.
	NeverInline bool `ir:"stage=Specialised"`
}

// Static is an i64 kernel parameter that is folded into the code: each value
// makes another kernel.
type Static struct {
	Name Def
	Hint string `ir:"blind"`
	// Typical stands in when kernels are emitted without being launched.
	Typical int64
}

// Kernel is run by a one-dimensional grid of groups of threads.
type Kernel struct {
	Name string
	// SameAs, unless empty, names an earlier kernel that differs only in Name and Pos.
	// The two are built as one, and the text form leaves out the code of this one.
	SameAs string `ir:"blind"`
	// Params are scalars and device blocks, and are never assigned. Two of them
	// may point to one block.
	Params  []Decl
	Statics []Static
	// ArenaBytes, unless nil, is the i64 size of the arena: a stretch of each
	// group's shared memory in which blocks may overlap. It depends on what a
	// Count may.
	ArenaBytes Expr
	Locals     []Decl
	Body       []Stmt
	// MayFail is set if the kernel can write to the failure block.
	MayFail bool
	// GroupLevel is set for an intra-group version.
	GroupLevel bool
	Pos        Pos `ir:"blind"`
}
