package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type options struct {
	futhgo, peer string
	peerVersion  string
	tables       []string
	builds       []build
	// folder has the programs.
	folder string
	// cache keeps the peer's executables between runs, and scratch holds everything else.
	cache, scratch string
	// record, unless empty, is a file that keeps run times from one command to the next.
	record       string
	set, device  string
	runs, rounds int
	compiles     int
	timeout      time.Duration
	// environment is added to that of every process.
	environment []string
}

const allTables = "run,counts,traffic,compile,first,scaling"

func main() {
	o := options{peer: os.Getenv("FUTHARK")}
	flag.StringVar(&o.futhgo, "futhgo", "bin/futhgo", "the compiler to measure")
	flag.StringVar(&o.set, "set", "cpu", "the inputs: tiny, small, cpu or gpu")
	flag.StringVar(&o.folder, "folder", "benchmarks", "the folder of programs")
	chosen := flag.String("builds", "vulkan,opencl,multicore,ispc,c", "the builds to time; there are also go, peer-opencl, peer-cuda, library, and outer, intra and flat for --prefer")
	tables := flag.String("tables", "run,compile", "the tables to print: all, or some of "+allTables)
	flag.StringVar(&o.device, "device", "", "a part of the device's name, for every Vulkan and OpenCL build")
	flag.IntVar(&o.rounds, "rounds", 3, "how often the builds of a program take turns")
	flag.IntVar(&o.runs, "runs", 5, "the timed runs in one turn")
	flag.IntVar(&o.compiles, "compiles", 1, "how often to measure each compilation")
	flag.DurationVar(&o.timeout, "timeout", 10*time.Minute, "the limit for one compilation or turn")
	flag.StringVar(&o.cache, "cache", "", "the folder for the peer's executables (default: futhgo-bench in the user's cache)")
	flag.StringVar(&o.record, "record", "", "a file of run times to add to; the table is then of all that it holds")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: [FUTHARK=PATH] bench [FLAG...] [PROGRAM...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	o.tables = strings.Split(strings.ReplaceAll(*tables, "all", allTables), ",")
	var err error
	if o.builds, err = parseBuilds(*chosen, o.peer != ""); err == nil {
		err = o.benchmark(flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// benchmark measures the named programs, or all if none is named.
func (o options) benchmark(names []string) error {
	if o.runs < 1 || o.rounds < 1 || o.compiles < 1 {
		return errors.New("-runs, -rounds and -compiles must be positive")
	}
	for _, name := range o.tables {
		if !slices.Contains(strings.Split(allTables, ","), name) {
			return fmt.Errorf("no table is called %q; there are %s", name, allTables)
		}
	}
	programs, err := findPrograms(o.folder, names, o.set)
	if err != nil {
		return err
	}
	if o.scratch, err = os.MkdirTemp("", "futhgo-bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(o.scratch) }()

	if o.peer != "" {
		if o.peerVersion, err = o.openPeer(); err != nil {
			return err
		}
	}

	// Linux counts a parent's peak memory towards its children's, so compilers come before any input is made.
	var scaling string
	if slices.Contains(o.tables, "scaling") {
		if scaling, err = o.scalingTable(); err != nil {
			return err
		}
	}
	results := make([]result, len(programs))
	for _, step := range []struct {
		table   string
		measure func(program, *result) error
	}{
		{"compile", func(p program, r *result) error { o.measureCompilers(p, r); return nil }},
		{"run", o.measure},
		{"counts", func(p program, r *result) (err error) { r.onDevice, err = o.count(p, false); return err }},
		{"traffic", func(p program, r *result) (err error) { r.simulated, err = o.count(p, true); return err }},
		{"first", o.measureFirstResults},
	} {
		for i := 0; i < len(programs) && slices.Contains(o.tables, step.table); i++ {
			results[i].name = programs[i].name
			progress("%s: %s (%d of %d)", step.table, programs[i].name, i+1, len(programs))
			if err := step.measure(programs[i], &results[i]); err != nil {
				return fmt.Errorf("%s: %w", programs[i].path, err)
			}
		}
	}

	timed := results
	if o.record != "" {
		if timed, err = withRecorded(o.record, results); err != nil {
			return fmt.Errorf("-record: %w", err)
		}
	}
	fmt.Print(o.heading(timed))
	withPeer := o.peer != ""
	for _, name := range o.tables {
		switch name {
		case "run":
			fmt.Print(runTable(timed, o.builds), counterTable(timed, o.builds))
		case "counts":
			fmt.Print(countTable("What one run asks of the OpenCL driver.", results, func(r result) tally { return r.onDevice }, withPeer, false))
		case "traffic":
			fmt.Print(countTable("One run of the small input under Oclgrind, with equal group and tile sizes.", results, func(r result) tally { return r.simulated }, withPeer, true))
		case "compile":
			fmt.Print(compileTable(results, withPeer))
		case "first":
			fmt.Print(firstResultTable(results, withPeer))
		case "scaling":
			fmt.Print(scaling)
		}
	}
	var faults []error
	for _, r := range results {
		faults = append(faults, r.ourFaults()...)
	}
	return errors.Join(faults...)
}

// openPeer makes the cache, and returns the first line of the peer's version.
func (o *options) openPeer() (string, error) {
	version, _, err := o.execute("", o.peer, "--version")
	if err != nil {
		return "", fmt.Errorf("$FUTHARK does not run: %w", err)
	}
	if o.cache == "" {
		folder, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; name a folder with -cache", err)
		}
		o.cache = filepath.Join(folder, "futhgo-bench")
	}
	line, _, _ := strings.Cut(string(version), "\n")
	return strings.TrimRight(line, ". "), os.MkdirAll(o.cache, 0o777)
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
