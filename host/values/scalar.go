package values

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/futhgo/futhgo/ir/prim"
)

// errWrapped comes with a value that has been wrapped, or rounded to infinity.
var errWrapped = errors.New("wrapped")

// parseScalar converts a word to a scalar, of the type want unless that is zero.
func parseScalar(word []byte, want prim.Type, wrap bool) (prim.Value, error) {
	body, negative := bytes.CutPrefix(word, []byte{'-'})
	if !negative {
		body = bytes.TrimPrefix(body, []byte{'+'})
	}
	var x prim.Value
	var err error
	if len(body) > 0 && (isDigit(body[0]) || body[0] == '.') {
		x, err = parseNumber(body, negative, want)
	} else {
		x, err = parseName(string(body), negative)
	}
	if wrap && err == errWrapped {
		err = nil
	}
	switch {
	case err == nil && (want == 0 || x.Type == want):
		return x, nil
	case err == nil:
		return x, fmt.Errorf("expected %s, found %s of type %s", want, quote(word), x.Type)
	case err == errWrapped || errors.Is(err, strconv.ErrRange):
		return x, fmt.Errorf("%s is out of range for %s", quote(word), x.Type)
	case want == 0:
		return x, fmt.Errorf("expected a value, found %s", quote(word))
	}
	return x, fmt.Errorf("expected %s, found %s", want, quote(word))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func parseName(name string, negative bool) (prim.Value, error) {
	if !negative && (name == "true" || name == "false") {
		return prim.BoolValue(name == "true"), nil
	}
	if len(name) != len("f32.inf") {
		return prim.Value{}, strconv.ErrSyntax
	}
	t, _ := prim.TypeNamed(name[:3])
	switch {
	case !t.IsFloat():
	case name[3:] == ".nan":
		return prim.FloatValue(t, math.NaN()), nil
	case name[3:] == ".inf" && negative:
		return prim.FloatValue(t, math.Inf(-1)), nil
	case name[3:] == ".inf":
		return prim.FloatValue(t, math.Inf(1)), nil
	}
	return prim.Value{}, strconv.ErrSyntax
}

// parseNumber sets the type of its result even when the number is out of range.
func parseNumber(digits []byte, negative bool, want prim.Type) (prim.Value, error) {
	if bytes.IndexByte(digits, '_') >= 0 {
		digits = bytes.ReplaceAll(digits, []byte{'_'}, nil)
	}
	base, fractionMarks := 10, ".eE"
	if len(digits) > 2 && digits[0] == '0' {
		switch digits[1] | ' ' {
		case 'x':
			base, fractionMarks = 16, "pP"
		case 'b':
			base = 2
		}
	}
	whole := !containsAny(digits, fractionMarks)
	digits, t := cutSuffix(digits, base == 16 && whole)
	switch {
	case t != 0:
	case want.IsFloat() || want.IsInt() && whole:
		t = want
	case whole:
		t = prim.I32
	default:
		t = prim.F64
	}
	if t.IsFloat() && (base == 10 || !whole) {
		x, err := strconv.ParseFloat(string(digits), floatPrecision(t))
		return floatOf(t, x, negative, err)
	}
	if base != 10 {
		digits = digits[2:]
	}
	magnitude, err := strconv.ParseUint(string(digits), base, 64)
	if t.IsFloat() {
		return floatOf(t, float64(magnitude), negative, err)
	}
	bounds := t
	if base != 10 && !negative {
		bounds = t.Unsigned() // it is a pattern of bits, which may set the sign
	}
	if err == nil && magnitude > largestMagnitude(bounds, negative) {
		err = errWrapped
	}
	if negative {
		magnitude = -magnitude
	}
	return prim.FromBits(t, magnitude), err
}

// containsAny is bytes.ContainsAny without its set-up, which costs more than a short word.
func containsAny(word []byte, marks string) bool {
	for _, c := range word {
		for i := 0; !isDigit(c) && i < len(marks); i++ {
			if c == marks[i] {
				return true
			}
		}
	}
	return false
}

// cutSuffix takes a type off the end of a number. In a hexadecimal integer "f32" is digits.
func cutSuffix(number []byte, hexInteger bool) ([]byte, prim.Type) {
	for at := len(number) - 2; at > 0 && at >= len(number)-3; at-- {
		if c := number[at]; c == 'i' || c == 'u' || c == 'f' && !hexInteger {
			if t, ok := prim.TypeNamed(string(number[at:])); ok {
				return number[:at], t
			}
		}
	}
	return number, 0
}

// floatPrecision is the width to parse at, so that a number is rounded only once.
func floatPrecision(t prim.Type) int {
	if t == prim.F32 {
		return 32
	}
	return 64
}

func floatOf(t prim.Type, magnitude float64, negative bool, err error) (prim.Value, error) {
	if negative {
		magnitude = -magnitude
	}
	x := prim.FloatValue(t, magnitude)
	if math.IsInf(x.Float(), 0) {
		err = errWrapped
	}
	return x, err
}

func largestMagnitude(t prim.Type, negative bool) uint64 {
	switch {
	case t.IsSigned() && negative:
		return 1 << (t.Bits() - 1)
	case t.IsSigned():
		return 1<<(t.Bits()-1) - 1
	case negative:
		return 0
	}
	return math.MaxUint64 >> (64 - t.Bits())
}
