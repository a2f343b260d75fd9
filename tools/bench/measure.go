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
	order := []build{ourOpenCL, ourVulkan}
	if o.peer != "" {
		order = []build{peerC, peerMulticore, peerOpenCL, ourOpenCL, ourVulkan}
	}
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
			// The sequential build is in no ratio, and it is the slowest.
			if r.builds[b].fault != nil || b == peerC && round > 0 {
				continue
			}
			output, err := o.turn(b, executables[b], input, round == 0, &r.builds[b])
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
func (o options) turn(b build, executable, input string, first bool, into *outcome) ([]byte, error) {
	timesFile, reportFile := filepath.Join(o.scratch, "times"), filepath.Join(o.scratch, "report")
	runs := o.runs
	if b == peerC {
		runs = 1
	}
	command := []string{executable, "-b", "-r", strconv.Itoa(runs), "-t", timesFile}
	if b.hasDevice() && o.device != "" {
		command = append(command, "-d", o.device)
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
	if len(lines) != runs || len(output) == 0 {
		return nil, fmt.Errorf("%d runs gave %d times and %d bytes of results", runs, len(lines), len(output))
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
