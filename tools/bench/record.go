package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
)

// A recordedRun is the run times of one program as -record keeps them, so that several short
// commands can fill one table.
type recordedRun struct {
	Name      string
	Unchecked bool
	// Builds are by their names in -builds.
	Builds map[string]recordedBuild
}

type recordedBuild struct {
	Milliseconds []float64
	Fault        string
	Report       report
}

// withRecorded adds results to those in a file, in place of any of the same names, and returns them all.
func withRecorded(path string, results []result) (all []result, err error) {
	var runs []recordedRun
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &runs)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, r := range results {
		runs = append(slices.DeleteFunc(runs, func(run recordedRun) bool { return run.Name == r.name }), recorded(r))
	}
	for _, run := range runs {
		all = append(all, run.result())
	}
	if text, err = json.Marshal(runs); err != nil {
		return nil, err
	}
	return all, os.WriteFile(path, text, 0o666)
}

func recorded(r result) recordedRun {
	run := recordedRun{Name: r.name, Unchecked: r.unchecked, Builds: map[string]recordedBuild{}}
	for b, o := range r.builds {
		kept := recordedBuild{Milliseconds: o.milliseconds, Report: o.report}
		if o.fault != nil {
			kept.Fault = o.fault.Error()
		}
		run.Builds[builds[b].flag] = kept
	}
	return run
}

func (run recordedRun) result() result {
	r := result{name: run.Name, unchecked: run.Unchecked}
	for b := range r.builds {
		kept := run.Builds[builds[b].flag]
		if r.builds[b] = (outcome{milliseconds: kept.Milliseconds, report: kept.Report}); kept.Fault != "" {
			r.builds[b].fault = errors.New(kept.Fault)
		}
	}
	return r
}
