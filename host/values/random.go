package values

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// maxRandomBytes keeps a slip of the finger from exhausting memory.
const maxRandomBytes = 16 << 30

// Random makes a value of a type such as "[100][3]f32". Integers are uniform over
// their type and floats over the unit interval. A constant stands for itself.
func Random(description string, source *rand.Rand) (Value, error) {
	var v Value
	rest := description
	for strings.HasPrefix(rest, "[") {
		digits, after, _ := strings.Cut(rest[1:], "]")
		size, err := strconv.ParseUint(digits, 10, 63)
		if err != nil {
			return v, fmt.Errorf("%q needs a number for each size", description)
		}
		v.Shape, rest = append(v.Shape, int64(size)), after
	}
	var known bool
	if v.Elem, known = elemNamed(rest); !known {
		constant, err := parseScalar([]byte(description), 0, true)
		if err != nil {
			return v, fmt.Errorf("%q is neither a type nor a constant", description)
		}
		return Scalar(constant), nil
	}
	size, ok := Bytes(v.Elem, v.Shape)
	if !ok || size > maxRandomBytes {
		return v, fmt.Errorf("%s is over the limit of %d GiB for a random value", description, maxRandomBytes>>30)
	}
	v.Data = make([]byte, 0, size)
	for int64(len(v.Data)) < size {
		v.Data = randomScalar(v.Elem, source).Append(v.Data)
	}
	return v, nil
}

func randomScalar(t prim.Type, source *rand.Rand) prim.Value {
	switch {
	case t.IsFloat():
		return prim.FloatValue(t, source.Float64())
	case t == prim.Bool:
		return prim.BoolValue(source.Uint64()&1 == 1)
	}
	return prim.FromBits(t, source.Uint64())
}
