package explain

import (
	"cmp"
	"fmt"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

// level is who runs a statement.
type level uint8

const (
	onHost level = iota
	inGroup
	inThread
)

// A describer goes through a function of the final IR. Each nested body gets a copy.
type describer struct {
	*glossary
	collector *collector
	// owners names the array for which a block was allocated.
	owners  map[ir.Name]string
	level   level
	version string
	// kernel is the start of a fact about the present kernel, which names it.
	kernel string
	// pos is that of the nearest statement that has one in the user's files.
	pos source.Pos
}

func (c *collector) describe(fun *ir.Fun) {
	d := describer{glossary: c.glossaries[fun], collector: c, owners: map[ir.Name]string{}, pos: fun.Pos}
	for _, param := range fun.Params {
		if param.Home != nil {
			d.owners[param.Home.Block] = d.mention(param)
		}
	}
	d.body(fun.Body)
}

func (d describer) addf(topic transform.Topic, format string, args ...any) {
	d.collector.add(d.pos, Fact{Topic: topic, Version: d.version, Text: fmt.Sprintf(format, args...)})
}

func (d describer) body(body *ir.Body) {
	for _, stm := range body.Stms {
		d.statement(stm)
	}
}

func (d describer) statement(stm *ir.Stm) {
	if isUsers(stm.Pos) {
		d.pos = stm.Pos
	}
	d.arrays(stm)
	if s := d.collector.siteOf[stm]; s != nil && ir.IsKernel(stm.Exp) {
		d.kernel = s.name() + ": "
		for _, note := range s.tilingNotes() {
			d.addf(transform.Access, "%s %s", s.name(), note.Text)
		}
	}
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		if threshold := d.clock.Threshold(e); threshold != nil {
			d.versions(threshold, e)
			return
		}
	case *ir.SegMap, *ir.OneGroup, *ir.OneThread, *ir.SegScatter, *ir.SegHist, *ir.SegReduce, *ir.SegScan:
		d.parallel(stm)
	}
	walker := ir.Walker{OnBody: func(body *ir.Body) bool {
		d.body(body)
		return false
	}}
	walker.Exp(stm.Exp)
}

func (d describer) versions(threshold *ir.Threshold, branch *ir.If) {
	around := d.version
	d.version = threshold.Version.String()
	if threshold.Version == ir.Steps {
		d.addf(transform.Versions, "one workgroup for the whole loop, if the number of its largest steps that fit in a launch reaches the threshold %s",
			d.collector.params[threshold.Name])
		d.body(branch.Then)
		d.version = around
		d.addf(transform.Versions, "otherwise, a loop on the host")
		d.body(branch.Else)
		return
	}
	condition := fmt.Sprintf("%s reaches the threshold %s", d.say(threshold.Parallelism), d.collector.params[threshold.Name])
	if threshold.Version == ir.Intra {
		d.addf(transform.Versions, "a workgroup for each point, if %s and its arrays fit in shared memory", condition)
	} else {
		d.addf(transform.Versions, "a thread for each point, if %s", condition)
	}
	d.body(branch.Then)
	d.version = "flat"
	if !d.choosesAgain(branch.Else) {
		d.addf(transform.Versions, "otherwise, kernels over the inner parallelism too")
	}
	d.body(branch.Else)
}

// choosesAgain reports whether an arm is only the choice between the other versions.
func (d describer) choosesAgain(arm *ir.Body) bool {
	for _, stm := range arm.Stms {
		if branch, ok := stm.Exp.(*ir.If); ok {
			threshold := d.clock.Threshold(branch)
			return threshold != nil && threshold.Version == ir.Intra
		}
	}
	return false
}

// parallel describes a kernel or a step of a workgroup, and enters its threads.
func (d *describer) parallel(stm *ir.Stm) {
	what := sayKernel(stm, d.sayShape(axesOf(stm)))
	if d.level == inGroup {
		what += ", within the workgroup"
	}
	if group := ir.GroupOf(stm.Exp); group != nil {
		what += " of " + d.say(group.Size) + " threads"
	}
	d.addf(kernels, "%s%s", d.kernel, what)
	if d.level = inThread; ir.HasGroupBody(stm.Exp) {
		d.level = inGroup
	}
	if ir.IsGroupKernel(stm.Exp) {
		d.arena(stm.Exp.(*ir.SegMap))
	}
}

// axesOf returns the sizes of a kernel's space, but for those that are one.
func axesOf(kernel *ir.Stm) []ir.Atom {
	return list.Without(ir.Sizes(ir.SpaceOf(kernel.Exp)), ir.Int(1))
}

// sayKernel says what a kernel does over a space of some shape.
func sayKernel(kernel *ir.Stm, over string) string {
	kind, folds := "map", 0
	switch e := kernel.Exp.(type) { // partial
	case *ir.OneGroup:
		return "a loop in one workgroup"
	case *ir.SegMap:
		if e.Group != nil {
			return "map over " + cmp.Or(over, "[1]") + ", each point in a workgroup"
		}
	case *ir.SegScatter:
		if kind = "scatter"; e.Scan != nil {
			kind, folds = "scan", len(e.Scan.Ops)
		}
	case *ir.SegHist:
		kind = "histogram"
	case *ir.SegReduce:
		kind, folds = "reduction", len(e.Ops)
	case *ir.SegScan:
		kind, folds = "scan", len(e.Ops)
	}
	if folds > 1 {
		kind = fmt.Sprintf("%d %ss in one", folds, kind)
	}
	switch {
	case over == "":
		return "sequential code on one thread"
	case folds > 0 && len(axesOf(kernel)) > 1:
		return kind + " along each row of " + over
	}
	return kind + " over " + over
}
