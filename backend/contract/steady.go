package contract

import (
	"cmp"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/prim"
)

// testSteadyWork repeats every kind of command, with arguments that change, in runs
// that take several submissions.
func testSteadyWork(s session) {
	const launches, runs = 100, 5
	k := &kernel{name: "add"}
	to, from, addend := k.block(prim.I32), k.block(prim.I32), k.param(prim.I32)
	k.Store(to.At(threadID()), from.At(threadID()).Value().Add(addend))
	add, a, b := s.prepare(k), s.zeros(prim.I32, groupSize), s.zeros(prim.I32, groupSize)
	args, word := make([]backend.Arg, 3), make([]byte, 4)

	var failure error
	try := func(err error) { failure = cmp.Or(failure, err) }
	allocations := testing.AllocsPerRun(runs, func() {
		for n := range int64(launches) {
			args[0], args[1], args[2] = blockArg(b), blockArg(a), intArg(prim.I32, n)
			try(s.device.Launch(add, 1, args))
			a, b = b, a
		}
		try(s.device.Write(b, 0, word))
		try(s.device.Copy(b, 4, a, 0, 4))
		try(s.device.Wait())
		try(s.device.Read(b, 0, word))
	})
	s.must(failure)
	s.expect(a, prim.I32, groupSize, func(int64) int64 { return (1 + runs) * launches * (launches - 1) / 2 })
	if allocations > 0 && !RaceDetector {
		s.Errorf("%d launches made %v allocations", launches, allocations)
	}
}
