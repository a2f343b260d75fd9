package flatten

import (
	"iter"
	"maps"
	"slices"
)

// The arms of a branch, and siblings, may each hold a recursive call:
//
//	if c then g(f(a)) else h(f(b))
//
// A host call for each would double their number at every level. So each arm is flattened as
// a strand, a coroutine that pauses at its call. Once all have paused or ended, one call
// serves the points of them all, and they go on. Their code all goes into one body of the host.

// strand is such a coroutine, from the inside.
type strand struct {
	// depth is the builder's, in that body.
	depth int
	pause func([]*request) bool
}

// interleave flattens independent pieces of code, and merges their recursive calls.
func (f *flattener) interleave(pieces ...func()) {
	if len(pieces) == 1 {
		pieces[0]()
		return
	}
	var strands []func() ([]*request, bool)
	for _, piece := range pieces {
		// Each runs to its end unless the compiler panics, so none needs stopping.
		next, _ := iter.Pull(func(pause func([]*request) bool) {
			f.strand = &strand{f.b.Depth(), pause}
			piece()
		})
		strands = append(strands, next)
	}
	for {
		var waiting []*request
		for _, next := range strands {
			f.switching(func() {
				requests, _ := next()
				waiting = append(waiting, requests...)
			})
		}
		if len(waiting) == 0 {
			return
		}
		f.serve(waiting...)
	}
}

// switching keeps the state of this strand while others run.
func (f *flattener) switching(run func()) {
	own, resume := f.strand, f.Pause()
	run()
	f.strand = own
	resume()
}

// serve gets the results of some calls, together with those of any other strands. A
// call in a nested body of the host is out of their reach.
func (f *flattener) serve(requests ...*request) {
	if own := f.strand; own != nil && own.depth == f.b.Depth() {
		f.switching(func() { own.pause(requests) })
		return
	}
	byCallee := map[string][]*request{}
	for _, r := range requests {
		byCallee[r.Fun] = append(byCallee[r.Fun], r)
	}
	for _, fun := range slices.Sorted(maps.Keys(byCallee)) {
		f.recurse(byCallee[fun])
	}
}
