package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

type options struct {
	futhgo, peer string
	// cache keeps the peer's executables between runs, and scratch holds everything else.
	cache, scratch string
	set, device    string
	runs, rounds   int
	compiles       int
	timeout        time.Duration
}

func main() {
	o := options{peer: os.Getenv("FUTHARK")}
	flag.StringVar(&o.futhgo, "futhgo", "bin/futhgo", "the compiler to measure")
	flag.StringVar(&o.set, "set", "cpu", "the inputs: tiny, cpu or gpu")
	flag.StringVar(&o.device, "device", "", "a part of the device's name, for every Vulkan and OpenCL build")
	flag.IntVar(&o.rounds, "rounds", 3, "how often the builds of a program take turns")
	flag.IntVar(&o.runs, "runs", 5, "the timed runs in one turn")
	flag.IntVar(&o.compiles, "compiles", 1, "how often to measure each compilation; 0 leaves that table out")
	flag.DurationVar(&o.timeout, "timeout", 10*time.Minute, "the limit for one compilation or turn")
	flag.StringVar(&o.cache, "cache", "", "the folder for the peer's executables (default: futhgo-bench in the user's cache)")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: [FUTHARK=PATH] bench [FLAG...] [PROGRAM...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := o.benchmark(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// benchmark measures the named programs, or all if none is named.
func (o options) benchmark(names []string) error {
	if o.runs < 1 || o.rounds < 1 || o.compiles < 0 {
		return errors.New("-runs and -rounds must be positive, and -compiles must not be negative")
	}
	programs, err := findPrograms("benchmarks", names, o.set)
	if err != nil {
		return err
	}
	if o.scratch, err = os.MkdirTemp("", "futhgo-bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(o.scratch) }()

	var peerVersion string
	if o.peer != "" {
		if peerVersion, err = o.openPeer(); err != nil {
			return err
		}
	}

	// Linux counts a parent's peak memory towards its children's, so this comes before any input is made.
	results := make([]result, len(programs))
	for i, p := range programs {
		results[i].name = p.name
		if o.compiles > 0 {
			progress("compiling %s", p.name)
			o.measureCompilers(p, &results[i])
		}
	}
	for i, p := range programs {
		progress("running %s (%d of %d)", p.name, i+1, len(programs))
		if err := o.measure(p, peerVersion, &results[i]); err != nil {
			return fmt.Errorf("%s: %w", p.path, err)
		}
	}

	fmt.Print(o.heading(results, peerVersion), runTable(results, o.peer != ""), counterTable(results))
	if o.compiles > 0 {
		fmt.Print(compileTable(results, o.peer != ""))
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
