// Command memorytable measures what the memory passes save on the examples, and
// prints two tables. `make memory-table` runs it, in the root
// of the repository. It fails if an example misses a target for shared memory.
//
// If $FUTHARK names the reference compiler, that is measured too, which needs a C
// compiler and the OpenCL headers.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// An example is run by its entry point `sample`, which makes its own data.
type example struct{ name, input string }

func (e example) path() string { return "examples/" + e.name + ".fut" }

var examples = []example{
	{"lu", "64 16"},
	{"alignment", "1024 32"},
	{"tridiagonal", "16384 256"},
	{"heat", "64 16 4"},
}

// optionalPasses are left out one at a time. The other memory passes cannot be.
var optionalPasses = []string{"merge", "coalesce", "registers", "intragroup"}

func main() {
	backend := flag.String("backend", "opencl", "the backend to measure")
	flag.Parse()
	if err := tabulate(*backend, os.Getenv("FUTHARK"), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "memorytable:", err)
		os.Exit(1)
	}
}

// tabulate measures the named examples, or all if none is named.
func tabulate(backend, peer string, names []string) error {
	folder, err := os.MkdirTemp("", "memorytable")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()

	var results []result
	for _, e := range examples {
		if len(names) > 0 && !slices.Contains(names, e.name) {
			continue
		}
		r := result{example: e}
		for _, disabled := range append([]string{""}, optionalPasses...) {
			measured, err := measure(e, backend, disabled, folder)
			if err != nil {
				return err
			}
			r.runs = append(r.runs, measured)
		}
		if peer != "" {
			if r.peer, err = measurePeer(e, peer, folder); err != nil {
				return err
			}
		}
		results = append(results, r)
	}
	if len(results) == 0 {
		return fmt.Errorf("no example is called %s", strings.Join(names, " or "))
	}
	fmt.Print(tables(results))
	var misses []error
	for _, r := range results {
		misses = append(misses, r.misses()...)
	}
	return errors.Join(misses...)
}

// output runs a command on some input, and returns all that it printed.
func output(input string, command ...string) (string, error) {
	run := exec.Command(command[0], command[1:]...)
	run.Stdin = strings.NewReader(input)
	text, err := run.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, bytes.TrimSpace(text[max(0, len(text)-2000):]))
	}
	return string(text), nil
}
