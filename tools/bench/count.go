package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed interposer/trace.c
var interposerSource []byte

// Under Oclgrind both compilers get these sizes. The threshold is as far below the small
// inputs' parallelism as a GPU's is below that of the large ones.
const (
	groupSize    = "256"
	tileSize     = "16"
	registerTile = "4"
	threshold    = "256"
)

// A tally is what our OpenCL build and the peer's asked of one device.
type tally struct {
	ours, peers         counts
	ourFault, peerFault error
}

// withInterposer returns options under which every process writes a trace.
func (o options) withInterposer() (options, error) {
	source, library := filepath.Join(o.scratch, "trace.c"), filepath.Join(o.scratch, "trace.so")
	if _, err := os.Stat(library); err != nil {
		if err := os.WriteFile(source, interposerSource, 0o666); err != nil {
			return o, err
		}
		_, _, err := o.execute("", cmp.Or(os.Getenv("CC"), "cc"), "-shared", "-fPIC", "-o", library, source, "-Wl,--no-as-needed", "-l:libOpenCL.so.1", "-ldl")
		if err != nil {
			return o, fmt.Errorf("counting needs a C compiler and the OpenCL loader: %w", err)
		}
	}
	o.environment = append(slices.Clone(o.environment), "LD_PRELOAD="+library, "BENCH_TRACE="+filepath.Join(o.scratch, "trace"))
	return o, nil
}

// withOclgrind returns options under which Oclgrind is the only OpenCL driver, and counts instructions.
func (o options) withOclgrind() (options, error) {
	oclgrind, err := exec.LookPath("oclgrind")
	if err != nil {
		return o, fmt.Errorf("the table traffic needs Oclgrind: %w", err)
	}
	vendors := filepath.Join(o.scratch, "vendors")
	library := filepath.Join(filepath.Dir(oclgrind), "../lib/oclgrind/liboclgrind-rt-icd.so")
	o.device = "Oclgrind"
	o.environment = append(slices.Clone(o.environment), "OCL_ICD_VENDORS="+vendors, "OCLGRIND_INST_COUNTS=1", "LC_ALL=C")
	return o, errors.Join(os.MkdirAll(vendors, 0o777), os.WriteFile(filepath.Join(vendors, "oclgrind.icd"), []byte(library+"\n"), 0o666))
}

// count runs both OpenCL builds once: on the chosen device as they are tuned by default, or
// under Oclgrind on the small input with equal sizes.
func (o options) count(p program, simulated bool) (t tally, err error) {
	traced, err := o.withInterposer()
	if err == nil && simulated {
		if traced, err = traced.withOclgrind(); err == nil {
			p, err = readProgram(p.name, p.path, "small")
		}
	}
	input := filepath.Join(o.scratch, "input")
	if err == nil {
		err = p.writeInput(input)
	}
	if err != nil {
		return t, err
	}
	countBuild := func(b build) (counts, error) {
		executable, err := o.compile(p, b)
		if err != nil {
			return counts{}, fmt.Errorf("does not compile: %w", err)
		}
		command := []string{executable, "-e", p.entry, "-n"}
		if traced.device != "" {
			command = append(command, "-d", traced.device)
		}
		if simulated {
			sizes, err := o.equalSizes(b, executable)
			if err != nil {
				return counts{}, err
			}
			command = append(command, sizes...)
		}
		var setUp counts
		if !b.ours() {
			// Without arguments the peer stops once it has made its context, so the failure is expected.
			command = append(command, "--cache-file", filepath.Join(o.scratch, fmt.Sprint(p.name, simulated, ".cache")))
			setUp, _ = traced.trace("", command)
		}
		all, err := traced.trace(input, command)
		return all.without(setUp), err
	}
	t.ours, t.ourFault = countBuild(ourOpenCL)
	if o.peer != "" {
		t.peers, t.peerFault = countBuild(peerOpenCL)
	}
	return t, nil
}

// equalSizes returns the flags that give a build the common sizes.
func (o options) equalSizes(b build, executable string) ([]string, error) {
	flags := []string{"--default-thread-block-size", groupSize}
	if !b.ours() {
		return append(flags, "--default-tile-size", tileSize, "--default-reg-tile-size", registerTile, "--default-threshold", threshold), nil
	}
	// Our --default-threshold would also set the thresholds of intra-group versions, and the peer's does not.
	listing, _, err := o.execute("", executable, "--print-params")
	for line := range strings.Lines(string(listing)) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		for _, size := range [][2]string{{"outer", threshold}, {".tile_", tileSize}, {".register_", registerTile}} {
			if strings.Contains(name, size[0]) {
				flags = append(flags, "--param", name+"="+size[1])
			}
		}
	}
	return flags, err
}

// trace counts what a command did, even if it then failed.
func (o options) trace(input string, command []string) (counts, error) {
	output, _, err := o.execute(input, command...)
	if err != nil {
		err = fmt.Errorf("fails: %w", err)
	}
	text, readErr := takeFile(filepath.Join(o.scratch, "trace"))
	var c counts
	c.addInstructions(string(output))
	return c, errors.Join(err, readErr, c.addTrace(string(text)))
}

// margin is how far above the peer's a count may be.
const margin = 1.05

// countTable sets each count beside the peer's, in bold where it misses the target.
func countTable(caption string, results []result, of func(result) tally, withPeer, withTraffic bool) string {
	var columns []column
	add := func(title string, unit float64, count func(counts) int64) {
		show := func(c counts) string {
			if unit == 1 || count(c) == 0 {
				return fmt.Sprint(count(c))
			}
			return figure(float64(count(c)) / unit)
		}
		columns = append(columns, column{title: title, cell: func(r result) string {
			t, allowance := of(r), int64(0)
			if title == "launches" {
				allowance = t.ours.collectives
			}
			switch {
			case t.ourFault != nil:
				return "-"
			case withPeer && t.peerFault == nil && float64(count(t.ours)-allowance) > margin*float64(count(t.peers)):
				return "**" + show(t.ours) + "**"
			}
			return show(t.ours)
		}})
		if withPeer {
			columns = append(columns, column{title: "peer", cell: func(r result) string {
				if of(r).peerFault != nil {
					return "-"
				}
				return show(of(r).peers)
			}})
		}
	}
	add("launches", 1, func(c counts) int64 { return c.launches })
	add("waits", 1, func(c counts) int64 { return c.waits })
	if withTraffic {
		add("peak KiB", 1<<10, func(c counts) int64 { return c.peak })
		add("KiB loaded", 1<<10, func(c counts) int64 { return c.loaded })
		add("KiB stored", 1<<10, func(c counts) int64 { return c.stored })
	} else {
		add("peak MiB", 1<<20, func(c counts) int64 { return c.peak })
	}
	var notes []string
	for _, r := range results {
		notes = append(notes, faultNotes(r.name, of(r).ourFault, of(r).peerFault)...)
	}
	if withPeer {
		caption += " Bold is over 5% above the peer, after one more launch for each reduction or scan."
	}
	return table(caption, results, columns, notes)
}
