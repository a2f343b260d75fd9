// Hunt tries a range of generated programs, and prints each one that futhgo gets wrong or,
// with -cost, makes asymptotically dearer. Given files, it checks the cost of those.
//
//	go run ./driver/internal/cmd/hunt -backend vulkan -from 0 -count 2000
//	go run ./driver/internal/cmd/hunt -cost -from 0 -count 5000
//	go run ./driver/internal/cmd/hunt -cost program.fut
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/futhgo/futhgo/driver/internal/hunt"
	"github.com/futhgo/futhgo/driver/internal/machine"
)

func main() {
	backend := flag.String("backend", machine.Interp, "vulkan, opencl, go, or interp for the passes")
	cost := flag.Bool("cost", false, "look for counts that grow faster than the source's")
	from := flag.Uint64("from", 0, "the first seed")
	count := flag.Uint64("count", 1000, "how many programs to try")
	shrink := flag.Bool("shrink", true, "make faulty programs as small as it can")
	show := flag.Bool("show", false, "only print the first program")
	verbose := flag.Bool("v", false, "print each seed before it is tried, in case a driver kills the process; for files, print all counts")
	flag.Parse()
	programOf, try := hunt.ProgramOf, func(seed uint64) *hunt.Fault { return hunt.Try(seed, *backend, *shrink) }
	if *cost {
		programOf, try = hunt.CostProgramOf, func(seed uint64) *hunt.Fault { return hunt.TryCost(seed, *shrink) }
	}
	if *show {
		fmt.Print(programOf(*from).Source())
		return
	}
	debug.SetGCPercent(800) // the live heap is tiny, so the default collects all the time
	faults := 0
	if flag.NArg() > 0 {
		*count, faults = uint64(flag.NArg()), checkFiles(flag.Args(), *verbose)
	} else {
		faults = trySeeds(*from, *count, *verbose, try)
	}
	fmt.Printf("%s: %d programs, %d faults\n", *backend, *count, faults)
	if faults > 0 {
		os.Exit(1)
	}
}

func trySeeds(from, count uint64, verbose bool, try func(uint64) *hunt.Fault) (faults int) {
	for seed := from; seed < from+count; seed++ {
		if verbose {
			fmt.Fprintln(os.Stderr, "trying", seed)
		}
		if fault := try(seed); fault != nil {
			faults++
			fmt.Println(fault)
		}
	}
	return faults
}

func checkFiles(paths []string, verbose bool) (faults int) {
	log := io.Discard
	if verbose {
		log = os.Stdout
	}
	for _, path := range paths {
		if text, err := os.ReadFile(path); err != nil {
			faults++
			fmt.Println(err)
		} else if fault := hunt.CheckCost(string(text), log); fault != nil {
			faults++
			fmt.Printf("%s, %s: %v\n", path, fault.Where, fault.Cause)
		}
	}
	return faults
}
