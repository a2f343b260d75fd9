package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A result is all that was measured of one program.
type result struct {
	name   string
	builds [buildCount]outcome
	// unchecked is set if no two builds could be compared.
	unchecked                         bool
	ourCompile, peerCompile           cost
	ourCompileFault, peerCompileFault error
	onDevice, simulated               tally
	first                             [buildCount]firstResult
}

type outcome struct {
	milliseconds []float64
	// fault is a failure to compile or run, or a wrong result. It voids the times.
	fault  error
	report report
}

// A report is the part of futhgo's --report that the tables show.
type report struct {
	Device   string `json:"device"`
	Launches int64  `json:"launches"`
	Waits    int64  `json:"host_syncs"`
	Peak     int64  `json:"peak_device_bytes"`
}

// time is the median run time, or zero if there is none to trust.
func (o outcome) time() float64 {
	if o.fault != nil {
		return 0
	}
	return median(o.milliseconds)
}

// fastest is the least time of the builds of a kind, or zero if none has one.
func (r result) fastest(isOfKind func(build) bool) (least float64) {
	for b := range buildCount {
		if t := r.builds[b].time(); isOfKind(b) && t > 0 && (least == 0 || t < least) {
			least = t
		}
	}
	return least
}

func (r result) fastestPeer() float64   { return r.fastest(build.isPeer) }
func (r result) fastestForced() float64 { return r.fastest(build.isForced) }

// isFarBehind reports whether a build needs no more turns, because a ratio takes only the fastest of its kind.
func (r result) isFarBehind(b build) bool {
	const margin = 2
	t := r.builds[b].time()
	return b > peerCUDA && t > margin*r.fastestPeer() || b.isForced() && t > margin*r.fastestForced()
}

func (r result) ourFaults() (faults []error) {
	for b := range buildCount {
		if fault := errors.Join(r.builds[b].fault, r.first[b].fault); fault != nil && b.ours() {
			faults = append(faults, fmt.Errorf("%s, %v: %w", r.name, b, fault))
		}
	}
	if r.ourCompileFault != nil {
		faults = append(faults, fmt.Errorf("%s, compile --emit kernels: %w", r.name, r.ourCompileFault))
	}
	if fault := errors.Join(r.onDevice.ourFault, r.simulated.ourFault); fault != nil {
		faults = append(faults, fmt.Errorf("%s, counting: %w", r.name, fault))
	}
	return faults
}

// measure has the builds of a program take turns, so that a change in the machine's speed
// reaches all alike. The results of every turn are checked, as a race may spoil only some.
func (o options) measure(p program, r *result) error {
	input := filepath.Join(o.scratch, "input")
	if err := p.writeInput(input); err != nil {
		return err
	}
	// The first of these to give a result is the reference.
	order := slices.DeleteFunc(slices.Clone(o.builds), func(b build) bool { return b == library && (p.baseline() == "" || !slices.Contains(p.tags, "random")) })
	slices.Reverse(order)
	fail := func(b build, fault error) {
		r.builds[b].fault = fault
		progress("  %v: %v", b, fault)
	}
	var executables [buildCount]string
	for _, b := range order {
		var err error
		if executables[b], err = o.compile(p, b); err != nil {
			fail(b, fmt.Errorf("does not compile: %w", err))
		}
	}

	var reference build
	var expected []byte
	r.unchecked = true
	for round := range o.rounds {
		for _, b := range order {
			if r.builds[b].fault != nil || round > 0 && r.isFarBehind(b) {
				continue
			}
			output, err := o.turn(p, b, executables[b], input, round == 0, &r.builds[b])
			switch {
			case err != nil:
				fail(b, fmt.Errorf("fails: %w", err))
			case expected == nil:
				reference, expected = b, output
			default:
				r.unchecked = r.unchecked && b == reference
				if err := compare(output, expected, slices.Contains(p.tags, "chaotic")); err != nil {
					fail(b, fmt.Errorf("differs from %v: %w", reference, err))
				}
			}
		}
	}
	return nil
}

// turn runs an executable, adds its times to an outcome, and returns its results.
func (o options) turn(p program, b build, executable, input string, first bool, into *outcome) ([]byte, error) {
	timesFile, reportFile := filepath.Join(o.scratch, "times"), filepath.Join(o.scratch, "report")
	command := []string{executable, "-e", p.entry, "-b", "-r", strconv.Itoa(o.runs), "-t", timesFile}
	if b.isForced() {
		command = append(command, "--prefer", builds[b].prefer)
	}
	if b.hasDevice() && o.device != "" {
		command = append(command, "-d", o.device)
	}
	if b.hasDevice() && b.isPeer() { // or else each turn would build its kernels again
		command = append(command, "--cache-file", filepath.Join(o.scratch, p.name+"-"+b.backend()+".kernels"))
	}
	reporting := b.ours() && first
	if reporting {
		command = append(command, "--report", reportFile)
	}
	output, _, err := o.execute(input, command...)
	if err != nil {
		return nil, err
	}
	text, err := takeFile(timesFile)
	if err != nil {
		return nil, err
	}
	lines := strings.Fields(string(text))
	if len(lines) != o.runs || len(output) == 0 {
		return nil, fmt.Errorf("%d runs gave %d times and %d bytes of results", o.runs, len(lines), len(output))
	}
	for _, line := range lines {
		microseconds, err := strconv.ParseFloat(line, 64)
		if err != nil {
			return nil, err
		}
		into.milliseconds = append(into.milliseconds, max(microseconds, 1)/1000) // zero would mean no time
	}
	if reporting {
		if text, err = takeFile(reportFile); err == nil {
			err = json.Unmarshal(text, &into.report)
		}
	}
	return output, err
}

// takeFile removes what it reads, so that no build is credited with another's figures.
func takeFile(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return text, os.Remove(path)
}
