package list

import (
	"maps"
	"slices"
	"strconv"
	"testing"
)

func TestOperations(t *testing.T) {
	xs := []int{3, 2, 3, 8}
	isEven := func(x int) bool { return x%2 == 0 }
	for name, c := range map[string]struct{ got, want []int }{
		"FlatMap":   {FlatMap(xs[:2], func(x int) []int { return []int{x, -x} }), []int{3, -3, 2, -2}},
		"Filter":    {Filter(xs, isEven), []int{2, 8}},
		"Positions": {Positions(xs, isEven), []int{1, 3}},
		"Set":       {slices.Sorted(maps.Keys(Set(xs))), []int{2, 3, 8}},
		"SortedSet": {SortedSet(xs, []int{5, 2}), []int{2, 3, 5, 8}},
		"AppendNew": {AppendNew([]int{8}, xs...), []int{8, 3, 2}},
		"Without":   {Without(xs, 3), []int{2, 8}},
		"the input": {xs, []int{3, 2, 3, 8}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s is %v, not %v", name, c.got, c.want)
		}
	}
	if got := Map(xs[2:], strconv.Itoa); !slices.Equal(got, []string{"3", "8"}) {
		t.Errorf("Map gives %q", got)
	}
	if All(xs, isEven) || !All(xs[3:], isEven) || !All(nil, isEven) {
		t.Error("All is wrong")
	}
}
