package contract

import (
	"math/rand/v2"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// sideBySide is a loop whose trips a backend may run at once.
func (k *kernel) sideBySide(from, to value, body func(i value)) {
	k.count(from, to, constant(prim.IntValue(from.t, 1)), body)
	k.body.Stmts[len(k.body.Stmts)-1].(*imp.For).Independent = imp.Int(prim.Bool, 1)
}

// favourLanes adds work that vectors do so much faster that the loop around it is vectorised,
// whatever else that holds.
func (k *kernel) favourLanes(trip value) {
	sum := k.let(trip.as(prim.F32))
	var nest func(depth int)
	nest = func(depth int) {
		if depth == 0 {
			k.set(sum, sum.plus(sum))
		} else {
			k.count(i32(0), i32(2), i32(1), func(value) { nest(depth - 1) })
		}
	}
	nest(5)
}

// testOperatorsInLanes is for the devices on which such loops are used.
func testOperatorsInLanes(s session) {
	if s.inLanes = s.device.Info().Query(imp.SerialGroups) == 1; s.inLanes {
		s.only = []prim.Type{prim.Bool, prim.I8, prim.U32, prim.I64, prim.F32, prim.F64}
		testIntegerOperators(s)
		testFloatOperators(s)
		testFloatFunctions(s)
		testConversions(s)
	}
}

// tangle writes random code, in which some values are the same for all trips, some
// follow the trip's number and some are arbitrary.
type tangle struct {
	*kernel
	*rand.Rand
	table, own value
	// readable are the values in scope, and writable the variables among them.
	readable, writable []value
}

const (
	tangleTable = 64
	tangleOwn   = 4
)

func (t *tangle) operand() value {
	x := t.readable[t.IntN(len(t.readable))]
	switch t.IntN(24) {
	case 0, 3, 4:
		return i32(t.Int64N(9))
	case 1:
		return t.table.load(x.op(prim.And, i32(tangleTable-1)))
	case 2:
		return t.own.load(x.op(prim.And, i32(tangleOwn-1)))
	default:
		return x
	}
}

func (t *tangle) number() value {
	return t.operand().op([]prim.Op{prim.Add, prim.Add, prim.Sub, prim.Mul, prim.Xor, prim.Max}[t.IntN(6)], t.operand())
}

func (t *tangle) cond() value { return t.number().op(prim.And, i32(3)).below(i32(1 + t.Int64N(3))) }

func (t *tangle) write(depth int, inLoop bool) {
	defer func(readable, writable []value) { t.readable, t.writable = readable, writable }(t.readable, t.writable)
	for range 2 + t.IntN(3) {
		switch choice := t.IntN(8); {
		case choice < 2 && depth > 0:
			t.choose(t.cond(), func() { t.write(depth-1, inLoop) }, func() { t.write(depth-1, inLoop) })
		case choice == 2 && depth > 0:
			from := t.let(t.operand().op(prim.Min, i32(100)))
			t.count(from, t.let(from.plus(t.operand().op(prim.And, i32(3)))), i32(1), func(i value) {
				t.readable = append(t.readable, i)
				t.write(depth-1, true)
				t.readable = t.readable[:len(t.readable)-1]
			})
		case choice == 3 && inLoop:
			t.when(t.cond(), func() { t.write(0, false); t.leaveLoop() })
		case choice == 4:
			t.store(t.own, t.operand().op(prim.And, i32(tangleOwn-1)), t.number())
		case choice == 5:
			v := t.let(t.number())
			t.readable, t.writable = append(t.readable, v), append(t.writable, v)
		default:
			v := t.writable[t.IntN(len(t.writable))]
			t.set(v, t.number())
			t.set(t.writable[0], t.writable[0].times(i32(31)).plus(v))
		}
	}
}

// The trips leave some lanes of the last vector empty.
const tangles, tangleTrips = 6, 29

func tangledKernel(independent bool) *kernel {
	k := &kernel{name: "tangles"}
	out, table, seed := k.block(prim.I32), k.block(prim.I32), k.param(prim.I32)
	k.when(threadID().equals(i32(0)), func() {
		for n := range int64(tangles) {
			trip := func(i value) {
				t := &tangle{kernel: k, Rand: rand.New(rand.NewPCG(uint64(n), 4)), table: table, own: k.scratch(imp.Private, prim.I32, i32(tangleOwn))}
				for place := range int64(tangleOwn) {
					k.store(t.own, i32(place), i.times(i32(place)))
				}
				t.writable = []value{k.let(i), k.let(seed)}
				t.readable = append([]value{i, i, seed, seed}, t.writable...)
				t.write(3, false)
				k.store(out, i.plus(i32(n*tangleTrips)), t.writable[0].plus(t.writable[1]).plus(t.own.load(i32(1))))
			}
			if independent {
				k.sideBySide(i32(0), i32(tangleTrips), trip)
			} else {
				k.count(i32(0), i32(tangleTrips), i32(1), trip)
			}
		}
	})
	return k
}

func testControlFlowInLanes(s session) {
	table := s.array(prim.I32, tangleTable, func(i int64) int64 { return i * i * 7 % 23 })
	inTurn, atOnce := s.zeros(prim.I32, tangles*tangleTrips), s.zeros(prim.I32, tangles*tangleTrips)
	plain, vectorised := s.prepare(tangledKernel(false)), s.prepare(tangledKernel(true))
	for seed := range int64(8) {
		s.launch(plain, 1, blockArg(inTurn), blockArg(table), intArg(prim.I32, seed))
		s.launch(vectorised, 1, blockArg(atOnce), blockArg(table), intArg(prim.I32, seed))
		want := s.download(inTurn)
		s.expect(atOnce, prim.I32, tangles*tangleTrips, func(i int64) int64 { return prim.Load(prim.I32, want[4*i:]).Int() })
	}
}

// leavingKernel counts its trips atomically, and leaves at the trip whose number is
// given, with two variables that must come from that trip.
func leavingKernel() *kernel {
	k := &kernel{name: "leaving"}
	out, last := k.block(prim.I32), k.param(prim.I32)
	k.when(threadID().equals(i32(0)), func() {
		found, square := k.let(i32(-1)), k.let(i32(-1))
		k.sideBySide(i32(0), i32(tangleTrips), func(i value) {
			sum := k.let(i32(0))
			k.count(i32(0), i, i32(1), func(j value) { k.set(sum, sum.plus(j).plus(j).plus(i32(1))) })
			k.when(i.equals(last), func() {
				k.set(found, i)
				k.set(square, sum)
				k.leaveLoop()
			})
			k.when(i.below(last), func() { k.atomic(imp.AtomicAdd, out.at(i32(2)), i32(1)) })
		})
		k.store(out, i32(0), found)
		k.store(out, i32(1), square)
	})
	return k
}

func testLeavingLanes(s session) {
	k := s.prepare(leavingKernel())
	for last, want := range map[int64][]int64{0: {0, 0, 0}, 13: {13, 169, 13}, 28: {28, 784, 28}, 29: {-1, -1, 29}} {
		out := s.zeros(prim.I32, 3)
		s.launch(k, 1, blockArg(out), intArg(prim.I32, last))
		s.expect(out, prim.I32, 3, func(i int64) int64 { return want[i] })
	}
}
