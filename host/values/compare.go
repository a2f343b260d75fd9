package values

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
)

// Difference says how got first departs from want, or returns "". A float may be off by
// tolerance times the largest finite element of want, or times one if that is more. This is
// the rule of `futhark test`, so the largest is not that of the greatest magnitude, and the
// arithmetic is that of the elements' type.
func Difference(got, want Value, tolerance float64) string {
	if got.Elem != want.Elem || !slices.Equal(got.Shape, want.Shape) {
		return fmt.Sprintf("got %s, expected %s", got.Describe(), want.Describe())
	}
	if bytes.Equal(got.Data, want.Data) {
		return ""
	}
	count := len(want.Data) / want.Elem.Size()
	var slack float64
	if want.Elem.IsFloat() {
		largest := 1.0
		for i := range count {
			if x := want.At(i).Float(); x > largest && !math.IsInf(x, 0) {
				largest = x
			}
		}
		slack = rounded(want.Elem, rounded(want.Elem, tolerance)*largest)
	}
	for i := range count {
		x, y := got.At(i), want.At(i)
		if x == y || want.Elem.IsFloat() && near(x, y, slack) {
			continue
		}
		return fmt.Sprintf("got %s, expected %s%s", x, y, describeIndex(int64(i), want.Shape))
	}
	return ""
}

func near(got, want prim.Value, slack float64) bool {
	x, y := got.Float(), want.Float()
	return rounded(want.Type, math.Abs(x-y)) <= slack || math.IsNaN(x) && math.IsNaN(y)
}

func rounded(t prim.Type, x float64) float64 { return prim.FloatValue(t, x).Float() }

func describeIndex(flat int64, shape []int64) string {
	if len(shape) == 0 {
		return ""
	}
	index := make([]int64, len(shape))
	for i, size := range slices.Backward(shape) {
		flat, index[i] = flat/size, flat%size
	}
	return " at " + describeShape(index)
}
