package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/clock"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
)

// Times are in cycles of a clock of 3 GHz, as the cost model's are.
const (
	cyclesPerNanosecond = 3
	// A wait counts as launchesPerWait launches.
	launchesPerWait = 2
	// dearestLaunch bounds what a launch is blamed for, of the time that no kernel accounts for.
	dearestLaunch = 25 * cost.LaunchCycles
	// Timed runs go on until there are mostRuns, or until they have taken enoughTime.
	mostRuns, enoughTime = 5, 300 * time.Millisecond
)

// A tally is what a stretch of a call has done.
type tally struct {
	launches, waits int64
	// work leaves out what launches and waits take themselves. Of that, fixed is what the device's clock has seen.
	work, fixed float64
}

func (t *tally) add(other tally, sign int64) {
	t.launches, t.waits = t.launches+sign*other.launches, t.waits+sign*other.waits
	t.work, t.fixed = t.work+float64(sign)*other.work, t.fixed+float64(sign)*other.fixed
}

// visits are what a call has done at a site.
type visits struct {
	number, open int
	runs         int64
	// all includes the sites within. For a loop, own leaves out the inner ones that make many launches themselves.
	all, own tally
	// loop is the innermost around it, or else a recursive call.
	loop *site
	// claimed is the part of its work that findings account for.
	claimed float64
}

// prices turn tallies into costs.
type prices struct {
	launch, whole float64
	measured      time.Duration
}

func (p prices) overhead(t tally) float64 {
	return t.fixed + p.launch*float64(t.launches+launchesPerWait*t.waits)
}

func (p prices) timeOf(t tally) float64 { return t.work + p.overhead(t) }

func (s *site) costOf(cycles float64) Cost {
	share := min(cycles/max(s.whole, 1), 1)
	return Cost{s.pos.User(), share, time.Duration(share * float64(s.measured))}
}

// follow runs the call or a dry run of it, which fills in the visits and the prices.
func (s *survey) follow(e *Explanation, program *imp.Program, device devices.Device, call *call, options Options) error {
	w, config := &watcher{sites: s.sites, isReal: options.HasInput}, options.Target.Config
	config.Watcher = w
	s.isForced = config.Tuning.Prefer != host.ByThreshold
	s.threshold, s.launch = host.NewContext(program, device.Device, config).Threshold, cost.LaunchCycles
	e.Call = options.Entry.Name
	if len(call.settings) > 0 {
		e.Call += " with " + strings.Join(call.settings, ", ")
	}
	e.Call += fmt.Sprintf(", on %s (%s)", device.API, s.device.Name)
	if options.HasInput {
		if err := s.run(machine.OnDevice(program, device, config), options.Entry, call); err != nil {
			return err
		}
		unexplained := float64(s.measured)*cyclesPerNanosecond - w.total.work - w.total.fixed
		s.launch = min(max(unexplained/float64(w.total.launches+launchesPerWait*w.total.waits+1), 0), dearestLaunch)
	} else {
		outcome, err := host.DryRun(program, device.Device, config, options.Entry.Name, call.args, call.longest)
		if outcome.Guessed && (outcome.CutShort || err != nil) {
			e.IsUnknown = true
			return nil
		}
		e.Remarks = remarksOn(call, outcome, err)
		for len(w.open) > 0 {
			w.Leave()
		}
	}
	s.whole, e.Time, e.Launches, e.Waits = s.timeOf(w.total), s.measured, w.total.launches, w.total.waits
	return nil
}

func (s *survey) run(m machine.Machine, entry *imp.Signature, call *call) error {
	var runs int
	var spent time.Duration
	outcome, err := m.Run(entry, call.args, machine.Plan{WarmUp: true, Profile: true, Again: func(took time.Duration) bool {
		runs, spent = runs+1, spent+took
		return runs < mostRuns && spent < enoughTime
	}})
	if err == nil {
		s.measured = max(slices.Min(outcome.Times), 1)
	}
	return err
}

func remarksOn(call *call, outcome host.DryOutcome, err error) (remarks []string) {
	if len(call.assumed) > 0 {
		remarks = append(remarks, fmt.Sprintf("Sizes are assumed for %s; give yours with `--size`.", strings.Join(call.assumed, ", ")))
	}
	if outcome.Guessed {
		remarks = append(remarks, "Some sizes or branches depend on the data, and are guessed.")
	}
	if outcome.CutShort {
		remarks = append(remarks, "The call is too long to follow to its end, so the counts are of its start.")
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		remarks = append(remarks, "At these sizes the call ends early: "+reason)
	}
	return remarks
}

// A watcher keeps the visits of the sites.
type watcher struct {
	sites  []*site
	isReal bool
	total  tally
	open   []visit
}

type visit struct {
	*site
	before   tally
	start    time.Time
	estimate float64
	// repeater is the place in open of the loop of the sites within, or negative.
	repeater int
	// repeated is to become part of that site's own.
	repeated tally
}

func (w *watcher) repeater() int {
	if len(w.open) == 0 {
		return -1
	}
	return w.open[len(w.open)-1].repeater
}

func (w *watcher) Enter(mark int, figures []float64) {
	s := w.sites[mark]
	v := visit{site: s, before: w.total, repeater: w.repeater()}
	for i, value := range figures {
		f := s.figures[i]
		f.sum, f.most = f.sum+max(value, 0), max(f.most, value)
		if f == s.cycles || f == s.traffic {
			v.estimate += max(value, 0)
		}
	}
	if !isUsers(s.pos) && len(w.open) > 0 { // in a function of the compiler's own
		s.pos = w.open[len(w.open)-1].pos
	}
	if v.repeater >= 0 {
		s.loop = w.open[v.repeater].site
	}
	if s.body != nil || s.open == 1 && ir.Is[*ir.Call](s.stm) {
		v.repeater = len(w.open)
	}
	s.runs, s.open, v.start = s.runs+1, s.open+1, clock.Now()
	w.open = append(w.open, v)
}

func (w *watcher) Leave() {
	v := w.open[len(w.open)-1]
	w.open = w.open[:len(w.open)-1]
	switch {
	case w.isReal && v.role == computes:
		w.total.work += float64(clock.Since(v.start)) * cyclesPerNanosecond
	case !w.isReal && (v.role == computes || w.total.launches > v.before.launches):
		w.total.work += v.estimate
	}
	if outer := w.repeater(); outer >= 0 && v.repeated.launches+v.repeated.waits < manyLaunches {
		w.open[outer].repeated.add(v.repeated, 1)
	} else {
		v.own.add(v.repeated, 1)
	}
	if v.open--; v.open == 0 {
		v.all.add(w.total, 1)
		v.all.add(v.before, -1)
	}
}

// Queued divides what was measured between the work and the launch, as the estimate does.
func (w *watcher) Queued(took time.Duration) {
	cycles, estimate := float64(took)*cyclesPerNanosecond, 0.0
	if len(w.open) > 0 {
		estimate = w.open[len(w.open)-1].estimate
	}
	fixed := min(cycles*cost.LaunchCycles/(cost.LaunchCycles+estimate), dearestLaunch)
	w.count(tally{launches: 1, work: cycles - fixed, fixed: fixed})
}

func (w *watcher) Waited() { w.count(tally{waits: 1}) }

func (w *watcher) count(event tally) {
	w.total.add(event, 1)
	if loop := w.repeater(); loop >= 0 {
		w.open[loop].repeated.add(event, 1)
	}
}
