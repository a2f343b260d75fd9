package values

import (
	"fmt"
	"math"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// Value is a scalar or a regular array in host memory.
type Value struct {
	Elem prim.Type
	// Shape is empty for a scalar.
	Shape []int64
	// Data holds the elements, little-endian and row-major.
	Data []byte
}

// Type is an element type and a number of dimensions.
type Type struct {
	Elem prim.Type
	Rank int
}

func (t Type) String() string { return strings.Repeat("[]", t.Rank) + t.Elem.String() }

// Scalar returns x as a Value.
func Scalar(x prim.Value) Value { return Value{Elem: x.Type, Data: x.Append(nil)} }

// Type returns the type of v without its sizes.
func (v Value) Type() Type { return Type{v.Elem, len(v.Shape)} }

// At returns an element by its place in row-major order.
func (v Value) At(i int) prim.Value { return prim.Load(v.Elem, v.Data[i*v.Elem.Size():]) }

// Describe returns the type of v with its sizes, as in "[2][3]f32".
func (v Value) Describe() string { return describeShape(v.Shape) + v.Elem.String() }

func describeShape(shape []int64) string {
	var text strings.Builder
	for _, size := range shape {
		fmt.Fprintf(&text, "[%d]", size)
	}
	return text.String()
}

// Bytes returns the size of an array's elements, or false if a dimension is
// negative or the product overflows.
func Bytes(elem prim.Type, shape []int64) (int64, bool) {
	total, overflowed := int64(elem.Size()), false
	for _, size := range shape {
		switch {
		case size < 0:
			return 0, false
		case size == 0:
			total, overflowed = 0, false
		case total > math.MaxInt64/size:
			overflowed = true
		default:
			total *= size
		}
	}
	return total, !overflowed
}
