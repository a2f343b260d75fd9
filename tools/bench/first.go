package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A firstResult is the wall time in milliseconds from a source file to its printed result,
// with every cache empty and then again.
type firstResult struct {
	cold, warm float64
	fault      error
}

// measureFirstResults uses the tiny input, so that the time is all overhead.
func (o options) measureFirstResults(p program, r *result) error {
	p, err := readProgram(p.name, p.path, "tiny")
	input := filepath.Join(o.scratch, "input")
	if err == nil {
		err = p.writeInput(input)
	}
	for _, b := range []build{ourVulkan, ourOpenCL, peerOpenCL} {
		if err == nil && (b.ours() || o.peer != "") {
			r.first[b], err = o.firstResult(p, b, input)
		}
	}
	return err
}

func (o options) firstResult(p program, b build, input string) (f firstResult, err error) {
	caches, err := os.MkdirTemp(o.scratch, "caches")
	if err != nil {
		return f, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(caches)) }()
	o.environment = slices.Clone(o.environment)
	for _, name := range []string{"XDG_CACHE_HOME", "POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "CUDA_CACHE_PATH", "__GL_SHADER_DISK_CACHE_PATH"} {
		o.environment = append(o.environment, name+"="+caches)
	}
	executable := filepath.Join(caches, "program")
	run := []string{executable, "-e", p.entry, "--cache-file", executable + ".cache"}
	if b.ours() {
		run = []string{o.futhgo, "run", "-e", p.entry, "--backend", b.backend(), p.path}
	}
	if o.device != "" {
		run = append(run, "-d", o.device)
	}
	for _, into := range []*float64{&f.cold, &f.warm} {
		start := time.Now()
		if !b.ours() {
			_, _, f.fault = o.execute("", o.peer, b.backend(), p.path, "-o", executable)
		}
		if f.fault == nil {
			_, _, f.fault = o.execute(input, run...)
		}
		if f.fault != nil {
			return firstResult{fault: f.fault}, nil
		}
		*into = 1000 * time.Since(start).Seconds()
	}
	return f, nil
}

func firstResultTable(results []result, withPeer bool) string {
	var columns []column
	add := func(state string, of func(firstResult) float64) {
		timeOf := func(b build) func(result) float64 {
			return func(r result) float64 { return of(r.first[b]) }
		}
		columns = append(columns, figureColumn(state+" Vulkan", timeOf(ourVulkan)), figureColumn(state+" OpenCL", timeOf(ourOpenCL)))
		if withPeer {
			columns = append(columns, figureColumn(state+" peer", timeOf(peerOpenCL)), ratioColumn("peer / OpenCL", results, timeOf(peerOpenCL), timeOf(ourOpenCL)))
		}
	}
	add("cold", func(f firstResult) float64 { return f.cold })
	add("warm", func(f firstResult) float64 { return f.warm })
	var notes []string
	for _, r := range results {
		for b := range buildCount {
			if fault := r.first[b].fault; fault != nil {
				notes = append(notes, leftOut(r.name, b.String(), fault))
			}
		}
	}
	return table("Milliseconds from source to first result, with empty caches and with full ones.", results, columns, notes)
}
