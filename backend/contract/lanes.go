package contract

import (
	"math/rand/v2"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// sideBySide is a loop whose trips a backend may run at once.
func (k *kernel) sideBySide(from, to value, body func(i value)) {
	k.ForEach("", build.Bool(true), from, to, build.IntOf(from.Type, 1), body)
}

// favourLanes adds work that vectors do so much faster that the loop around it is vectorised,
// whatever else that holds.
func (k *kernel) favourLanes(trip value) {
	sum := k.Var("", trip.To(prim.F32))
	var nest func(depth int)
	nest = func(depth int) {
		if depth == 0 {
			k.Set(sum, sum.Add(sum))
		} else {
			k.For("", i32(0), i32(2), i32(1), func(value) { nest(depth - 1) })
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
		return t.table.At(x.And(i32(tangleTable - 1))).Value()
	case 2:
		return t.own.At(x.And(i32(tangleOwn - 1))).Value()
	default:
		return x
	}
}

func (t *tangle) number() value {
	x := t.operand()
	return build.Op([]prim.Op{prim.Add, prim.Add, prim.Sub, prim.Mul, prim.Xor, prim.Max}[t.IntN(6)], prim.I32, x, t.operand())
}

func (t *tangle) cond() value { return t.number().And(i32(3)).Lt(i32(1 + t.Int64N(3))) }

func (t *tangle) write(depth int, inLoop bool) {
	defer func(readable, writable []value) { t.readable, t.writable = readable, writable }(t.readable, t.writable)
	for range 2 + t.IntN(3) {
		switch choice := t.IntN(8); {
		case choice < 2 && depth > 0:
			t.IfElse(t.cond(), func() { t.write(depth-1, inLoop) }, func() { t.write(depth-1, inLoop) })
		case choice == 2 && depth > 0:
			from := t.Var("", t.operand().Min(i32(100)))
			t.For("", from, t.Var("", from.Add(t.operand().And(i32(3)))), i32(1), func(i value) {
				t.readable = append(t.readable, i)
				t.write(depth-1, true)
				t.readable = t.readable[:len(t.readable)-1]
			})

		case choice == 3 && inLoop:
			t.If(t.cond(), func() { t.write(0, false); t.Break() })
		case choice == 4:
			t.Store(t.own.At(t.operand().And(i32(tangleOwn-1))), t.number())
		case choice == 5:
			v := t.Var("", t.number())
			t.readable, t.writable = append(t.readable, v), append(t.writable, v)
		default:
			v := t.writable[t.IntN(len(t.writable))]
			t.Set(v, t.number())
			t.Set(t.writable[0], t.writable[0].Mul(i32(31)).Add(v))
		}
	}
}

// The trips leave some lanes of the last vector empty.
const tangles, tangleTrips = 6, 29

func tangledKernel(independent bool) *kernel {
	k := &kernel{name: "tangles"}
	out, table, seed := k.block(prim.I32), k.block(prim.I32), k.param(prim.I32)
	k.If(threadID().Eq(i32(0)), func() {
		for n := range int64(tangles) {
			trip := func(i value) {
				t := &tangle{kernel: k, Rand: rand.New(rand.NewPCG(uint64(n), 4)), table: table, own: k.Private("", prim.I32, i32(tangleOwn))}
				for place := range int64(tangleOwn) {
					k.Store(t.own.At(i32(place)), i.Mul(i32(place)))
				}
				t.writable = []value{k.Var("", i), k.Var("", seed)}
				t.readable = append([]value{i, i, seed, seed}, t.writable...)
				t.write(3, false)
				k.Store(out.At(i.Add(i32(n*tangleTrips))), t.writable[0].Add(t.writable[1]).Add(t.own.At(i32(1)).Value()))
			}
			if independent {
				k.sideBySide(i32(0), i32(tangleTrips), trip)
			} else {
				k.For("", i32(0), i32(tangleTrips), i32(1), trip)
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
	k.If(threadID().Eq(i32(0)), func() {
		found, square := k.Var("", i32(-1)), k.Var("", i32(-1))
		k.sideBySide(i32(0), i32(tangleTrips), func(i value) {
			sum := k.Var("", i32(0))
			k.For("", i32(0), i, i32(1), func(j value) { k.Set(sum, sum.Add(j).Add(j).Add(i32(1))) })
			k.If(i.Eq(last), func() {
				k.Set(found, i)
				k.Set(square, sum)
				k.Break()
			})
			k.If(i.Lt(last), func() { k.AtomicFetch(imp.AtomicAdd, out.At(i32(2)), i32(1)) })
		})
		k.Store(out.At(i32(0)), found)
		k.Store(out.At(i32(1)), square)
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
