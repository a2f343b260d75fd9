package bench

import (
	"math"
	"testing"
	"time"
)

const ms = time.Millisecond

// sample runs a sampler on a clock that only the runs advance.
func sample(policy Policy, timeOf func(run int) time.Duration) (s *Sampler, runs int) {
	var now time.Time
	s = NewSampler(policy, func() time.Time { return now })
	for again := true; again; runs++ {
		now = now.Add(timeOf(runs))
		again = s.Add(timeOf(runs))
	}
	return s, runs
}

func TestSampler(t *testing.T) {
	always := func(d time.Duration) func(int) time.Duration { return func(int) time.Duration { return d } }
	erratic := func(run int) time.Duration { return time.Duration(1+run%2*98) * ms }
	slowAtFirst := func(run int) time.Duration { return max(time.Duration(100-10*run), 50) * ms }
	usual := Policy{Runs: 10, Converge: true, ConvergenceTime: 2 * time.Second}
	hurried := usual
	hurried.ConvergenceTime = 0
	for _, test := range []struct {
		name             string
		policy           Policy
		timeOf           func(int) time.Duration
		runs, kept       int
		unsteady, failed bool
	}{
		{"exactly the runs", Policy{Runs: 3}, erratic, 3, 3, false, false},
		{"half a second of short runs", usual, always(10 * ms), 50, 50, false, false},
		{"all the runs, if they are long", usual, always(time.Second), 10, 10, false, false},
		{"a clock that stands still", usual, always(0), initialRunsLimit + convergenceRunsLimit, convergenceRunsLimit, true, false},
		{"a slow start is dropped", usual, slowAtFirst, 20, 10, false, false},
		{"convergence is bounded", usual, erratic, 50, 40, true, false},
		{"no time to converge", hurried, erratic, 10, 10, true, false},
		{"timeout", Policy{Runs: 10, Timeout: 25 * ms}, always(10 * ms), 3, 3, false, true},
	} {
		s, runs := sample(test.policy, test.timeOf)
		if runs != test.runs || len(s.Times) != test.kept || s.Unsteady != test.unsteady || (s.Err != nil) != test.failed {
			t.Errorf("%s: %d runs, %d kept, unsteady %v, error %v", test.name, runs, len(s.Times), s.Unsteady, s.Err)
		}
	}
}

func TestDriftIsWorseThanNoise(t *testing.T) {
	var drifting, alternating []time.Duration
	for i := range time.Duration(100) {
		drifting, alternating = append(drifting, (95+i/50*10)*ms), append(alternating, (95+i%2*10)*ms)
	}
	if drift, noise := relativeError(drifting), relativeError(alternating); drift <= goal || noise > goal {
		t.Errorf("the errors are %v with drift, and %v with noise", drift, noise)
	}
}

func TestIntervalAgreesWithTheNormalOne(t *testing.T) {
	var times []time.Duration
	for i := range time.Duration(400) {
		times = append(times, (90+i%2*20)*time.Microsecond)
	}
	const margin = 1.96 * 10 / 20 // the deviation is 10, and 20 is the root of the count
	if s := Summarise(times); s.Mean != 100 || math.Abs(s.Low-100+margin) > 0.15 || math.Abs(s.High-100-margin) > 0.15 {
		t.Errorf("got %+v, want 100 ± %v", s, margin)
	}
}
