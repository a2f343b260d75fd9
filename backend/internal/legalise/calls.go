package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
)

// Most drivers inline every call, so twelve functions that each call the next twice become 4,096
// copies of the last. Beyond the device's InlineLimit, the heavy functions are therefore shared:
// their code is there once, in a state machine (machine.go). The light ones are still inlined, so
// that a change of state is rare beside the work.

// lightestShared is the weight below which a copy costs no more than the states for a call.
const lightestShared = 3 * callWeight

// shareCalls bounds what a driver makes of the kernel's calls.
func (f *function) shareCalls() {
	if len(f.callees) == 0 {
		return
	}
	for _, callee := range f.callees {
		callee.inlined = callee.inlinedWeight(callee.Stmts)
	}
	if f.inlinedWeight(f.Stmts) <= f.InlineLimit {
		return
	}
	var regions int64
	holdsCall, mentions := f.callsHeavy(lightestShared), f.mentions()
	f.eachRegion(f.Stmts, holdsCall, func(region []imp.Stmt) []imp.Stmt { regions++; return region })
	f.Stmts = f.eachRegion(f.Stmts, holdsCall, func(region []imp.Stmt) []imp.Stmt {
		if lightest, pays := f.lightestToShare(region, f.InlineLimit/regions); pays {
			return f.stateMachine(region, f.callsHeavy(lightest), mentions)
		}
		return region
	})
	called := map[string]bool{}
	calls := imp.Walker{OnCall: func(s *imp.Call) bool { called[s.Fun] = true; return false }}
	calls.StmtList(f.Stmts)
	for _, callee := range slices.Backward(f.callees) {
		if called[callee.name] {
			calls.StmtList(callee.Stmts)
		}
	}
	f.callees = slices.DeleteFunc(f.callees, func(callee *function) bool { return !called[callee.name] })
}

// callsHeavy returns a test of whether a statement is or holds a call that is shared,
// given the least inlined weight for that.
func (l *linker) callsHeavy(lightest int64) func(imp.Stmt) bool {
	known := map[imp.Stmt]bool{}
	var test func(imp.Stmt) bool
	test = func(stmt imp.Stmt) bool {
		if call, ok := stmt.(*imp.Call); ok {
			return l.byName[call.Fun].isHeavy(lightest)
		}
		holds, seen := known[stmt]
		if !seen {
			imp.MapBodies(stmt, func(body []imp.Stmt) []imp.Stmt { holds = holds || slices.ContainsFunc(body, test); return body })
			known[stmt] = holds
		}
		return holds
	}
	return test
}

func (f *function) isHeavy(lightest int64) bool { return f.inlined >= lightest && !f.unshareable }

// eachRegion rewrites the smallest runs of statements that hold all the calls between two
// barriers. A machine cannot have a barrier, since threads go through its states at their own pace.
func (f *function) eachRegion(body []imp.Stmt, holdsCall func(imp.Stmt) bool, rewrite func([]imp.Stmt) []imp.Stmt) (out []imp.Stmt) {
	inside := func(body []imp.Stmt) []imp.Stmt { return f.eachRegion(body, holdsCall, rewrite) }
	for len(body) > 0 {
		end := 1
		if holdsCall(body[0]) && !holdsBarrier(body[0]) {
			for i := 1; i < len(body) && !holdsBarrier(body[i]); i++ {
				if holdsCall(body[i]) {
					end = i + 1
				}
			}
		}
		switch {
		case !holdsCall(body[0]):
			out = append(out, body[0])
		case end > 1 || imp.Is[*imp.Call](body[0]) || inBothArms(body[0], holdsCall) && !holdsBarrier(body[0]):
			out = append(out, rewrite(body[:end])...)
		default:
			out = append(out, imp.MapBodies(body[0], inside))
		}
		body = body[end:]
	}
	return out
}

func inBothArms(stmt imp.Stmt, test func(imp.Stmt) bool) bool {
	branch, ok := stmt.(*imp.If)
	return ok && slices.ContainsFunc(branch.Then, test) && slices.ContainsFunc(branch.Else, test)
}

// lightestToShare returns the weight from which functions are to be shared: the largest that brings
// a region well within a limit, or else near the least that it can weigh.
func (f *function) lightestToShare(region []imp.Stmt, limit int64) (lightest int64, pays bool) {
	inlined, least := f.inlinedWeight(region), f.sharedWeight(region, lightestShared, map[*function]bool{})
	goal := max(limit/4, least*5/4)
	if inlined <= max(limit, 2*least) {
		return 0, false
	}
	for lightest = inlined; lightest > lightestShared; lightest /= 2 {
		if f.sharedWeight(region, lightest, map[*function]bool{}) <= goal {
			return lightest, true
		}
	}
	return lightestShared, true
}

// sharedWeight counts a heavy function only at its first call.
func (f *function) sharedWeight(body []imp.Stmt, lightest int64, counted map[*function]bool) int64 {
	return f.weigh(body, func(call *imp.Call) int64 {
		switch callee := f.byName[call.Fun]; {
		case !callee.isHeavy(lightest):
			return callee.inlined
		case counted[callee]:
			return callWeight
		default:
			counted[callee] = true
			return callWeight + callee.sharedWeight(callee.Stmts, lightest, counted)
		}
	})
}
