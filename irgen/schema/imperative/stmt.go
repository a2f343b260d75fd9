package imperative

// Stmt is a statement.
//
//ir:text lines
type Stmt interface{}

// Assign sets a scalar, or points a device or arena block variable at another's block.
//
//ir:variant Stmt
type Assign struct {
	Var   Use
	Value Expr
}

// Store writes memory. On the host it is queued like a launch.
//
//ir:variant Stmt
type Store struct {
	To    Address
	Value Expr
	// Mask, unless nil, says which lanes of a vector Value are stored, as for a Load.
	Mask Expr `ir:"stage=Specialised"`
}

// If runs one of two arms.
//
//ir:variant Stmt
type If struct {
	Cond Expr
	Then []Stmt
	Else []Stmt
}

// For is C's "for (Var = From; Var < To; Var += Step)", over Var's integer type.
// Body assigns neither Var nor anything that To or Step reads.
//
//ir:variant Stmt
type For struct {
	Var  Use
	From Expr
	To   Expr
	Step Expr
	// Unroll asks for a copy of Body for each trip, where their number is a constant of
	// the kernel, so that a private block which Var indexes can be kept in registers.
	Unroll bool
	// Independent, unless nil, is a bool that is a constant once specialised. Where
	// it holds, the trips may run side by side, as threads do. Each then has its own
	// copy of the private blocks that only Body mentions, and of the variables, which
	// are afterwards as some trip that broke out or changed them left them. Trips
	// after one that breaks may run too.
	Independent Expr
	Body        []Stmt
}

// Loop repeats Body until it breaks or returns.
//
//ir:variant Stmt
type Loop struct{ Body []Stmt }

// Break leaves the innermost For or Loop.
//
//ir:variant Stmt
type Break struct{}

// Return leaves the function, or ends the thread of a kernel without barriers.
//
//ir:variant Stmt
type Return struct{}

// Call runs a host function from the host, or a device function from a device.
//
//ir:variant Stmt
type Call struct {
	Fun     string
	Args    []Expr
	Results []Use
	Pos     Pos `ir:"blind"`
}

// Barrier waits for all threads of the group, which must all reach it, and
// makes their writes to shared memory visible to each other.
//
//ir:variant Stmt
//ir:stage OnDevice Specialised
type Barrier struct {
	// Global extends that to their writes to device memory.
	Global bool
}

// Fence orders the thread's accesses to device memory, as seen from all groups.
//
//ir:variant Stmt
//ir:stage OnDevice Specialised
type Fence struct{}

// AtomicOp is what an Atomic does to the value in place.
type AtomicOp uint8

const (
	AtomicAdd AtomicOp = iota
	AtomicMin
	AtomicMax
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicExchange
	// AtomicCompareExchange stores Value only where it finds Expected.
	AtomicCompareExchange
	// AtomicLoad only reads a 32-bit integer, and ignores Value.
	AtomicLoad
	// AtomicStore only writes a 32-bit integer, and has no Old.
	AtomicStore
)

// Atomic updates a 32-bit integer in device or shared memory or, given
// HasAtomics64, a 64-bit one in device memory; see also HasAtomicAddF32. It orders
// no other access.
//
//ir:variant Stmt
//ir:stage OnDevice Specialised
type Atomic struct {
	Op       AtomicOp
	At       Address
	Value    Expr
	Expected Expr
	// Old, unless zero, receives the value that was in place.
	Old Use
}

// Alloc points Var at a new device block with room for Count elements of Type,
// rounded up to a multiple of 8 bytes. The host counts the variables that point
// to a block, and takes it back when the last is reassigned, released or goes out
// of scope.
//
//ir:variant Stmt
//ir:stage OnHost
type Alloc struct {
	Var  Use
	Type PrimType
	// Count is a product of i64 factors, so that overflow can be caught.
	Count []Expr
	Pos   Pos `ir:"blind"`
}

// Release points a block variable at nothing.
//
//ir:variant Stmt
//ir:stage OnHost
type Release struct{ Var Use }

// FailureBlock points Var at the context's failure block, for the next launch.
// Its first two i32 words are zero until a kernel fails. A kernel only reads word
// Turn, and skips the program's code if that is set: the host queues kernels
// without waiting to see whether earlier ones fail. It only writes the other word,
// to which it copies the first, or in which a failing thread swaps zero for one
// more than the index of its Site; that thread then writes the site's values as
// i64 elements from index 1. The words change roles after each kernel that may
// fail, so all threads of a kernel see the same and none races with another.
//
// The host looks whenever it waits after such a kernel, and before it raises a
// failure of its own.
//
//ir:variant Stmt
//ir:stage OnHost
type FailureBlock struct {
	Var Use
	// Turn, unless zero, is an i32 variable that receives 0 or 1.
	Turn Use
}

// Launch queues a kernel, which sees all that was queued before it. No groups
// is no launch.
//
//ir:variant Stmt
//ir:stage OnHost
type Launch struct {
	Kernel    string
	Groups    Expr
	GroupSize Expr
	Statics   []Expr
	Args      []Expr
	// CopiedBytes is set for a kernel that only copies.
	CopiedBytes Expr
	// Points is set for a kernel whose few threads work long. It is about how many threads
	// of a plain map would do as much.
	Points Expr
	// UnmergedBytes and FloorBytes are set for a kernel with an arena, for reports:
	// its size if no blocks overlapped, and the most bytes that are live at once.
	UnmergedBytes Expr
	FloorBytes    Expr
}

// Copy queues a copy of Count contiguous elements. The ranges are disjoint.
//
//ir:variant Stmt
//ir:stage OnHost
type Copy struct {
	To    Address
	From  Address
	Count Expr
}

// Upload queues a write of constant bytes.
//
//ir:variant Stmt
//ir:stage OnHost
type Upload struct {
	To   Address
	Data string
}

// Raise fails the program. Message is as in Site.
//
//ir:variant Stmt
//ir:stage OnHost
type Raise struct {
	Message string
	Values  []Expr
	Pos     Pos `ir:"blind"`
}

// Trace prints a label and a value to standard error: the scalar Value or, given
// a Shape, the row-major array at From.
//
//ir:variant Stmt
//ir:stage OnHost
type Trace struct {
	Label string
	Value Expr
	From  Address
	Shape []Expr
}

// Mark tells whoever watches a run that a numbered stretch of host code starts, and the values
// of some f64 Figures. With a negative Number it ends the innermost stretch. No stored program has one.
//
//ir:variant Stmt
//ir:stage OnHost
type Mark struct {
	Number  int
	Figures []Expr
}

// Pack lays out an arena, as package pack does, and assigns the i64 Results: its
// size, its size if no parts overlapped, its floor, and the offset of each part.
//
//ir:variant Stmt
//ir:stage OnHost
type Pack struct {
	Parts   []Part
	Live    []Moment
	Results []Use
}

// Part is room in an arena for Count elements, an i64.
type Part struct {
	Type  PrimType
	Count Expr
}

// Moment is a set of parts, by index, that must not overlap.
type Moment struct{ Parts []int }
