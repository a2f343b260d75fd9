package futhark

import (
	"errors"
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
//
// Two values of one [Compiled] are equal under == if they have the same type, sizes and bits.
type Opaque struct{ value marshal.Opaque }

// Construct returns a value of the named sum type. The variant is a constructor without its
// '#', and the payload is Go values as for [Program.Call], which are copied.
func (c *Compiled) Construct(typeName, variant string, payload ...any) (Opaque, error) {
	return c.opaque(func() (marshal.Opaque, error) { return c.binder.Construct(typeName, variant, payload) })
}

// Restore returns the value that [Opaque.MarshalBinary] made data of. It must be of the
// named sum or abstract type, or of one with the same definition.
func (c *Compiled) Restore(typeName string, data []byte) (Opaque, error) {
	return c.opaque(func() (marshal.Opaque, error) { return c.binder.Restore(typeName, data) })
}

// RestoreJSON is [Compiled.Restore] for what [Opaque.MarshalJSON] writes.
func (c *Compiled) RestoreJSON(typeName string, data []byte) (Opaque, error) {
	return c.opaque(func() (marshal.Opaque, error) { return c.binder.RestoreJSON(typeName, data) })
}

func (c *Compiled) opaque(find func() (marshal.Opaque, error)) (Opaque, error) {
	if err := c.read(); err != nil {
		return Opaque{}, err
	}
	value, err := find()
	return Opaque{value}, err
}

// Variant returns the constructor of a sum, without its '#'. For anything else it returns "".
func (o Opaque) Variant() string { return o.value.Variant() }

// Payload copies the payload of a sum to variables, given a pointer for each of its parts.
func (o Opaque) Payload(parts ...any) error { return o.value.Payload(parts) }

// String writes a sum as Futhark does, as in "#some 1.5f32". It only names an abstract type.
func (o Opaque) String() string { return o.value.String() }

// MarshalBinary returns the stored form of o, for [Compiled.Restore] or the
// UnmarshalBinary of a generated type. It is the same for every device.
func (o Opaque) MarshalBinary() ([]byte, error) { return o.value.Store() }

// MarshalJSON writes #none as "none", #some 1.5 as {"some": 1.5} and #pair 1 2 as {"pair": [1, 2]}.
// In a payload, a record is an object with Futhark's names, and a tuple a list. A value of an
// abstract type is its stored form in base 64, and the zero Opaque is null. Like encoding/json,
// it refuses infinities and NaN.
func (o Opaque) MarshalJSON() ([]byte, error) { return o.value.JSON() }

// UnmarshalJSON always fails, since JSON does not name the type. A generated type has a
// method of its own, and [Compiled.RestoreJSON] serves for others.
func (*Opaque) UnmarshalJSON([]byte) error {
	return errors.New("a futhark.Opaque cannot tell which type JSON is to have; generate its package again, or use Compiled.RestoreJSON")
}
