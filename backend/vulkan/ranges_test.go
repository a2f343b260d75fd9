//go:build cgo && ((linux && !android) || windows || futhgo_linkvulkan) && !(386 || arm)

package vulkan

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFreeRangesNeverOverlapAndRejoin(t *testing.T) {
	const total = 1000
	random := rand.New(rand.NewPCG(1, 2))
	free := freeRanges{{0, total}}
	var live []span
	for range 5000 {
		if len(live) > 0 && random.IntN(5) < 2 {
			i := random.IntN(len(live))
			free.give(live[i])
			live = slices.Delete(live, i, i+1)
		} else if taken, ok := free.take(1 + random.Int64N(50)); ok {
			if taken.end() > total || slices.ContainsFunc(live, func(s span) bool { return s.offset < taken.end() && taken.offset < s.end() }) {
				t.Fatalf("%v was handed out beside %v", taken, live)
			}
			live = append(live, taken)
		}
	}
	for _, s := range live {
		free.give(s)
	}
	if !slices.Equal(free, freeRanges{{0, total}}) {
		t.Errorf("with everything given back, the free ranges are %v", free)
	}
}
