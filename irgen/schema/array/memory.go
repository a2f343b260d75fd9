package array

// Space is a kind of memory.
type Space uint8

const (
	// NoSpace marks a type that is not a block.
	NoSpace Space = iota
	// Device memory is seen by all threads, and by the host through transfers.
	Device
	// Shared memory belongs to a workgroup.
	Shared
	// Private memory belongs to a thread. Its size is a constant, and no branch,
	// loop or call passes the block itself. If a group allocates it, each point of
	// an inner space has its own, and its arrays have stride zero along that space.
	Private
)

// Poly is a sum of products of i64 values. The zero Poly is zero.
//
//ir:text custom
type Poly struct{ Terms []Term }

// Term is Coeff times the product of Factors.
//
//ir:text custom
type Term struct {
	Coeff   int64
	Factors []Atom
}

// Place is a block and a layout in it, which with the array's shape is an LMAD:
// element (i, j) is element Offset + i*Strides[0] + j*Strides[1] of the block.
//
// A view computes nothing at the mem stage, since its place says it all. An
// update is placed where the array that it consumes is, and a fresh array is
// written to its place. A branch, loop or call copies nothing: each array that
// it passes on is already at the place that the receiving parameter names.
//
//ir:text custom
type Place struct {
	Block   Use
	Offset  Poly
	Strides []Poly
}

// Alloc yields a block of Count elements, of the result's element type and in
// its space. Once per-thread memory is expanded, kernels allocate no device
// memory.
//
//ir:variant Exp
//ir:stage Mem
type Alloc struct{ Count Poly }

// Obtainable yields whether the device allows a block of Count elements. One whose
// size overflows is not allowed.
//
//ir:variant Exp
//ir:stage Mem
type Obtainable struct {
	Elem  PrimType
	Count Poly
}

// LayoutOf yields a part of an array's layout: the stride of dimension Dim, or
// the offset where Dim is -1. It reads no element.
//
//ir:variant Exp
//ir:stage Mem
type LayoutOf struct {
	Array Use
	Dim   int
}

// Arena lays out the shared memory of a group kernel, as package pack does. It
// yields i64 numbers of bytes: the arena's size, its size if no parts overlapped,
// the most that is live at once, and then the offset of each part.
//
//ir:variant Exp
//ir:stage Mem
type Arena struct {
	Parts []Part
	// Live lists, in program order, the sets of parts that must not overlap. A
	// part that is in none takes no room.
	Live []Moment
}

// Part is room for Count elements. Hint and Pos are those of its allocation.
type Part struct {
	Elem  PrimType
	Count Poly
	Hint  string `ir:"blind"`
	Pos   Pos    `ir:"blind"`
}

// Moment is a set of an arena's parts, by index.
type Moment struct{ Parts []int }

// Room holds the first three results of a kernel's Arena.
type Room struct {
	Bytes    Atom
	Unmerged Atom
	Floor    Atom
}

// Carve yields the shared block of Count elements that starts Offset bytes into
// the group's arena. It stands at the head of the kernel, and changes no byte.
//
//ir:variant Exp
//ir:stage Mem
type Carve struct {
	Offset Atom
	Count  Poly
}
