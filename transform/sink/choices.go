package sink

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// mostReadsForChoice is how many reads may serve only the alternatives of one choice. Of more, some are always wasted.
const mostReadsForChoice = 1

// withBranchesForReads turns into branches the selects that choose among reads, as a match on the
// fields of a record does. It returns the first results of all such choices.
func withBranchesForReads(body *ir.Body) (_ *ir.Body, wasteful map[ir.Name]bool) {
	if reads := list.Filter(body.Stms, effects.IsLoad); len(reads) <= mostReadsForChoice {
		return body, nil
	}
	used, stms := uses.In(body), slices.Clone(body.Stms)
	// behind counts the reads that nothing but a value needs.
	behind := map[ir.Name]int{}
	onlyFor := func(n ir.Node) (reads int) {
		for name, count := range uses.In(n) {
			if count == used[name] {
				reads += behind[name]
			}
		}
		return reads
	}
	wasteful = map[ir.Name]bool{}
	for i, stm := range stms {
		result := stm.Results[0].Name
		if effects.IsLoad(stm) {
			behind[result] = 1
		}
		if !isChoice(stm) {
			continue
		}
		branch, ok := stm.Exp.(*ir.If)
		if !ok {
			args := stm.Exp.(*ir.Apply).Args
			branch = &ir.If{Cond: args[0], Then: &ir.Body{Results: args[1:2]}, Else: &ir.Body{Results: args[2:]}}
		}
		if behind[result] = onlyFor(branch.Then) + onlyFor(branch.Else); behind[result] > mostReadsForChoice {
			stms[i], wasteful[result] = stm.With(branch), true
		}
	}
	if len(wasteful) == 0 {
		return body, nil
	}
	return &ir.Body{Stms: stms, Results: body.Results}, wasteful
}
