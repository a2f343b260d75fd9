package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

const (
	// tolerance is the share of its own size by which a float may be off. That of
	// `futhgo test` is a share of the largest element, under which a large diagonal
	// would hide every error in the rest of a matrix.
	tolerance = 1e-3
	// A float that cancellation has left near zero counts as having this share of the mean size.
	smallestShare = 0.01
	// In a case with the tag `chaotic`, chaoticShare of the elements may be anything, and
	// it is also the tolerance for the rest.
	chaoticShare = 0.01
)

// compare says how the results that one executable printed depart from another's.
func compare(output, expected []byte, chaotic bool) error {
	if bytes.Equal(output, expected) {
		return nil
	}
	gots, wants := values.NewReader(output), values.NewReader(expected)
	for i := 1; gots.More() || wants.More(); i++ {
		if !gots.More() || !wants.More() {
			return errors.New("another number of results")
		}
		got, gotErr := gots.ReadAny()
		want, wantErr := wants.ReadAny()
		err := errors.Join(gotErr, wantErr)
		if err == nil {
			err = compareValues(got, want, chaotic)
		}
		if err != nil {
			return fmt.Errorf("result %d: %w", i, err)
		}
	}
	return nil
}

func compareValues(got, want values.Value, chaotic bool) error {
	if got.Describe() != want.Describe() {
		return fmt.Errorf("got %s, expected %s", got.Describe(), want.Describe())
	}
	count := len(want.Data) / want.Elem.Size()
	smallest := 0.0
	for i := 0; want.Elem.IsFloat() && i < count; i++ {
		if size := math.Abs(want.At(i).Float()); size <= math.MaxFloat64 {
			smallest += smallestShare * size / float64(count)
		}
	}
	wrong, first, allowed := 0, 0, tolerance
	if chaotic {
		allowed = chaoticShare
	}
	for i := count - 1; i >= 0; i-- {
		if x, y := got.At(i), want.At(i); x != y && (!want.Elem.IsFloat() || !near(x, y, allowed, smallest)) {
			wrong, first = wrong+1, i
		}
	}
	if wrong == 0 || chaotic && float64(wrong) <= chaoticShare*float64(count) {
		return nil
	}
	return fmt.Errorf("%d of %d elements; number %d is %s, expected %s", wrong, count, first, got.At(first), want.At(first))
}

func near(got, want prim.Value, allowed, smallest float64) bool {
	x, y := got.Float(), want.Float()
	return !math.IsInf(y, 0) && math.Abs(x-y) <= allowed*max(math.Abs(y), smallest) || math.IsNaN(x) && math.IsNaN(y)
}
