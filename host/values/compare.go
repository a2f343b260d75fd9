package values

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// Difference says how got first departs from want, or returns "". A float may be
// off by tolerance times the largest finite magnitude in want, or times one if
// that is less: a parallel sum errs in proportion to its terms, not to its result.
func Difference(got, want Value, tolerance float64) string {
	if got.Elem != want.Elem || !slices.Equal(got.Shape, want.Shape) {
		return fmt.Sprintf("got %s, expected %s", got.Describe(), want.Describe())
	}
	if bytes.Equal(got.Data, want.Data) {
		return ""
	}
	count := len(want.Data) / want.Elem.Size()
	scale := 1.0
	for i := 0; want.Elem.IsFloat() && i < count; i++ {
		if size := math.Abs(want.At(i).Float()); size > scale && !math.IsInf(size, 0) {
			scale = size
		}
	}
	for i := range count {
		x, y := got.At(i), want.At(i)
		if x == y || want.Elem.IsFloat() && near(x.Float(), y.Float(), tolerance*scale) {
			continue
		}
		return fmt.Sprintf("got %s, expected %s%s", x, y, describeIndex(int64(i), want.Shape))
	}
	return ""
}

func near(x, y, slack float64) bool {
	return math.Abs(x-y) <= slack || math.IsNaN(x) && math.IsNaN(y)
}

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
