package values

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// maxMadeBytes bounds a value that is made from a mere size, so that a slip of the finger
// does not exhaust memory.
const maxMadeBytes = 16 << 30

// Random makes a value of a type such as "[100][3]f32". Integers are uniform over
// their type and floats over the unit interval. A constant stands for itself.
func Random(description string, source *rand.Rand) (Value, error) {
	v, isType, err := ParseType(description)
	switch {
	case err != nil:
		return v, err
	case isType:
		return Bounds{}.Fill(v, source), nil
	}
	constant, err := parseScalar([]byte(description), 0, true)
	if err != nil {
		return v, fmt.Errorf("%q is neither a type nor a constant", description)
	}
	return Scalar(constant), nil
}

// ParseType reads a type such as "[100][3]f32", as a value without data for
// [Bounds.Fill]. Text that does not end in an element type is no type, and no error.
func ParseType(text string) (v Value, isType bool, err error) {
	split := strings.LastIndexByte(text, ']') + 1
	if v.Elem, isType = elemNamed(strings.TrimSpace(text[split:])); !isType {
		return Value{}, false, nil
	}
	for rest := strings.TrimSpace(text[:split]); rest != ""; {
		inside, after, _ := strings.Cut(rest, "]")
		digits, opened := strings.CutPrefix(strings.TrimSpace(inside), "[")
		size, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 63)
		if err != nil || !opened {
			return v, true, fmt.Errorf("%q needs a number for each size", text)
		}
		v.Shape, rest = append(v.Shape, int64(size)), after
	}
	if len(v.Shape) > maxRank {
		return v, true, fmt.Errorf("an array may have at most %d dimensions", maxRank)
	}
	if size, ok := Bytes(v.Elem, v.Shape); !ok || size > maxMadeBytes {
		return v, true, fmt.Errorf("%s is over the limit of %d GiB for a random value", text, maxMadeBytes>>30)
	}
	return v, true, nil
}

// Bounds are the least and the greatest of random elements. The zero Bounds are the
// whole of an integer type, and the unit interval for floats.
type Bounds struct{ least, greatest prim.Value }

// ParseBounds reads "MIN:MAX".
func ParseBounds(text string, t prim.Type) (b Bounds, err error) {
	least, greatest, ok := strings.Cut(text, ":")
	if !ok {
		return b, fmt.Errorf("expected MIN:MAX, found %q", text)
	}
	if b.least, err = parseScalar([]byte(strings.TrimSpace(least)), t, false); err != nil {
		return b, err
	}
	if b.greatest, err = parseScalar([]byte(strings.TrimSpace(greatest)), t, false); err != nil {
		return b, err
	}
	finite := func(x prim.Value) bool { return !t.IsFloat() || math.Abs(x.Float()) <= math.MaxFloat64 }
	switch {
	case !finite(b.least) || !finite(b.greatest):
		return b, fmt.Errorf("the bounds %s are not finite", text)
	case prim.Eval(prim.Lt, t, b.greatest, b.least).Bool():
		return b, fmt.Errorf("the lower bound %s is above the upper bound %s", least, greatest)
	}
	return b, nil
}

// Fill gives uniformly random elements to a value from ParseType. The bounds must be
// zero, or of its element type.
func (b Bounds) Fill(v Value, source *rand.Rand) Value {
	size, _ := Bytes(v.Elem, v.Shape)
	next, step := b.generator(v.Elem, source), int64(v.Elem.Size())
	// Every element is stored as eight bytes, and the next overwrites the excess.
	data := make([]byte, size+8)
	for at := int64(0); at < size; at += step {
		binary.LittleEndian.PutUint64(data[at:], next())
	}
	v.Data = data[:size]
	return v
}

// generator returns a source of the bits of elements.
func (b Bounds) generator(t prim.Type, source *rand.Rand) func() uint64 {
	unbounded := b == Bounds{}
	if t.IsFloat() {
		least, greatest := 0.0, 1.0
		if !unbounded {
			least, greatest = b.least.Float(), b.greatest.Float()
		}
		return func() uint64 {
			// The width of the interval may overflow, so the ends are weighted. The
			// conversions forbid a fused multiply-add, which only some processors have.
			share := source.Float64()
			x := float64(least*(1-share)) + float64(greatest*share)
			return prim.FloatValue(t, min(max(x, least), greatest)).Bits
		}
	}
	// A count of zero stands for 2^64.
	least, count := uint64(b.least.Int()), uint64(b.greatest.Int()-b.least.Int())+1
	switch {
	case unbounded && t == prim.Bool:
		return func() uint64 { return source.Uint64() & 1 }
	case unbounded || count == 0:
		return source.Uint64
	}
	return func() uint64 { return least + source.Uint64N(count) }
}
