package autotune

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/tester"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/tunables"
)

const (
	// A dataset is run for at least leastTime, so that a short one is measured well too.
	leastTime = 20 * time.Millisecond
	mostRuns  = 1000
	// hopeless is how many times slower than the best a trial is when it is cut short.
	hopeless = 4
)

// Options say how to measure.
type Options struct {
	// Runs is the least number of runs in a trial, unless it is hopeless or the time is up.
	Runs int
	// Timeout, if positive, ends a trial after the run in which it passes.
	Timeout time.Duration
	// Warnings is told of settings that fail, and Log of every trial.
	Warnings, Log io.Writer
}

// Program tunes a program on a device. The target's own parameters stay as they are,
// and are part of the result. Every dataset must work before tuning.
func Program(program *tester.Program, datasets []*tester.Dataset, target machine.Target, options Options) (best Settings, before, after []Trial, err error) {
	r := &runner{Options: options, datasets: datasets, fastest: make([]time.Duration, len(datasets))}
	target.Config.Observe = r.current.Observe
	m, _, err := program.Start(target)
	if err != nil {
		return nil, nil, nil, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	var onDevice bool
	if r.machine, onDevice = m.(machine.Tunable); !onDevice {
		return nil, nil, nil, errors.New("only a device can be tuned for; `futhgo devices` lists them")
	}
	for _, dataset := range datasets {
		if err := dataset.Check(m); err != nil {
			return nil, nil, nil, fmt.Errorf("dataset %s of %s fails before any tuning:\n%w", dataset.Name, dataset.Entry, err)
		}
	}
	var unused []string
	r.fixed, unused = tunables.Match(m.Compiled(), target.Config.Tuning.Params)
	for _, name := range unused {
		if !tunables.IsMadeUp(name) {
			return nil, nil, nil, fmt.Errorf("the program has no parameter %q; `futhgo run --print-params` lists them", name)
		}
		_, _ = fmt.Fprintln(r.Warnings, "futhgo: warning:", tunables.Ignored(name))
	}
	problem := Problem{Datasets: len(datasets), Thresholds: map[string]int64{}, Sizes: map[string]bool{}, MaxGroupSize: r.machine.MaxGroupSize(), Run: r.run}
	for _, tunable := range m.Compiled().Tunables {
		if _, fixed := r.fixed[tunable.Name]; fixed {
			continue
		}
		switch tunable.Kind {
		case imp.OuterThreshold, imp.IntraThreshold, imp.StepsThreshold:
			problem.Thresholds[tunable.Name] = r.machine.Threshold(tunable.Name)
		case imp.GroupSizeOf, imp.TileSize:
			problem.Sizes[tunable.Name] = true
		case imp.UserSize: // it may change the results
		}
	}
	best, before, after = Tune(problem)
	return r.withFixed(best), before, after, nil
}

type runner struct {
	Options
	machine  machine.Tunable
	datasets []*tester.Dataset
	fixed    Settings
	// fastest has the best time so far of each dataset.
	fastest []time.Duration
	current Trial
}

func (r *runner) withFixed(settings Settings) Settings {
	all := Settings{}
	maps.Copy(all, settings)
	maps.Copy(all, r.fixed)
	return all
}

func (r *runner) run(index int, settings Settings) Trial {
	dataset := r.datasets[index]
	r.machine.Retune(host.Tuning{Params: r.withFixed(settings)})
	r.current = Trial{}
	var times []time.Duration
	var total time.Duration
	start, warm := time.Now(), false
	_, err := dataset.Time(r.machine, func(elapsed time.Duration) bool {
		if !warm { // this run has built kernels
			warm = true
			return true
		}
		times, total = append(times, elapsed), total+elapsed
		switch fastest := r.fastest[index]; {
		case r.Timeout > 0 && time.Since(start) > r.Timeout:
			return false
		case fastest > 0 && total > leastTime && len(times) > 1 && slices.Min(times) > hopeless*fastest:
			return false
		}
		return len(times) < r.Runs || total < leastTime && len(times) < mostRuns
	})
	trial, described := r.current, settings.describe(r.current.order)
	if trial.Failed = err != nil; trial.Failed {
		_, _ = fmt.Fprintf(r.Warnings, "futhgo: warning: dataset %s of %s fails with %s:\n%v\n", dataset.Name, dataset.Entry, described, err)
		return trial
	}
	slices.Sort(times)
	trial.Time = times[len(times)/4] // a disturbance only ever adds time
	if r.fastest[index] == 0 || trial.Time < r.fastest[index] {
		r.fastest[index] = trial.Time
	}
	_, _ = fmt.Fprintf(r.Log, "%s, %s: %v with %s\n", dataset.Entry, dataset.Name, trial.Time, described)
	return trial
}

func (s Settings) describe(names []string) string {
	var words []string
	for _, name := range names {
		if value, set := s[name]; set {
			words = append(words, fmt.Sprintf("%s=%d", name, value))
		}
	}
	if len(words) == 0 {
		return "the defaults"
	}
	return strings.Join(words, " ")
}

// File returns the text of a tuning file.
func (s Settings) File() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintf(&text, "%s=%d\n", name, s[name])
	}
	return text.String()
}
