package array

// DimIndex selects from one dimension: the single position Start if Fixed, or
// else Count positions from Start, Stride apart. All are i64.
//
//ir:text custom
type DimIndex struct {
	Fixed  bool
	Start  Atom
	Count  Atom
	Stride Atom
}

// Index reads an element, or makes a view. Slice covers the leading
// dimensions, and the others are kept whole. It checks no bounds: that is what
// the certificates are for.
//
//ir:variant Exp
//ir:text custom
type Index struct {
	Array Use
	Slice []DimIndex
}

// Update consumes Array and yields it with the slice replaced by Value, which
// does not alias it.
//
//ir:variant Exp
type Update struct {
	Array Use
	Slice []DimIndex
	Value Atom
}

// FlatIndex views the outer dimension of Array as several, with these strides
// and the result's sizes.
//
//ir:variant Exp
type FlatIndex struct {
	Array   Use
	Offset  Atom
	Strides []Atom
}

// FlatUpdate consumes Array and replaces what FlatIndex would view by Value.
//
//ir:variant Exp
type FlatUpdate struct {
	Array   Use
	Offset  Atom
	Strides []Atom
	Value   Use
}

// Rearrange is a view whose dimension i is dimension Perm[i] of Array.
//
//ir:variant Exp
type Rearrange struct {
	Array Use
	Perm  []int
}

// Reshape views the elements of Array, in row-major order, in the result's
// shape. It also gives an array other names for the sizes that it has.
//
//ir:variant Exp
type Reshape struct{ Array Use }

// Manifest is a fresh copy.
//
//ir:variant Exp
type Manifest struct {
	Array Use
	// Order, if set, lists the dimensions from outermost to innermost in memory.
	// It changes no element, but the copy must then be made.
	Order []int
}

// ArrayLit is a fresh array of these scalars or rows.
//
//ir:variant Exp
type ArrayLit struct{ Rows []Atom }

// ArrayConst is a fresh array of constants, of the result's constant shape.
//
//ir:variant Exp
type ArrayConst struct {
	// Data holds the elements in row-major order, little-endian.
	Data string
}

// Iota is the fresh integer array Start, Start+Stride, ... of the result's
// size. Both have the element type.
//
//ir:variant Exp
type Iota struct {
	Start  Atom
	Stride Atom
}

// Replicate is a fresh array that repeats Value, a scalar or an array, along
// the leading dimensions that the result has more.
//
//ir:variant Exp
type Replicate struct{ Value Atom }

// Scratch is a fresh array whose elements are unwritten.
//
//ir:variant Exp
type Scratch struct{}

// Concat is a fresh array of the rows of all Arrays.
//
//ir:variant Exp
type Concat struct{ Arrays []Use }
