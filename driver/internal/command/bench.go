package command

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
	"golang.org/x/sync/errgroup"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/driver/internal/bench"
	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/tester"
)

type benchFlags struct {
	timingFlags
	jsonFile, ignored       string
	noTuning, noConvergence bool
	profile, verbose        bool
	concurrency             int
	convergenceSeconds      float64

	results bench.Results
	failed  bool
	log     runLog
}

func benchCommand() *cli.Command {
	f := benchFlags{results: bench.Results{}}
	f.options.TuningExtension = "tuning"
	flags := append(f.flags(-1),
		textFlag(&f.jsonFile, "write the time of every run to `FILE`", "json"),
		textFlag(&f.ignored, "skip the programs whose paths match `REGEX`", "ignore-files"),
		switchFlag(&f.noConvergence, "time exactly --runs runs", "no-convergence-phase"),
		&cli.Float64Flag{Name: "convergence-max-seconds", Destination: &f.convergenceSeconds, Value: 300, Usage: "wait at most `SECONDS` for steady times"},
		textFlag(&f.options.TuningExtension, "tune PROGRAM.fut by PROGRAM.fut.`EXTENSION`, if that exists", "tuning"),
		switchFlag(&f.profile, "add each kernel's time and a log to the JSON, from a further run", "profile", "P"),
		switchFlag(&f.verbose, "tell of each step on standard error", "verbose", "v"),
		&cli.IntFlag{Name: "concurrency", Destination: &f.concurrency, DefaultText: "all processors", Usage: "read and check `N` programs at once, before any is timed"},
		cacheExtensionFlag(&f.options),
		switchFlag(&f.noTuning, "read no tuning files", "no-tuning"))
	return &cli.Command{
		Name: "bench", Usage: "time the test blocks of programs, or of all programs in folders", ArgsUsage: "PATH...",
		Flags: flags, Action: f.run,
	}
}

func (f *benchFlags) paths(c *cli.Context) ([]string, error) {
	if !c.Args().Present() {
		return nil, misuse("`futhgo bench` takes files or folders")
	}
	ignored, err := regexp.Compile(f.ignored)
	if err != nil {
		return nil, misuse("--ignore-files: %w", err)
	}
	paths, err := tester.Find(c.Args().Slice())
	if err != nil {
		return nil, usageError{err}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return f.ignored != "" && ignored.MatchString(path) }), nil
}

func (f *benchFlags) run(c *cli.Context) error {
	paths, err := f.paths(c)
	if err != nil {
		return err
	}
	if f.convergenceSeconds < 0 || f.concurrency < 0 {
		return misuse("--convergence-max-seconds and --concurrency must not be negative")
	}
	if f.profile && f.jsonFile == "" {
		return misuse("--profile needs --json, which names the file for the profile")
	}
	// A slip in a name or a program is better found before the measuring than after it.
	if _, err := os.Stat(filepath.Dir(f.jsonFile)); err != nil {
		return misuse("--json: %w", err)
	}
	if f.noTuning {
		f.options.TuningExtension = ""
	}
	target, err := f.resolve(c)
	if err != nil {
		return err
	}
	if f.profile {
		f.log.echo, target.Config.Log = target.Config.Log, &f.log
	}
	programs, datasets, errs := make([]*tester.Program, len(paths)), make([][]*tester.Dataset, len(paths)), make([]error, len(paths))
	var opening errgroup.Group
	opening.SetLimit(cmp.Or(f.concurrency, runtime.GOMAXPROCS(0)))
	for i, path := range paths {
		opening.Go(func() error {
			programs[i], datasets[i], errs[i] = f.open(path, target)
			return errs[i]
		})
	}
	if opening.Wait() != nil {
		return cmp.Or(errs...) // the first in order, and not in time
	}
	if err := cmp.Or(f.protectInputs(paths), checkOutput("--json", f.jsonFile)); err != nil {
		return err
	}
	for i, path := range paths {
		if len(datasets[i]) > 0 {
			if err := f.benchProgram(path, programs[i], datasets[i], target); err != nil {
				return err
			}
		}
	}
	if len(f.results) == 0 {
		warn("there is no dataset to time")
	}
	if f.jsonFile != "" {
		text, err := json.Marshal(f.results)
		if err != nil {
			return err
		}
		if err := writeFile(f.jsonFile, append(text, '\n')); err != nil {
			return err
		}
	}
	if f.failed {
		return reported(exitFailed)
	}
	return nil
}

func (f *benchFlags) benchProgram(path string, program *tester.Program, datasets []*tester.Dataset, target machine.Target) error {
	f.tell("Compiling %s.", path)
	m, tuningFile, err := program.Start(target)
	if err != nil {
		return err
	}
	if compiled := m.Compiled(); compiled != nil {
		if err := f.target.checkParams(compiled, target.Config.Tuning); err != nil {
			return err
		}
	}
	warn(program.Warnings...)
	if len(f.results) == 0 {
		api, device := m.Where()
		stdout.printf("Mean run times on %s (%s).\n", device, api)
	}
	tuned := "no tuning file"
	if tuningFile != "" {
		tuned = "using " + tuningFile
	}
	width, entries := 0, []string{}
	for _, dataset := range datasets {
		if width = max(width, utf8.RuneCountInString(dataset.Name)+1); !slices.Contains(entries, dataset.Entry) {
			entries = append(entries, dataset.Entry)
		}
	}
	for _, entry := range entries {
		title := bench.Title(path, entry)
		stdout.printf("\n%s (%s):\n", title, tuned)
		for _, dataset := range datasets {
			if dataset.Entry == entry {
				f.results.Add(title, dataset.Name, f.benchDataset(m, dataset, fmt.Sprintf("%-*s", width, dataset.Name+":")))
			}
		}
	}
	// A lost device has been reported with its dataset, and must not cost the other times.
	if err := m.Close(); !f.failed || !errors.Is(err, backend.ErrDeviceLost) {
		return err
	}
	return nil
}

func (f *benchFlags) benchDataset(m machine.Machine, dataset *tester.Dataset, label string) bench.Result {
	defer dataset.Release()
	f.tell("Timing %s on %s.", dataset.Entry, dataset.Name)
	bar := newProgressBar(os.Stderr, dataset.Name)
	bar.show(0, "warming up")
	sampler, outcome, err := f.sample(m, dataset, bar)
	var profile *bench.Profile
	if err == nil && f.profile {
		profile, err = f.log.profile(m, dataset)
	}
	bar.clear()
	if err != nil {
		f.failed = true
		stdout.printf("%s FAIL\n    %s\n", label, strings.ReplaceAll(err.Error(), "\n", "\n    "))
		return bench.Result{Err: err}
	}
	summary, remark := bench.Summarise(sampler.Times), ""
	if sampler.Unsteady {
		remark = ", not converged"
	}
	stdout.printf("%s %10.1fμs (95%% CI: [%.1f, %.1f]; runs: %d%s)\n", label, summary.Mean, summary.Low, summary.High, len(sampler.Times), remark)
	return bench.Result{Times: sampler.Times, PeakBytes: outcome.Counters.PeakBytes, Profile: profile}
}

func (f *benchFlags) tell(format string, args ...any) {
	if f.verbose {
		fmt.Fprintf(os.Stderr, format+"\n", args...)
	}
}

// sample spends no time on a dataset whose first run, the warm-up, is wrong.
func (f *benchFlags) sample(m machine.Machine, dataset *tester.Dataset, bar *progressBar) (*bench.Sampler, machine.Outcome, error) {
	if err := dataset.Check(m); err != nil {
		return nil, machine.Outcome{}, err
	}
	policy := bench.Policy{Runs: f.runs, Converge: !f.noConvergence, ConvergenceTime: seconds(f.convergenceSeconds), Timeout: seconds(f.timeout)}
	sampler := bench.NewSampler(policy, time.Now)
	outcome, err := dataset.Time(m, func(elapsed time.Duration) bool {
		again, phase := sampler.Add(elapsed), "measuring"
		if sampler.Converging {
			phase = "converging"
		}
		bar.show(sampler.Progress, phase)
		return again
	})
	if err == nil {
		err = sampler.Err
	}
	return sampler, outcome, err
}
