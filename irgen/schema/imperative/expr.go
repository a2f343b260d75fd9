package imperative

// Expr is a scalar expression. It has no effect, so all operands are evaluated.
type Expr interface{}

// Const is a constant.
//
//ir:variant Expr
//ir:text custom
type Const struct{ Value PrimValue }

// Ref reads a variable. A device block is read only as the whole value of an
// assignment or as an argument.
//
//ir:variant Expr
//ir:text custom
type Ref struct{ Var Use }

// Apply is a scalar operator on Type.
//
//ir:variant Expr
//ir:text custom
type Apply struct {
	Op   PrimOp
	Type PrimType
	Args []Expr
}

// Convert changes a scalar's type, as prim.Convert does.
//
//ir:variant Expr
type Convert struct {
	From  PrimType
	To    PrimType
	Value Expr
}

// Bitcast reads a scalar's bits as another type of the same width.
//
//ir:variant Expr
type Bitcast struct {
	From  PrimType
	To    PrimType
	Value Expr
}

// Address is an element of a block. Index, an i32 or i64, counts elements of
// Type. In device memory a bool is one byte.
type Address struct {
	Block Use
	Type  PrimType
	Index Expr
}

// Load reads memory. On the host it waits for the device.
//
//ir:variant Expr
type Load struct {
	From Address
	// Mask, unless nil, is a vector of bools that holds in some lane. The load then yields
	// a vector, and reads only for those lanes. A vector Index gathers, and a scalar one
	// is that of the first of consecutive elements.
	Mask Expr `ir:"stage=Specialised"`
}

// Coordinate is a part of a thread's place in the grid.
type Coordinate uint8

const (
	// LocalID numbers the threads of a group.
	LocalID Coordinate = iota
	// GroupID numbers the groups of a launch.
	GroupID
	// GroupSize is the number of threads in a group, a constant once specialised.
	GroupSize
)

// Where yields a coordinate as an i32. A kernel that needs the number of groups
// takes it as a parameter.
//
//ir:variant Expr
//ir:stage OnDevice Specialised
type Where struct{ Coordinate Coordinate }

// Property is a fact about the device.
type Property uint8

const (
	// IsCPU is 1 where kernels are to suit a device that runs the threads of a group
	// one after another.
	IsCPU Property = iota
	// MaxGroupSize is the most threads that a group may have.
	MaxGroupSize
	// MaxSharedBytes is the most shared memory that a group may have.
	MaxSharedBytes
	// Capacity is how many threads keep the device busy.
	Capacity
	// HasAtomics64 is 1 where 64-bit integer atomics work on device memory.
	HasAtomics64
	// LockStep is the most threads that share an instruction, or 1 if that is not
	// known. On a CPU it tells a driver that gives each thread a SIMD lane from one
	// that runs a thread as plain code. It is a power of two.
	LockStep
	// SubgroupSize is how many neighbouring threads a Shuffle reaches, in a group
	// whose size is a multiple of LockStep. It is a power of two, at most LockStep,
	// and 1 where there is no Shuffle.
	SubgroupSize
	// HasAtomicAddF32 and HasAtomicAddF64 are 1 where AtomicAdd works on that type in
	// device memory. It may take a denormal for zero.
	HasAtomicAddF32
	HasAtomicAddF64
	// SerialGroups is 1 where an intra-group kernel is best run by groups of one
	// thread. Only the host asks, since the answer also depends on the run's settings.
	SerialGroups
	// MaxBlockBytes is the size of the largest block that the host may allocate.
	MaxBlockBytes
	// VectorLanes is the most trips of a loop that one thread runs side by side, or zero.
	VectorLanes
	// FewBuilds is 1 where group sizes should be powers of two, so that a few builds of a kernel serve all sizes.
	// It is a setting of the run, and only the host asks.
	FewBuilds
)

// Query yields a property as an i64. In a kernel the specialiser folds it.
//
//ir:variant Expr
type Query struct{ Property Property }

// Setting yields the i64 value of a UserSize, GroupSizeOf or TileSize parameter, or
// Default where nothing has set it.
//
//ir:variant Expr
//ir:stage OnHost
type Setting struct {
	Name    string
	Default Expr
}

// Enough yields whether to take the version that a threshold guards.
//
//ir:variant Expr
//ir:stage OnHost
type Enough struct {
	Threshold   string
	Parallelism Expr
}

// Advice yields whether the version that a threshold guards is likely to be quick. If the user has
// set that threshold or prefers a version, it is true without a look at Favours.
//
//ir:variant Expr
//ir:stage OnHost
type Advice struct {
	Threshold string
	Favours   Expr
}
