package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// A dialect has the patterns of an assembly language. The first group of a label or a branch is a name.
type dialect struct {
	label, branch *regexp.Regexp
	// end matches an instruction that the next does not follow.
	end *regexp.Regexp
	// section matches what only a critical section has: an exchange, or a fence for the whole device.
	compareAndSwap, section *regexp.Regexp
}

var (
	amdAssembly = dialect{
		label:          regexp.MustCompile(`^(?:\.L)?(BB\w+):`),
		branch:         regexp.MustCompile(`^s_c?branch\w* (?:\.L)?(BB\w+)`),
		end:            regexp.MustCompile(`^s_(branch|endpgm|setpc)`),
		compareAndSwap: regexp.MustCompile(`^\w+_atomic_cmpswap`),
		section:        regexp.MustCompile(`^(buffer_gl1_inv|(global|flat|buffer)_atomic_swap)`),
	}
	ptxAssembly = dialect{
		label:          regexp.MustCompile(`^(\$?L\w+):`),
		branch:         regexp.MustCompile(`\bbra(?:\.uni)?\s+(\$?L\w+)`),
		end:            regexp.MustCompile(`^(bra|ret)\b`),
		compareAndSwap: regexp.MustCompile(`^atom\.\S*cas`),
		section:        regexp.MustCompile(`^(membar\.gl|atom\.global\.exch)`),
	}
)

// A block is a basic block.
type block struct {
	next            []*block
	swaps, critical bool
}

func (d dialect) parse(assembly string) []*block {
	blocks, named := []*block{{}}, map[string]*block{}
	blockOf := func(name string) *block {
		if named[name] == nil {
			named[name] = &block{}
		}
		return named[name]
	}
	for line := range strings.Lines(assembly) {
		line = strings.TrimSpace(line)
		last := blocks[len(blocks)-1]
		last.swaps, last.critical = last.swaps || d.compareAndSwap.MatchString(line), last.critical || d.section.MatchString(line)
		following := &block{}
		if label := d.label.FindStringSubmatch(line); label != nil {
			following = blockOf(label[1])
		} else if branch := d.branch.FindStringSubmatch(line); branch != nil {
			last.next = append(last.next, blockOf(branch[1]))
		} else if !d.end.MatchString(line) {
			continue
		}
		if !d.end.MatchString(line) {
			last.next = append(last.next, following)
		}
		blocks = append(blocks, following)
	}
	return blocks
}

// loopsIn returns the outermost loops among some blocks, each with its header first. In structured
// code a loop is a set of blocks that all reach each other, and its header the one that is entered.
func loopsIn(blocks []*block) (loops [][]*block) {
	reach := map[*block]map[*block]bool{}
	for _, b := range blocks {
		reach[b] = map[*block]bool{}
	}
	for _, start := range blocks {
		for pending := slices.Clone(start.next); len(pending) > 0; pending = pending[1:] {
			if b := pending[0]; reach[b] != nil && !reach[start][b] {
				reach[start][b], pending = true, append(pending, b.next...)
			}
		}
	}
	taken := map[*block]bool{}
	for _, outside := range blocks {
		for _, header := range outside.next {
			if !reach[header][header] || reach[header][outside] || taken[header] {
				continue
			}
			loop := []*block{header}
			for _, b := range blocks {
				if reach[header][b] && reach[b][header] {
					if taken[b] = true; b != header {
						loop = append(loop, b)
					}
				}
			}
			loops = append(loops, loop)
		}
	}
	return loops
}

// checkLocks fails unless the innermost loop around each part of a critical section takes a lock, and has no inner loop that spins for one.
func (d dialect) checkLocks(assembly string) error {
	blocks := d.parse(assembly)
	if !slices.ContainsFunc(blocks, func(b *block) bool { return b.critical }) {
		return errors.New("its lock was not found in the assembly")
	}
	if !sectionsAreInside(blocks, false) {
		return errors.New("a critical section is outside the loop that takes its lock, which hangs threads in lockstep")
	}
	return nil
}

// sectionsAreInside takes a whole kernel or a loop, with the first block first.
func sectionsAreInside(blocks []*block, isLoop bool) bool {
	swaps := func(b *block) bool { return b.swaps }
	// A copy of the header, to which nothing leads back, leaves only the inner loops.
	entry := *blocks[0]
	own, spinsInside := slices.Clone(blocks), false
	for _, inner := range loopsIn(append([]*block{&entry}, blocks[1:]...)) {
		if !sectionsAreInside(inner, true) {
			return false
		}
		own = slices.DeleteFunc(own, func(b *block) bool { return slices.Contains(inner, b) })
		spinsInside = spinsInside || slices.ContainsFunc(inner, swaps)
	}
	return !slices.ContainsFunc(own, func(b *block) bool { return b.critical }) || isLoop && slices.ContainsFunc(own, swaps) && !spinsInside
}
