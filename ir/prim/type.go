package prim

import "slices"

// Type is a scalar type. The zero Type is none.
type Type uint8

// The scalar types. Unit has one value and takes no memory; it is also the type
// of certificates.
const (
	Unit Type = iota + 1
	Bool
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

var (
	typeNames = [...]string{"none", "unit", "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64"}
	typeSizes = [...]int{0, 0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 8}
)

func (t Type) String() string { return typeNames[t] }

// TypeNamed is the inverse of String.
func TypeNamed(name string) (Type, bool) {
	i := slices.Index(typeNames[1:], name)
	return Type(i + 1), i >= 0
}

// Size is the number of bytes that a value takes in memory.
func (t Type) Size() int { return typeSizes[t] }

// Bits is Size in bits.
func (t Type) Bits() int { return 8 * typeSizes[t] }

// IsInt reports whether t is a signed or unsigned integer type.
func (t Type) IsInt() bool { return I8 <= t && t <= U64 }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return I8 <= t && t <= I64 }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t >= F16 }

// Unsigned returns the unsigned integer type that is as wide as t.
func (t Type) Unsigned() Type {
	return [...]Type{0: Unit, 1: U8, 2: U16, 4: U32, 8: U64}[t.Size()]
}

// Signed returns the signed integer type that is as wide as t.
func (t Type) Signed() Type {
	return [...]Type{0: Unit, 1: I8, 2: I16, 4: I32, 8: I64}[t.Size()]
}
