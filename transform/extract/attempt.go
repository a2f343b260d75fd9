package extract

import (
	"cmp"
	"fmt"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// Whether a version exists is found by building it. What stands in the way
// spoils the attempt, which runs to its end and is then thrown away.

// progress is what an attempt has found so far.
type progress struct {
	// refusal is the first reason why the attempt is of no use.
	refusal string
	// speculated is set once the host runs something that only a nest with points
	// may run.
	speculated bool
	// widened counts the axes that were added to nests.
	widened int
}

const noInnerParallelism = "it has no inner parallelism"

// attempt builds a body, and reports whether it is of use.
func (f *flattener) attempt(build func() []ir.Atom) (body *ir.Body, ok bool) {
	before, notes := f.progress, len(f.notes)
	f.refusal = ""
	body = f.b.Body(build)
	if f.spoilt() {
		f.refused, f.progress, f.notes = f.refusal, before, f.notes[:notes]
		return nil, false
	}
	f.refusal = before.refusal
	return body, true
}

// refuse spoils the attempt, unless the reason is empty.
func (f *flattener) refuse(reason string) { f.refusal = cmp.Or(f.refusal, reason) }

func (f *flattener) spoilt() bool { return f.refusal != "" }

// demandRegular spoils the attempt unless all points agree on these sizes.
func (f *flattener) demandRegular(sizes ...ir.Atom) {
	for _, size := range sizes {
		if !f.spoilt() && f.varies(size.Name) {
			f.refuse(fmt.Sprintf("%s differs between the points of the nest", spoken(f.b.Lookup(size.Name), "a size")))
		}
	}
}

// note records a decision about the versions of a statement. Inside a group
// there is no choice to speak of.
func (x *extractor) note(stm *ir.Stm, text string) {
	if !x.inGroup {
		x.notes = append(x.notes, transform.Note{Pos: stm.Pos, Topic: transform.Versions, Text: text})
	}
}

// spoken returns a variable's name in the source, if it has one.
func spoken(p ir.Param, otherwise string) string {
	if p.Hint == "" {
		return otherwise
	}
	return "`" + p.Hint + "`"
}
