package lanes

import (
	"slices"

	"github.com/futhgo/futhgo/backend/bytecode"
)

// A span is the positions from first to last.
type span struct{ first, last int }

// liveness returns, for each register from the function's base up to end, a position beyond which
// no thread will read it before writing it.
//
// That is its last mention, or the end of a loop around that which may carry its value to the next round.
// A loop carries none if it also has the first mention, and that is a write which no path to the others skips.
func (f *function) liveness(end int) []int {
	code := f.body.code
	mentions := slices.Repeat([]span{{-1, -1}}, end-int(f.base))
	// startsWritten marks the registers whose first mention is only a write.
	startsWritten := make([]bool, len(mentions))
	note := func(register int32, at int, writes bool) {
		if r := register - f.base; r >= 0 {
			if mentions[r].last = at; mentions[r].first < 0 {
				mentions[r].first, startsWritten[r] = at, writes
			}
		}
	}
	for _, param := range f.source.Params {
		note(f.register(param.Name), 0, false)
	}
	for at, in := range code {
		for _, operand := range [...]int32{in.X, in.Y, in.Z} {
			note(operand, at, false)
		}
		if in.Code <= bytecode.Escape {
			note(in.To, at, true)
		}
	}
	for _, result := range f.source.Results {
		note(f.register(result.Name), len(code), false)
	}

	landings, loops := nextLandings(code), innermostLoops(code)
	until := make([]int, len(mentions))
	for r, m := range mentions {
		if until[r] = m.last; m.last < 0 || m.last == len(code) {
			continue
		}
		startsAfresh := startsWritten[r] && landings[m.first] > m.last
		for l := loops[m.last]; l != nil && (l.first > m.first || !startsAfresh); l = l.outer {
			until[r] = l.last
		}
		// An earlier loop may carry it too, but its threads are then before the last mention anyway.
	}
	return until
}

// nextLandings returns, for each position, the nearest later one that a jump from before it goes to.
func nextLandings(code []bytecode.Instruction) []int {
	landings, ahead := make([]int, len(code)), []int{len(code) + 1}
	for at, in := range code {
		for ahead[0] <= at {
			ahead = ahead[1:]
		}
		landings[at] = ahead[0]
		if in.Code == bytecode.Jump || in.Code == bytecode.JumpUnless {
			if i, found := slices.BinarySearch(ahead, int(in.To)); !found {
				ahead = slices.Insert(ahead, i, int(in.To))
			}
		}
	}
	return landings
}

type loop struct {
	span
	outer *loop
}

// innermostLoops returns the loop around each position, or nil.
func innermostLoops(code []bytecode.Instruction) []*loop {
	loops := make([]*loop, len(code))
	var current *loop
	for at, in := range slices.Backward(code) {
		for current != nil && current.first > at {
			current = current.outer
		}
		if in.Code == bytecode.Repeat {
			current = &loop{span{int(in.To), at}, current}
		}
		loops[at] = current
	}
	return loops
}
