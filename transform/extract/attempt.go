package extract

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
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
func (f *nestExtractor) attempt(build func() []ir.Atom) (body *ir.Body, ok bool) {
	before, notes := f.progress, len(f.notes)
	f.refusal = ""
	body = f.scoped(build)
	if f.spoilt() {
		f.refused, f.progress, f.notes = f.refusal, before, f.notes[:notes]
		return nil, false
	}
	f.refusal = before.refusal
	return body, true
}

// scoped builds a body of the host. The arrays that it makes say nothing of the sizes in later code.
func (x *extractor) scoped(build func() []ir.Atom) *ir.Body {
	defer x.existing.Enter()()
	return x.b.Body(build)
}

// refuse spoils the attempt, unless the reason is empty.
func (f *nestExtractor) refuse(reason string) { f.refusal = cmp.Or(f.refusal, reason) }

func (f *nestExtractor) spoilt() bool { return f.refusal != "" }

// demandRegular spoils the attempt unless all points agree on these sizes.
func (f *nestExtractor) demandRegular(sizes ...ir.Atom) {
	for _, size := range sizes {
		if !f.spoilt() && f.Varies(size.Name) {
			f.refuse(fmt.Sprintf("%s differs between the points of the nest", f.b.Lookup(size.Name).Spoken("a size")))
		}
	}
}

// checked returns n behind a check of those sizes that may be negative. The points of a nest
// check the sizes of their arrays, but the host needs them first, and only if there are points.
func (f *nestExtractor) checked(n nest, sizes ...ir.Atom) nest {
	for _, size := range sizes {
		if f.existing.IsNatural(size) || f.Varies(size.Name) || slices.Contains(n.natural, size) {
			continue
		}
		if n.natural = append(slices.Clip(n.natural), size); n.depth() > 0 {
			f.speculated = true
			check := &ir.Assert{Cond: f.b.Apply(prim.Le, ir.Int(0), size), Message: "Range 0..1..<{} is invalid.", Values: []ir.Atom{size}}
			passed := f.b.Param("", ir.Scalar(prim.Unit))
			f.b.Emit(&ir.Stm{Certs: f.hostCerts(n), Exp: check, Results: []ir.Param{passed}, Pos: f.b.Pos})
			n = n.after([]ir.Name{passed.Name})
		}
	}
	return n
}

// note records a decision about the versions of a statement. Inside a group
// there is no choice to speak of.
func (x *extractor) note(stm *ir.Stm, text string) {
	if !x.inGroup {
		x.notes = append(x.notes, transform.Note{Pos: stm.Pos, Topic: transform.Versions, Text: text})
	}
}
