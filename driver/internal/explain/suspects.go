package explain

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

const (
	mostFindings = 5
	// leastShare is that of a finding.
	leastShare = 0.05
)

// A Finding is a cost that the programmer may be able to avoid. Its texts have code in backquotes.
type Finding struct {
	Cost
	Title, Cause, Advice string
	// From is the outermost call that leads to the line, if that is on another.
	From source.Location
}

// A suspect is asked for its finding after the call, if its site has run. It gives one with
// no cost where it has nothing to say.
type suspect struct {
	*site
	judge func() Finding
}

func (s *site) suspect(judge func() Finding) { s.suspects = append(s.suspects, suspect{s, judge}) }

// findSuspects takes the more particular first, since the later get only what those leave of a kernel's time.
func (s *survey) findSuspects() {
	for _, at := range s.sites {
		switch {
		case at.role == queues && ir.IsKernel(at.stm.Exp):
			at.suspectCopiesWithin() // copies.go
			at.suspectTiling()       // tiling.go
			at.suspectFarReads()     // access.go
			at.suspectFusion()       // fusion.go
			at.suspectOrdered()      // parallelism.go
			at.suspectFewThreads()
		case at.role == queues:
			at.suspectCopy()
		case at.role == computes:
			at.suspectHostLoop()
		case at.body != nil || ir.Is[*ir.Call](at.stm):
			at.suspectLaunches()
		}
	}
	for _, c := range s.nests {
		c.suspectMisfit()
		c.suspectUntiled()
	}
}

// findings adds up those of one title on one line.
func (s *survey) findings() (all []Finding) {
	for _, suspect := range s.suspects {
		if suspect.runs > 0 {
			all = append(all, suspect.judge())
		}
	}
	var merged []Finding
	for _, f := range dearestFirst(all, func(f Finding) Cost { return f.Cost }) {
		if i := slices.IndexFunc(merged, func(g Finding) bool { return g.Title == f.Title && g.At.File == f.At.File && g.At.Line == f.At.Line }); i >= 0 {
			merged[i].Share, merged[i].Time = min(merged[i].Share+f.Share, 1), min(merged[i].Time+f.Time, s.measured)
		} else {
			merged = append(merged, f)
		}
	}
	merged = list.Filter(dearestFirst(merged, func(f Finding) Cost { return f.Cost }), func(f Finding) bool { return f.Share >= leastShare })
	return merged[:min(len(merged), mostFindings)]
}

// finding blames some cycles on the statement at a position, or on the site if that is not in the user's files.
func (s *site) finding(pos source.Pos, cycles float64, title, cause, advice string) Finding {
	if !isUsers(pos) {
		pos = s.pos
	}
	f := Finding{Cost: s.costOf(cycles), Title: title, Cause: cause, Advice: advice}
	f.At = pos.User()
	for at := range pos.Chain() { // An earlier line is that of a map, say, around a lambda.
		if !at.InPrelude() && (at.Line > f.At.Line || at.File != f.At.File) {
			f.From = at
		}
	}
	return f
}

// claim returns the cycles of a part of the work that no finding accounts for yet.
func (s *site) claim(part float64) float64 {
	part = min(max(part, 0), 1) * (1 - s.claimed)
	s.claimed += part
	return part * s.all.work
}

// partOf returns how to find the part of a kernel's instructions that some statements account for.
func (s *site) partOf(stms []*ir.Stm) func() float64 {
	without := s.measure(s.clock.Without(stms...).Work(s.stm))
	return func() float64 { return 1 - without.sum/max(s.cycles.sum, 1) }
}

// reasons turns notes into sentences that follow a cause.
func reasons(notes []transform.Note) string {
	return strings.Join(list.Map(notes, func(note transform.Note) string {
		return " It " + note.Text + "."
	}), "")
}

// eachWithin visits the statements in a kernel, each with the loops and steps around it, outermost first.
func eachWithin(n ir.Node, around []*ir.Stm, visit func(stm *ir.Stm, around []*ir.Stm)) {
	ir.EachOutermost(n, func(stm *ir.Stm) {
		visit(stm, around)
		if isLoop(stm) || ir.AxesOf(stm.Exp) != nil {
			eachWithin(stm.Exp, append(slices.Clip(around), stm), visit)
		} else {
			eachWithin(stm.Exp, around, visit)
		}
	})
}

func isLoop(stm *ir.Stm) bool {
	_, _, body := ir.LoopOf(stm.Exp)
	return body != nil
}
