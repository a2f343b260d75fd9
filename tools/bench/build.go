package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A build is one way to compile a program.
type build int

// The builds, in the order of the tables' columns.
const (
	ourVulkan build = iota
	ourOpenCL
	// These are our OpenCL under each --prefer.
	ourOuter
	ourIntra
	ourFlat
	ourGo
	// library is the program of the same name in the folder cuda, if there is one.
	library
	peerOpenCL
	peerCUDA
	peerMulticore
	peerISPC
	peerC
	buildCount
)

// builds describes each. Its flag is its name in -builds.
var builds = [buildCount]struct{ flag, title, backend, prefer string }{
	ourVulkan:     {"vulkan", "Vulkan", "vulkan", ""},
	ourOpenCL:     {"opencl", "OpenCL", "opencl", ""},
	ourOuter:      {"outer", "outer", "opencl", "outer"},
	ourIntra:      {"intra", "intra", "opencl", "intra"},
	ourFlat:       {"flat", "flat", "opencl", "flat"},
	ourGo:         {"go", "go", "go", ""},
	peerOpenCL:    {"peer-opencl", "peer opencl", "opencl", ""},
	library:       {"library", "CUB or cuBLAS", "library", ""},
	peerCUDA:      {"peer-cuda", "peer cuda", "cuda", ""},
	peerMulticore: {"multicore", "peer multicore", "multicore", ""},
	peerISPC:      {"ispc", "peer ispc", "ispc", ""},
	peerC:         {"c", "peer c", "c", ""},
}

func (b build) ours() bool      { return b < library }
func (b build) isPeer() bool    { return b > library }
func (b build) isForced() bool  { return builds[b].prefer != "" }
func (b build) hasDevice() bool { return b < ourGo || b == peerOpenCL || b == peerCUDA }
func (b build) backend() string { return builds[b].backend }
func (b build) String() string  { return builds[b].title }

// parseBuilds reads the value of -builds. It leaves out the peer's if there is none.
func parseBuilds(list string, withPeer bool) (chosen []build, err error) {
	var known []string
	for _, b := range builds {
		known = append(known, b.flag)
	}
	for name := range strings.SplitSeq(list, ",") {
		switch b := build(slices.Index(known, name)); {
		case b < 0:
			return nil, fmt.Errorf("no build is called %q; there are %s", name, strings.Join(known, ", "))
		case !b.isPeer() || withPeer:
			chosen = append(chosen, b)
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// compile returns the path of an executable. The peer's are cached, as each takes seconds.
func (o options) compile(p program, b build) (string, error) {
	if b.ours() {
		path := filepath.Join(o.scratch, b.backend())
		_, _, err := o.execute("", o.futhgo, "compile", "--backend", b.backend(), p.path, "-o", path)
		return path, err
	}
	if b == library {
		path := filepath.Join(o.scratch, b.backend())
		_, _, err := o.execute("", "nvcc", "-O2", "-std=c++17", "-arch=native", p.baseline(), "-lcublas", "-o", path)
		return path, err
	}
	fingerprint, err := p.fingerprint(o.peerVersion + os.Getenv("CC") + os.Getenv("CFLAGS"))
	if err != nil {
		return "", err
	}
	path, err := filepath.Abs(filepath.Join(o.cache, p.name+"-"+b.backend()+"-"+fingerprint))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	progress("  making the %v build", b)
	// The rename keeps an interrupted build out of the cache.
	folder, err := os.MkdirTemp(o.cache, "partial")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	partial := filepath.Join(folder, "program")
	if _, _, err := o.execute("", o.peer, b.backend(), p.path, "-o", partial); err != nil {
		return "", err
	}
	return path, os.Rename(partial, path)
}

// A cost is what a process used. Both figures are zero if it failed or was not run.
type cost struct{ cpuMilliseconds, peakMiB float64 }

// measureCompilers compares commands that stop at kernels, before any C compiler or driver runs.
func (o options) measureCompilers(p program, r *result) {
	r.ourCompile, r.ourCompileFault = o.ourCost(p)
	if o.peer != "" {
		r.peerCompile, r.peerCompileFault = o.medianCost(o.peer, "opencl", "--library", "-o", filepath.Join(o.scratch, "library"), p.path)
	}
}

func (o options) ourCost(p program) (cost, error) {
	return o.medianCost(o.futhgo, "compile", "--emit", "kernels", "-o", filepath.Join(o.scratch, p.name+".kernels"), p.path)
}

func (o options) medianCost(command ...string) (cost, error) {
	var times, peaks []float64
	for range o.compiles {
		_, used, err := o.execute("", command...)
		if err != nil {
			return cost{}, err
		}
		times, peaks = append(times, used.cpuMilliseconds), append(peaks, used.peakMiB)
	}
	return cost{median(times), median(peaks)}, nil
}

// execute runs a command, on the file input if that is not "", and returns its standard output.
func (o options) execute(input string, command ...string) ([]byte, cost, error) {
	ctx, cancel := context.WithTimeout(context.Background(), o.timeout)
	defer cancel()
	run := exec.CommandContext(ctx, command[0], command[1:]...)
	var output, complaints bytes.Buffer
	run.Stdout, run.Stderr, run.WaitDelay = &output, &complaints, time.Second
	run.Env = append(os.Environ(), o.environment...)
	if input != "" {
		file, err := os.Open(input)
		if err != nil {
			return nil, cost{}, err
		}
		defer func() { _ = file.Close() }()
		run.Stdin = file
	}
	if err := run.Run(); ctx.Err() != nil {
		return nil, cost{}, fmt.Errorf("did not finish in %v", o.timeout)
	} else if err != nil {
		// The first line is for the table, and the rest for the terminal.
		return output.Bytes(), cost{}, fmt.Errorf("%w\n%.2000s", err, strings.TrimSpace(complaints.String()))
	}
	return output.Bytes(), costOf(run.ProcessState), nil
}

func costOf(process *os.ProcessState) cost {
	peak := float64(process.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes, where the others count KiB
		peak /= 1024
	}
	return cost{1000 * (process.UserTime() + process.SystemTime()).Seconds(), peak}
}
