package contract

import (
	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

func controlFlowKernel() *kernel {
	k := &kernel{name: "control_flow"}
	out, limit := k.block(prim.I32), k.param(prim.I32)
	id := k.let(threadID())
	k.when(limit.op(prim.Le, id), k.leave)
	sum := k.let(i32(0))
	k.count(i32(-3), id, i32(2), func(i value) {
		k.when(i32(20).below(i), k.leaveLoop)
		rest := k.let(i)
		k.loop(func() {
			k.choose(rest.below(i32(2)), k.leaveLoop, func() { k.set(rest, rest.op(prim.Div, i32(2))) })
			k.set(sum, sum.plus(rest))
		})
	})
	k.loop(func() {
		k.choose(id.equals(i32(7)), k.leave, k.leaveLoop)
		k.set(sum, i32(-1))
	})
	k.store(out, id, sum)
	return k
}

func testControlFlow(s session) {
	const threads, limit, untouched = 2 * groupSize, 100, -9
	out := s.array(prim.I32, threads, func(int64) int64 { return untouched })
	s.launch(s.prepare(controlFlowKernel()), threads/groupSize, blockArg(out), intArg(prim.I32, limit))
	s.expect(out, prim.I32, threads, func(id int64) (sum int64) {
		if id >= limit || id == 7 {
			return untouched
		}
		for i := int64(-3); i < id && i <= 20; i += 2 {
			for rest := i / 2; rest > 0; rest /= 2 {
				sum += rest
			}
		}
		return sum
	})
}

func functionsKernel() *kernel {
	k := &kernel{name: "functions"}
	k.define("put", func(f *kernel) {
		to, x := f.block(prim.I64), f.param(prim.I64)
		f.store(to, threadID(), x)
	})
	k.define("square", func(f *kernel) {
		x, y := f.param(prim.I64), f.result(prim.I64)
		f.set(x, x.times(x))
		f.set(y, x)
	})
	// search finds the first square that is not below x, in a private table.
	k.define("search", func(f *kernel) {
		x, found, root := f.param(prim.I64), f.result(prim.Bool), f.result(prim.I32)
		table, square := f.scratch(imp.Private, prim.I64, i32(6).as(prim.I64)), f.local(prim.I64)
		f.count(i32(0), i32(6), i32(1), func(i value) {
			f.call("square", []value{i.as(prim.I64)}, square)
			f.store(table, i, square)
		})
		f.count(i32(0), i32(6), i32(1), func(i value) {
			f.set(found, x.op(prim.Le, table.load(i)))
			f.set(root, i)
			f.when(found, f.leave)
		})
	})
	out := k.block(prim.I64)
	x, found, root := k.let(threadID().as(prim.I64)), k.local(prim.Bool), k.local(prim.I32)
	k.call("search", []value{x}, found, root)
	k.choose(found, func() { k.set(x, root.as(prim.I64)) }, func() { k.call("square", []value{x}, x) })
	k.call("put", []value{out, x})
	return k
}

func testDeviceFunctions(s session) {
	out := s.zeros(prim.I64, groupSize)
	s.launch(s.prepare(functionsKernel()), 1, blockArg(out))
	s.expect(out, prim.I64, groupSize, func(x int64) int64 {
		for root := range int64(6) {
			if x <= root*root {
				return root
			}
		}
		return x * x
	})
}

// testBlockVariables swaps two pointers as a double-buffered loop does, and
// reads one block through two parameters and as two types.
func testBlockVariables(s session) {
	k := &kernel{name: "block_variables"}
	first, second, alias := k.block(prim.I32), k.block(prim.I32), k.block(prim.U8)
	k.block(prim.I32)
	out, trips := k.block(prim.I32), k.param(prim.I32)
	pointer := func(to value) value {
		variable := k.declare(&k.locals, imp.Decl{Space: imp.Device}).viewed(to.t)
		k.set(variable, to)
		return variable
	}
	id, from, to := k.let(threadID()), pointer(first), pointer(second)
	k.count(i32(0), trips, i32(1), func(value) {
		k.store(to, id, from.load(id).plus(i32(100)))
		old := pointer(from)
		k.set(from, to)
		k.set(to, old)
	})
	k.store(second.viewed(prim.F32), id, constant(prim.FloatValue(prim.F32, 2)))
	k.store(out, id, second.load(id).plus(alias.load(id.times(i32(4))).as(prim.I32)))

	a, b, result := s.array(prim.I32, groupSize, func(i int64) int64 { return i }), s.zeros(prim.I32, groupSize), s.zeros(prim.I32, groupSize)
	s.launch(s.prepare(k), 1, blockArg(a), blockArg(b), blockArg(a), blockArg(nil), blockArg(result), intArg(prim.I32, 5))
	s.expect(a, prim.I32, groupSize, func(i int64) int64 { return i + 400 })
	s.expect(result, prim.I32, groupSize, func(i int64) int64 { return 0x40000000 + (i+400)%256 })
}

// testManyArguments passes every type, and far more than push constants hold, to
// launches that are queued together.
func testManyArguments(s session) {
	const scalars, launches = 60, 100
	types := s.types(allTypes)
	k := &kernel{name: "many_arguments"}
	params := make([]value, scalars)
	for i := range params {
		params[i] = k.param(types[i%len(types)])
	}
	out, row := k.block(prim.U64), k.param(prim.I32)
	k.when(localID().equals(i32(0)), func() {
		for i, param := range params {
			k.store(out.viewed(param.t), slot(row.times(i32(scalars)).plus(i32(int64(i))), param.t), param)
		}
	})
	argument := func(launch, i int) prim.Value {
		return prim.Convert(params[i].t, prim.IntValue(prim.I64, int64((launch*scalars+i)%401-200)))
	}
	prepared, result := s.prepare(k), s.zeros(prim.U64, scalars*launches)
	for launch := range launches {
		var args []backend.Arg
		for i := range params {
			args = append(args, backend.Arg{Bits: argument(launch, i).Bits})
		}
		s.launch(prepared, 1, append(args, blockArg(result), intArg(prim.I32, int64(launch)))...)
	}
	s.expect(result, prim.U64, scalars*launches, func(i int64) int64 {
		return int64(argument(int(i/scalars), int(i%scalars)).Bits)
	})
}

func testHugeGroupCounts(s session) {
	k := &kernel{name: "visit"}
	visits := k.block(prim.I32)
	k.when(localID().equals(i32(0)), func() { k.atomic(imp.AtomicAdd, visits.at(where(imp.GroupID)), i32(1)) })
	prepared := s.prepare(k)
	for _, groups := range []int64{65535, 65536, 100_003} {
		const beyond = 40_000
		out := s.zeros(prim.I32, int(groups+beyond))
		s.launch(prepared, groups, blockArg(out))
		s.expect(out, prim.I32, int(groups+beyond), func(i int64) int64 { return int64(prim.BoolValue(i < groups).Bits) })
	}
}

func testLongLoops(s session) {
	const outer, inner = 3, 70_000
	k := &kernel{name: "long_loops"}
	out, trips := k.block(prim.I32), k.param(prim.I32)
	state := k.let(threadID())
	k.count(i32(0), i32(outer), i32(1), func(value) {
		k.count(i32(0), trips, i32(1), func(i value) { k.set(state, state.times(i32(5)).plus(i)) })
	})
	k.store(out, threadID(), state)

	result := s.zeros(prim.I32, groupSize)
	s.launch(s.prepare(k), 1, blockArg(result), intArg(prim.I32, inner))
	s.expect(result, prim.I32, groupSize, func(state int64) int64 {
		for i := range int64(outer * inner) {
			state = 5*state + i%inner
		}
		return state
	})
}

// testUnreachedLoads has all threads agree on an index that is wild wherever none of them
// loads from it. A driver that loads once for all must still see whether any is there.
func testUnreachedLoads(s session) {
	for _, space := range []imp.Space{imp.Device, imp.Shared} {
		k := &kernel{name: "unreached_loads"}
		out, from, count, wild := k.block(prim.I32), k.block(prim.I32), k.param(prim.I32), k.param(prim.I32)
		if space == imp.Shared {
			shared := k.scratch(space, prim.I32, i32(groupSize))
			k.store(shared, localID(), from.load(localID()))
			k.barrier()
			from = shared
		}
		sum := k.let(i32(0))
		add := func(index value) { k.set(sum, sum.times(i32(10)).plus(from.load(index))) }
		k.count(i32(0), count, i32(1), func(i value) { add(i.plus(i.op(prim.Quot, count).times(wild))) })
		k.count(i32(0), count, i32(1), func(i value) {
			index := k.let(i.times(wild))
			k.when(count.below(index), k.leaveLoop)
			add(index)
		})
		k.when(wild.below(localID()), func() { add(wild) })
		k.store(out, localID(), sum)

		result, digits := s.zeros(prim.I32, groupSize), s.array(prim.I32, groupSize, func(i int64) int64 { return i + 1 })
		s.launch(s.prepare(k), 1, blockArg(result), blockArg(digits), intArg(prim.I32, 3), intArg(prim.I32, 1<<29-1<<20))
		s.expect(result, prim.I32, groupSize, func(int64) int64 { return 1231 })
	}
}
