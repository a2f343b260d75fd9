package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A run is the part of futhgo's --report that the tables show.
type run struct {
	Disabled string   `json:"-"`
	Device   string   `json:"device"`
	Launches int64    `json:"launches"`
	Peak     int64    `json:"peak_device_bytes"`
	Copied   int64    `json:"copied_bytes"`
	Kernels  []kernel `json:"kernels"`
}

type kernel struct {
	Source   string `json:"source"`
	Level    string `json:"level"`
	Shared   int64  `json:"shared_bytes"`
	Unmerged int64  `json:"shared_bytes_unmerged"`
	Floor    int64  `json:"shared_bytes_floor"`
}

// hungriest returns the intra-group kernel with the most shared memory, if any ran.
func (r run) hungriest() (most kernel, found bool) {
	for _, k := range r.Kernels {
		if k.Level == "group" && (!found || k.Shared > most.Shared) {
			most, found = k, true
		}
	}
	return most, found
}

func measure(e example, backend, disabled, folder string) (run, error) {
	report := filepath.Join(folder, "report.json")
	command := []string{"bin/futhgo", "run", e.path(), "-e", "sample", "-n", "--backend", backend, "--prefer", "intra", "--report", report}
	if disabled != "" {
		command = append(command, "--disable", disabled)
	}
	measured := run{Disabled: disabled}
	if _, err := output(e.input, command...); err != nil {
		return measured, err
	}
	text, err := os.ReadFile(report)
	if err != nil {
		return measured, err
	}
	err = json.Unmarshal(text, &measured)
	return measured, err
}

// A peerRun is what the reference compiler's log shows. Shared is zero if no intra-group kernel ran.
type peerRun struct{ shared, peak int64 }

func measurePeer(e example, peer, folder string) (*peerRun, error) {
	program := filepath.Join(folder, e.name)
	if _, err := output("", peer, "opencl", e.path(), "-o", program); err != nil {
		return nil, err
	}
	params, err := output("", program, "--print-params")
	if err != nil {
		return nil, err
	}
	log, err := output(e.input, append([]string{program, "-e", "sample", "-n", "-L", "-P"}, preferIntra(params)...)...)
	if err != nil {
		return nil, err
	}
	return readPeerLog(log), nil
}

// preferIntra sets the reference compiler's thresholds to do what --prefer intra does.
func preferIntra(params string) (flags []string) {
	for line := range strings.Lines(params) {
		switch name, _, _ := strings.Cut(line, " "); {
		case strings.Contains(name, "suff_outer_par"):
			flags = append(flags, "--param", name+"=2000000000")
		case strings.Contains(name, "suff_intra_par"):
			flags = append(flags, "--param", name+"=0")
		}
	}
	return flags
}

var (
	peerShared = regexp.MustCompile(`Kernel \S*intrablock\S* with\s+grid=\S+\s+block=\S+\s+shared memory=(\d+)`)
	peerPeak   = regexp.MustCompile(`now allocated: (\d+) bytes \(new peak\)`)
)

func readPeerLog(log string) *peerRun {
	largest := func(pattern *regexp.Regexp) (most int64) {
		for _, match := range pattern.FindAllStringSubmatch(log, -1) {
			n, _ := strconv.ParseInt(match[1], 10, 64) // the pattern takes only digits
			most = max(most, n)
		}
		return most
	}
	return &peerRun{shared: largest(peerShared), peak: largest(peerPeak)}
}
