package futhark

import (
	"cmp"
	"fmt"

	"github.com/futhgo/futhgo/driver/internal/marshal"
	"github.com/futhgo/futhgo/ir/prim"
)

// Float16 is the bits of an f16, an IEEE 754 half-precision number.
type Float16 uint16

// ToFloat16 returns the f16 that is nearest to x.
func ToFloat16(x float32) Float16 { return Float16(prim.FloatValue(prim.F16, float64(x)).Bits) }

// Float32 returns the value of h, exactly.
func (h Float16) Float32() float32 { return float32(prim.FromBits(prim.F16, uint64(h)).Float()) }

func (h Float16) String() string { return fmt.Sprint(h.Float32()) }

// Opaque is a value of a sum or abstract type, in Go's memory. It is immutable, belongs
// to no device, and needs no closing. The zero Opaque is no value, and calls refuse it.
type Opaque struct{ value marshal.Opaque }

// MarshalBinary returns the stored form of o, for [Compiled.Restore] or the
// UnmarshalBinary of a generated type. It is the same for every device.
func (o Opaque) MarshalBinary() ([]byte, error) { return o.value.Store() }

// String names the type of o.
func (o Opaque) String() string { return "<opaque " + cmp.Or(o.value.Type(), "zero") + ">" }
