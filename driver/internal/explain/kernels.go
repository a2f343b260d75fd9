package explain

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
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
	// pos is that of the nearest statement that has one in the user's files.
	pos source.Pos
}

func (c *collector) describe(fun *ir.Fun, program *ir.Program) {
	d := describer{glossary: newGlossary(fun, program, c.names), collector: c, owners: map[ir.Name]string{}, pos: fun.Pos}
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
	if stm.Pos.Known() && !stm.Pos.User().InPrelude() {
		d.pos = stm.Pos
	}
	d.arrays(stm)
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		if threshold := d.thresholdIn(e.Cond); threshold != nil {
			d.versions(threshold, e)
			return
		}
	case *ir.SegMap:
		if e.Group != nil {
			d.groupKernel(e)
			d.level = inGroup
		} else {
			d.parallel("map", e.Space, nil)
		}
	case *ir.OneGroup:
		d.addf(kernels, "a loop in one workgroup, with its arrays in device memory")
		d.level = inGroup
	case *ir.SegScatter:
		if e.Scan != nil {
			d.parallel("scan", e.Space, e.Scan.Ops)
		} else {
			d.parallel("scatter", e.Space, nil)
		}
	case *ir.SegHist:
		d.parallel("histogram", e.Space, nil)
	case *ir.SegReduce:
		d.parallel("reduction", e.Space, e.Ops)
	case *ir.SegScan:
		d.parallel("scan", e.Space, e.Ops)
	}
	walker := ir.Walker{OnBody: func(body *ir.Body) bool {
		d.body(body)
		return false
	}}
	walker.Exp(stm.Exp)
}

// thresholdIn finds the threshold that a condition rests on, if any.
func (d describer) thresholdIn(cond ir.Atom) *ir.Threshold {
	switch e := d.exp(cond.Name).(type) { // partial
	case *ir.Threshold:
		return e
	case *ir.Apply:
		for i := 0; e.Op == prim.And && i < len(e.Args); i++ {
			if _, nested := d.exp(e.Args[i].Name).(*ir.Threshold); nested {
				return d.thresholdIn(e.Args[i])
			}
		}
	}
	return nil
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
			threshold := d.thresholdIn(branch.Cond)
			return threshold != nil && threshold.Version == ir.Intra
		}
	}
	return false
}

func (d describer) saySpace(space []ir.Axis) string {
	var sizes []ir.Atom
	for _, axis := range space {
		if !axis.Size.Is(1) {
			sizes = append(sizes, axis.Size)
		}
	}
	return d.sayShape(sizes)
}

// parallel describes a kernel or a step of a workgroup, and enters its threads.
func (d *describer) parallel(kind string, space []ir.Axis, ops []*ir.Operator) {
	what := kind
	if len(ops) > 1 {
		what = fmt.Sprintf("%d %ss in one", len(ops), kind)
	}
	switch over := d.saySpace(space); {
	case over == "":
		what = "sequential code on one thread"
	case len(ops) > 0 && strings.Count(over, "][") > 0:
		what += " along each row of " + over
	default:
		what += " over " + over
	}
	if d.level == inGroup {
		what += ", within the workgroup"
	}
	d.addf(kernels, "%s", what)
	d.level = inThread
}

func (d describer) groupKernel(e *ir.SegMap) {
	over := d.saySpace(e.Space)
	if over == "" {
		over = "[1]"
	}
	d.addf(kernels, "map over %s, with %s threads in a workgroup for each point", over, d.say(e.Group.Size))
	d.arena(e)
}
