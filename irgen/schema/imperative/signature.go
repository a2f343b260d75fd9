package imperative

// Signature is an entry point as its callers see it.
type Signature struct {
	Name string
	Doc  string
	// Heading is the definition in Futhark up to its equals sign, with sizes, for people to read.
	Heading string
	// Attrs are the attributes of the definition, without their brackets.
	Attrs  []string
	Params []Field
	// Results has one element for each component of a tuple result, or else one.
	Results []Field
	// Tuple is the name of the result's type if that is a tuple.
	Tuple string
}

// Field is a parameter, a result, or a part of a value.
type Field struct {
	Name string
	Type *ValueType
	// Unique marks a consumed parameter or a fresh result.
	Unique bool
}

// ValueKind classifies the values that cross an entry point. An array has the kind
// of its elements, and each of its leaves has the array's dimensions before its own.
type ValueKind uint8

const (
	// Plain is a scalar: a leaf.
	Plain ValueKind = iota
	// Record is a record or tuple, with a field for each part.
	Record
	// Opaque is an abstract type. Its one field has the name of the type, and holds
	// the representation.
	Opaque
	// Sum is a sum type. Its fields are leaves, called slots: first the index of the
	// variant, and then the payloads. A slot that the variant does not use is zero.
	Sum
	// Empty is the empty tuple. Its one field is a leaf of the unit type.
	Empty
)

// ValueType describes such a value.
//
//ir:text required
type ValueType struct {
	Kind ValueKind
	// Text names the type as the source does, without sizes. In one program, types
	// of one name differ in nothing but their Sizes and the names of their parts.
	Text string
	// ElemText names the elements of an array that is not Plain.
	ElemText string
	// Doc is the comment on the definition of the type, or on that of an array's elements.
	Doc  string
	Elem PrimType
	// Rank counts the dimensions, with those of the arrays around the value.
	Rank int
	// Sizes may constrain each dimension of a leaf. It must equal a size that is not
	// negative. Dimensions that have one negative size must equal each other.
	Sizes    []int
	Fields   []Field
	Variants []Variant
}

// Variant is a constructor of a sum type.
type Variant struct {
	// Name has no '#'.
	Name string
	// Payload describes one value, even where the sum is the element of an array.
	Payload []Field
	// Slots gives the slot of each leaf of the payload.
	Slots []int
}
