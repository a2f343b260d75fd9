package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// counts are what one process asked of an OpenCL driver.
type counts struct {
	launches, waits int64
	// collectives counts our reductions and scans, each of which may take one launch more than the peer's.
	collectives int64
	// peak, loaded and stored are in bytes.
	peak, loaded, stored int64
}

// without takes away what a process does before it has read its arguments. Memory that it holds from then on stays.
func (c counts) without(setUp counts) counts {
	c.launches, c.waits = c.launches-setUp.launches, c.waits-setUp.waits
	c.loaded, c.stored = c.loaded-setUp.loaded, c.stored-setUp.stored
	return c
}

// addTrace counts the lines that interposer/trace.c wrote.
func (c *counts) addTrace(trace string) error {
	collective := regexp.MustCompile(`_(reduce|scan)_\d+_k\d+$`)
	// Waits after the last launch count as one, since the others only fetch results.
	sinceLaunch := int64(0)
	sizes, held, queued := map[string]int64{}, int64(0), false
	for line := range strings.Lines(trace) {
		var call, subject string
		var bytes int64
		if _, err := fmt.Sscan(line, &call, &subject, &bytes); err != nil {
			return fmt.Errorf("the trace has the line %q: %w", line, err)
		}
		switch call {
		case "allocate":
			sizes[subject], held = bytes, held+bytes
			c.peak = max(c.peak, held)
		case "release":
			held -= sizes[subject]
			delete(sizes, subject)
		case "kernel", "copy", "fill":
			c.launches, c.stored, queued = c.launches+1, c.stored+bytes, true
			c.waits, sinceLaunch = c.waits+sinceLaunch, 0
			if call == "copy" {
				c.loaded += bytes
			}
			if collective.MatchString(subject) {
				c.collectives++
			}
		case "read":
			queued = true
		case "wait":
			if queued {
				sinceLaunch++
			}
			queued = false
		}
	}
	c.waits += min(sinceLaunch, 1)
	return nil
}

// addInstructions counts the accesses to global memory in Oclgrind's histograms, whose lines are like
//
//	20480 - store global (81920 bytes)
//	  512 - call _Z10atomic_addPU3AS1Vii()
//
// A built-in function's name gives its address space, of which 1 is global, and its element type.
func (c *counts) addInstructions(histograms string) {
	for _, m := range regexp.MustCompile(`(?m) - (load|store) (?:global|constant) \(([\d,]+) bytes\)`).FindAllStringSubmatch(histograms, -1) {
		if m[1] == "load" {
			c.loaded += number(m[2])
		} else {
			c.stored += number(m[2])
		}
	}
	builtin := regexp.MustCompile(`(?m)([\d,]+) - call _Z\d+(atom|vload|vstore)(\d*)\w*?PU\d+(?:AS1|CLglobal)[VK]*(Dh|[a-z])`)
	widths := map[string]int64{"c": 1, "h": 1, "s": 2, "t": 2, "Dh": 2, "i": 4, "j": 4, "f": 4, "l": 8, "m": 8, "d": 8}
	for _, m := range builtin.FindAllStringSubmatch(histograms, -1) {
		bytes := number(m[1]) * max(1, number(m[3])) * widths[m[4]]
		if m[2] != "vstore" {
			c.loaded += bytes
		}
		if m[2] != "vload" {
			c.stored += bytes
		}
	}
}

// number reads digits that may be grouped by commas. No digits are zero.
func number(digits string) int64 {
	n, _ := strconv.ParseInt(strings.ReplaceAll(digits, ",", ""), 10, 64)
	return n
}
