package typed

import (
	"cmp"
	"slices"
	"strconv"
)

// Type is a semantic type, with abbreviations expanded.
//
//sumtype:decl
type Type interface{ isType() }

// Prim is a primitive type.
type Prim uint8

// The primitive types.
const (
	Bool Prim = iota
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
	F16
	F32
	F64
)

// Array is one dimension: [n][m]t is an Array of an Array, and only the outer
// one carries Unique.
type Array struct {
	Size   Exp
	Elem   Type
	Unique bool
}

// Record is a record or a tuple. Its fields are sorted by CompareFields.
type Record struct{ Fields []Field }

// Field is a component of a Record.
type Field struct {
	Name string
	Type Type
}

// Sum is a sum type. Its cases are sorted by name.
type Sum struct{ Cases []Case }

// Case is a constructor of a Sum. Its name has no '#'.
type Case struct {
	Name    string
	Payload []Type
}

// Func is a function of one parameter.
type Func struct {
	Name      *Binding // the parameter, if sizes in Result may refer to it; or nil
	Param     Type
	Consuming bool // there is a star somewhere in the parameter's declared type
	Result    Result
}

// Result is what a function returns: ?[Exists].Type.
type Result struct {
	Exists []*Binding
	Type   Type
}

// Named is a type parameter, or an abstract type applied to its arguments.
type Named struct {
	Name   *TypeName
	Args   []TypeArg
	Unique bool
}

// TypeArg is an argument of an abstract type. Exactly one field is set.
type TypeArg struct {
	Type Type
	Size Exp
}

func (Prim) isType()    {}
func (*Array) isType()  {}
func (*Record) isType() {}
func (*Sum) isType()    {}
func (*Func) isType()   {}
func (*Named) isType()  {}

var primNames = [...]string{"bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64"}

func (p Prim) String() string { return primNames[p] }

// PrimNamed finds the primitive type that is spelt name.
func PrimNamed(name string) (Prim, bool) {
	i := slices.Index(primNames[:], name)
	return Prim(max(i, 0)), i >= 0
}

// IsSigned reports whether p is a signed integer type.
func (p Prim) IsSigned() bool { return I8 <= p && p <= I64 }

// IsInteger reports whether p is a signed or unsigned integer type.
func (p Prim) IsInteger() bool { return I8 <= p && p <= U64 }

// IsFloat reports whether p is a floating-point type.
func (p Prim) IsFloat() bool { return p >= F16 }

// Bits is the width of p; 1 for bool.
func (p Prim) Bits() int { return [...]int{1, 8, 16, 32, 64, 8, 16, 32, 64, 16, 32, 64}[p] }

// CompareFields orders field names: numbers first and by value, then the rest
// alphabetically, so a tuple's components are in their natural order.
func CompareFields(a, b string) int {
	numberA, numberB := a[0] >= '0' && a[0] <= '9', b[0] >= '0' && b[0] <= '9'
	switch {
	case numberA && numberB:
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	case numberA:
		return -1
	case numberB:
		return 1
	}
	return cmp.Compare(a, b)
}

// Tuple makes the record type with the fields "0", "1" and so on.
func Tuple(components ...Type) *Record {
	fields := make([]Field, len(components))
	for i, t := range components {
		fields[i] = Field{strconv.Itoa(i), t}
	}
	return &Record{fields}
}

// IsTuple reports whether r is written as a tuple, which has no or several fields.
func (r *Record) IsTuple() bool {
	for i, f := range r.Fields {
		if f.Name != strconv.Itoa(i) {
			return false
		}
	}
	return len(r.Fields) != 1
}

// Index is the position of the named field, or -1.
func (r *Record) Index(name string) int {
	i, found := slices.BinarySearchFunc(r.Fields, name, func(f Field, name string) int { return CompareFields(f.Name, name) })
	if !found {
		return -1
	}
	return i
}

// Index is the position of the named constructor, or -1.
func (s *Sum) Index(name string) int {
	return slices.IndexFunc(s.Cases, func(c Case) bool { return c.Name == name })
}

// HasUnique reports whether t has a star outside of any function type.
func HasUnique(t Type) bool {
	switch t := t.(type) {
	case *Array:
		return t.Unique
	case *Named:
		return t.Unique
	case *Record:
		return slices.ContainsFunc(t.Fields, func(f Field) bool { return HasUnique(f.Type) })
	case *Sum:
		return slices.ContainsFunc(t.Cases, func(c Case) bool { return slices.ContainsFunc(c.Payload, HasUnique) })
	case Prim, *Func:
	}
	return false
}
