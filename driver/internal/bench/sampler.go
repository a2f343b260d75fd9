package bench

import (
	"fmt"
	"time"
)

const (
	// initialTime is how long the first phase lasts, if its runs do not take longer.
	initialTime = 500 * time.Millisecond
	// A very short program ends a phase with this many runs, however little time they took.
	initialRunsLimit, convergenceRunsLimit = 10_000, 100_000
	// goal is the standard error, as a share of the mean, at which times have converged.
	goal = 0.01
	// fewestToJudge is the number of runs below which their spread says too little.
	fewestToJudge = 10
)

// Policy says how long to measure.
type Policy struct {
	// Runs is the least number of runs or, if Converge is not set, the exact one.
	Runs     int
	Converge bool
	// ConvergenceTime bounds the second phase.
	ConvergenceTime time.Duration
	// Timeout, if positive, makes it a failure that Runs runs take longer.
	Timeout time.Duration
}

// A Sampler collects the times of one dataset. If those of a first phase are not
// steady, the device may still have been speeding up, so they are dropped. A second
// phase then lasts until its own are steady, or its time is up.
type Sampler struct {
	Times []time.Duration
	// Unsteady is set if the second phase ended at one of its bounds.
	Unsteady bool
	// Err is set after a timeout.
	Err error
	// Progress estimates the share of the present phase that is over.
	Progress   float64
	Converging bool

	policy            Policy
	now               func() time.Time
	start, phaseStart time.Time
	// nextJudged grows geometrically, which keeps the cost of judging linear.
	nextJudged int
}

// NewSampler starts the first phase by the given clock.
func NewSampler(policy Policy, now func() time.Time) *Sampler {
	start := now()
	return &Sampler{policy: policy, now: now, start: start, phaseStart: start}
}

// Add takes the time of a run, and reports whether another is wanted.
func (s *Sampler) Add(elapsed time.Duration) bool {
	s.Times = append(s.Times, elapsed)
	now, runs := s.now(), len(s.Times)
	spent := now.Sub(s.phaseStart)
	timedOut := s.policy.Timeout > 0 && now.Sub(s.start) > s.policy.Timeout
	if s.Converging {
		return s.converge(spent, timedOut)
	}
	s.Progress = float64(runs) / float64(s.policy.Runs)
	if s.policy.Converge {
		s.Progress = min(s.Progress, max(float64(spent)/float64(initialTime), float64(runs)/initialRunsLimit))
	}
	switch {
	case timedOut && runs <= s.policy.Runs:
		s.Err = fmt.Errorf("the timeout of %v passed in run %d of %d", s.policy.Timeout, runs, s.policy.Runs)
		return false
	case s.Progress < 1 && !timedOut:
		return true
	case !s.policy.Converge || relativeError(s.Times) <= goal:
		return false
	case timedOut || s.policy.ConvergenceTime < spent:
		s.Unsteady = true // a second phase would have fewer runs than this one
		return false
	}
	s.Times, s.Converging, s.phaseStart, s.Progress = nil, true, now, 0
	s.nextJudged = max(runs, fewestToJudge)
	return true
}

func (s *Sampler) converge(spent time.Duration, timedOut bool) bool {
	runs := len(s.Times)
	if runs >= s.nextJudged {
		s.nextJudged = runs + runs/8 + 1
		off := relativeError(s.Times)
		if off <= goal {
			return false
		}
		s.Progress = max(s.Progress, goal*goal/(off*off)) // the error falls with the root of the runs
	}
	s.Progress = max(s.Progress, float64(spent)/float64(s.policy.ConvergenceTime), float64(runs)/convergenceRunsLimit)
	s.Unsteady = runs >= s.policy.Runs && (s.Progress >= 1 || timedOut)
	return !s.Unsteady
}
