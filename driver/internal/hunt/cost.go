package hunt

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/driver/internal/generate"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/interp"
	"github.com/futhgo/futhgo/ir/prim"
)

// CostProgramOf returns the program that TryCost tries. Three in four are frugal.
func CostProgramOf(seed uint64) *generate.Program {
	if seed%4 == 0 {
		return generate.New(seed)
	}
	return generate.Frugal(seed)
}

// TryCost returns a fault if compiling makes the program of a seed asymptotically dearer, or wrong.
func TryCost(seed uint64, shrink bool) *Fault {
	return tryCost(seed, shrink, pipeline.Options{Jobs: 1})
}

func tryCost(seed uint64, shrink bool, options pipeline.Options) *Fault {
	program := CostProgramOf(seed)
	var spent int64
	examine := func(maxWork int64) *finding {
		s := &study{options: options, maxWork: maxWork, tolerance: program.Tolerance(), log: io.Discard}
		found := s.of(program.Defused())
		spent += s.spent
		return found
	}
	found := examine(fullWork)
	if found == nil {
		return nil
	}
	text := program.Defused()
	isAlike := func(other *finding) bool {
		return other != nil && (other.measure == nil) == (found.measure == nil) && other.where == found.where
	}
	// Smaller runs make shrinking quick, but may miss the fault or lead to a false one.
	for _, maxWork := range []int64{fullWork / 16, fullWork} {
		if program = CostProgramOf(seed); !shrink || found.where == pipeline.Frontend || !isAlike(examine(maxWork)) {
			continue
		}
		program.Shrink(func() bool { return spent < shrinkingWork && isAlike(examine(maxWork)) })
		if smaller := examine(fullWork); isAlike(smaller) {
			return smaller.fault(seed, program.Defused())
		}
	}
	return found.fault(seed, text)
}

// CheckCost is TryCost for a program's text, which may state bounds. Each i64 parameter of
// its entry point is the size n, and so is each dimension of an array. The counts go to log.
func CheckCost(text string, log io.Writer) *Fault {
	s := &study{options: pipeline.Options{Jobs: 1, Verify: true}, maxWork: fullWork, tolerance: 1e-4, mustRun: true, log: log}
	if found := s.of(text); found != nil {
		return found.fault(0, text)
	}
	return nil
}

// sizes are those at which a program may be run.
var sizes = [...]int64{2, 8, 32, 128, 512, 2048, 8192}

const (
	// All programs are run up to the first size at which the source does this much work, or
	// to usualSize. Only a suspect goes further.
	usualWork = 16_000
	usualSize = 512
	// fullWork bounds one run, and shrinkingWork all those for one seed.
	fullWork      = 16_000_000
	shrinkingWork = 30 * fullWork
	// workInDoubt is how many times more a run may take that settles a doubt.
	workInDoubt = 6
	// A device has a fixed number of workers, so their memory grows only with that of one. To
	// show that at these sizes it must have fewWorkers. A bound on memory is held to more: it
	// gets the gpuWorkers of a large GPU, which here is one for each point.
	fewWorkers = 8
	gpuWorkers = 1 << 18
)

// study compares the cost of one program with that of its source.
type study struct {
	options   pipeline.Options
	maxWork   int64
	tolerance float64
	// mustRun is set if the source may not fail.
	mustRun bool
	log     io.Writer

	bounds []bound
	// steps has the program as the front end left it, and after each pass.
	steps []step
	// trials has the source's runs at the first few sizes.
	trials []trial
	// spent is the work of all runs so far.
	spent int64
}

type step struct {
	name    string
	program *ir.Program
}

type trial struct {
	size          int64
	args          []interp.Value
	inputElements int64
	cost          interp.Cost
}

// finding is a count that grows too fast or, without a measure, some other fault.
type finding struct {
	study   *study
	prefer  host.Preference
	measure *measure
	series  series

	where string
	cause error
}

func (s *study) of(text string) *finding {
	source, err := elaborate(text)
	if err == nil {
		s.bounds, err = parseBounds(text)
	}
	if err != nil {
		return &finding{where: pipeline.Frontend, cause: err}
	}
	s.steps = []step{{pipeline.Frontend, source}}
	names := pipeline.Steps()
	s.options.After = func(pass string, program *ir.Program) {
		names = names[slices.IndexFunc(names, func(name string) bool { return strings.Split(name, ".")[0] == pass }):]
		s.steps, names = append(s.steps, step{names[0], program}), names[1:]
	}
	compiled, err := pipeline.Optimise(source, s.options)
	if err != nil {
		return &finding{where: "compiling", cause: err}
	}
	usual := 0
	for s.trySource(usual) == nil && sizes[usual] < usualSize && (usual == 0 || s.trials[usual].cost.Work() < usualWork) {
		usual++
	}
	const enough = 3 // sizes to see two rises
	if err := s.trySource(usual); err != nil && s.mustRun && (usual < enough || !errors.Is(err, interp.ErrTooMuchWork)) {
		return &finding{where: pipeline.Frontend, cause: fmt.Errorf("with n = %d: %w", sizes[usual], err)}
	}
	if usual = min(usual, len(s.trials)-1); usual < 1 {
		return nil
	}
	for _, prefer := range machine.Preferences(compiled) {
		if found := s.climb(compiled, prefer, usual); found != nil {
			return found
		}
	}
	return nil
}

// trySource makes sure that there is a trial at the size of this index.
func (s *study) trySource(index int) error {
	if index < len(s.trials) {
		return nil
	}
	source := s.steps[0].program
	t := trial{size: sizes[index], args: arguments(source, sizes[index], s.maxWork)}
	if t.args == nil {
		return interp.ErrTooMuchWork
	}
	for _, arg := range t.args {
		t.inputElements += int64(len(arg.Data) / max(arg.Elem.Size(), 1))
	}
	var err error
	if t.cost, _, err = s.run(source, host.PreferOuter, t); err == nil {
		s.trials = append(s.trials, t)
	}
	return err
}

// arguments returns nothing if an array would have more than so many elements. Each array starts
// alike at all sizes, so that a branch on its first elements goes the same way.
func arguments(source *ir.Program, size, most int64) []interp.Value {
	entry := source.Entries[0].Fun
	params := source.Funs[slices.IndexFunc(source.Funs, func(fun *ir.Fun) bool { return fun.Name == entry })].Params
	args := []interp.Value{}
	for i := len(params) - 1; i >= 0; i -= 1 + len(params[i].Type.Shape) { // an array follows its sizes
		t := params[i].Type
		if (bound{power: len(t.Shape)}).at(size) > most/8 {
			return nil
		}
		arg := generate.Value(rand.New(rand.NewPCG(uint64(i), 0)), t.Elem, slices.Repeat([]int64{size}, len(t.Shape)))
		if len(t.Shape) == 0 && t.Elem == prim.I64 {
			arg.Data = prim.IntValue(prim.I64, size).Append(nil)
		}
		args = append(args, interp.Value(arg))
	}
	slices.Reverse(args)
	return args
}

func (s *study) run(program *ir.Program, prefer host.Preference, t trial) (interp.Cost, []interp.Value, error) {
	var target machine.Target
	target.Config.Tuning.Prefer = prefer
	options := target.InterpreterOptions(program)
	options.Count, options.MaxWork, options.Capacity = true, s.maxWork, fewWorkers
	if slices.ContainsFunc(s.bounds, func(b bound) bool { return b.measure == "memory" }) {
		options.Capacity = gpuWorkers
	}
	m := interp.New(program, options)
	results, err := m.Call(program.Entries[0], t.args)
	s.spent += m.Cost().Work()
	i := slices.IndexFunc(s.steps, func(s step) bool {
		return s.program.Stage == program.Stage && slices.Equal(s.program.Funs, program.Funs)
	})
	_, _ = fmt.Fprintf(s.log, "%-13s %-5v n = %-5d %+v\n", s.steps[i].name, prefer, t.size, m.Cost())
	return m.Cost(), results, err
}

// sample returns a count at the size of this index, with what the source or a bound allows.
func (s *study) sample(m measure, prefer host.Preference, index int, count int64) (_ sample, isBound bool) {
	if i := slices.IndexFunc(s.bounds, func(b bound) bool { return b.holdsFor(m, prefer) }); i >= 0 {
		return sample{sizes[index], count, s.bounds[i].at(sizes[index])}, true
	}
	return sample{sizes[index], count, m.allowed(s.trials[index].cost, s.trials[index].inputElements)}, false
}

// climb runs the compiled program up to the usual size, and further while a count is suspect
// and the work can be afforded.
func (s *study) climb(compiled *ir.Program, prefer host.Preference, usual int) *finding {
	all := make([]series, len(measures))
	isBound := make([]bool, len(measures))
	isSuspect := func(counts series) bool { return counts.rise() >= suspectRise }
	var work [2]int64
	usualMax := s.maxWork
	for index := range sizes {
		if s.maxWork = usualMax; slices.ContainsFunc(all, series.isDoubtful) {
			s.maxWork *= workInDoubt
		}
		if index > usual && (!slices.ContainsFunc(all, isSuspect) || work[1]/work[0]*work[1] > s.maxWork || s.trySource(index) != nil) {
			break
		}
		cost, results, err := s.run(compiled, prefer, s.trials[index])
		if errors.Is(err, interp.ErrTooMuchWork) {
			break
		}
		if err == nil && index == usual-1 {
			err = s.compare(results, index)
		}
		if err != nil {
			return &finding{where: "the last pass", cause: fmt.Errorf("preferring %v, with n = %d: %w", spoken(prefer), sizes[index], err)}
		}
		work = [2]int64{work[1], cost.Work()}
		for i, m := range measures {
			var next sample
			next, isBound[i] = s.sample(m, prefer, index, m.of(cost, compiled.Stage))
			all[i] = append(all[i], next)
		}
	}
	s.maxWork = usualMax
	for i, counts := range all {
		if counts.outgrows() && (isBound[i] || counts[len(counts)-1].excess() > usualExcess) {
			return &finding{study: s, prefer: prefer, measure: &measures[i], series: counts}
		}
	}
	return nil
}

// compare checks results against those of the first program that has its derivatives.
func (s *study) compare(results []interp.Value, index int) error {
	_, wanted, err := s.run(s.steps[1].program, host.PreferOuter, s.trials[index])
	if errors.Is(err, interp.ErrTooMuchWork) {
		return nil
	}
	for i, want := range wanted {
		if difference := values.Difference(values.Value(results[i]), values.Value(want), s.tolerance); difference != "" {
			return errors.New(difference)
		}
	}
	return err
}

func (f *finding) fault(seed uint64, text string) *Fault {
	if f.measure == nil {
		return &Fault{Seed: seed, Where: f.where, Cause: f.cause, Source: text}
	}
	cause := fmt.Errorf("preferring %v, too much growth in %s: %v", spoken(f.prefer), f.measure.name, f.series)
	return &Fault{Seed: seed, Where: f.culprit(), Cause: cause, Source: text}
}

// culprit names the pass after which the count grows too fast in every later step.
func (f *finding) culprit() string {
	last := len(f.series) - 1
	for last > 2 && f.series[:last].rise() >= certainRise && f.series[last-1].excess() > 1 {
		last-- // smaller sizes show it too, and sooner
	}
	steps := f.study.steps
	for i := len(steps) - 2; i >= 0; i-- {
		if !ir.Equal(steps[i].program, steps[i+1].program) && !f.showsIn(steps[i].program, last) {
			return steps[i+1].name
		}
	}
	return pipeline.Frontend
}

// showsIn reports whether the count of a program rises steeply up to the size of this index.
func (f *finding) showsIn(program *ir.Program, index int) bool {
	var counts series
	for i := index - 1; i <= index; i++ {
		cost, _, err := f.study.run(program, f.prefer, f.study.trials[i])
		if err != nil {
			return true
		}
		next, _ := f.study.sample(*f.measure, f.prefer, i, f.measure.of(cost, program.Stage))
		counts = append(counts, next)
	}
	return counts.rise() >= (suspectRise+certainRise)/2
}
