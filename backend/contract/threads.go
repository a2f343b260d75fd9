package contract

import (
	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

func controlFlowKernel() *kernel {
	k := &kernel{name: "control_flow"}
	out, limit := k.block(prim.I32), k.param(prim.I32)
	id := k.Var("", threadID())
	k.If(limit.Le(id), k.Return)
	sum := k.Var("", i32(0))
	k.For("", i32(-3), id, i32(2), func(i value) {
		k.If(i32(20).Lt(i), k.Break)
		rest := k.Var("", i)
		k.Loop(func() {
			k.IfElse(rest.Lt(i32(2)), k.Break, func() { k.Set(rest, rest.Div(i32(2))) })
			k.Set(sum, sum.Add(rest))
		})
	})

	k.Loop(func() {
		k.IfElse(id.Eq(i32(7)), k.Return, k.Break)
		k.Set(sum, i32(-1))
	})
	k.Store(out.At(id), sum)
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
		f.Store(to.At(threadID()), x)
	})
	k.define("square", func(f *kernel) {
		x, y := f.param(prim.I64), f.result(prim.I64)
		f.Set(x, x.Mul(x))
		f.Set(y, x)
	})
	// search finds the first square that is not below x, in a private table.
	k.define("search", func(f *kernel) {
		x, found, root := f.param(prim.I64), f.result(prim.Bool), f.result(prim.I32)
		table, square := f.Private("", prim.I64, build.Int(6)), f.Declare("", prim.I64, imp.NoSpace)
		f.For("", i32(0), i32(6), i32(1), func(i value) {
			f.Call("square", []value{i.To(prim.I64)}, []value{square})
			f.Store(table.At(i), square)
		})

		f.For("", i32(0), i32(6), i32(1), func(i value) {
			f.Set(found, x.Le(table.At(i).Value()))
			f.Set(root, i)
			f.If(found, f.Return)
		})

	})
	out := k.block(prim.I64)
	x, found, root := k.Var("", threadID().To(prim.I64)), k.Declare("", prim.Bool, imp.NoSpace), k.Declare("", prim.I32, imp.NoSpace)
	k.Call("search", []value{x}, []value{found, root})
	k.IfElse(found, func() { k.Set(x, root.To(prim.I64)) }, func() { k.Call("square", []value{x}, []value{x}) })
	k.Call("put", []value{out, x}, nil)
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
	id, from, to := k.Var("", threadID()), k.Var("", first), k.Var("", second)
	k.For("", i32(0), trips, i32(1), func(value) {
		k.Store(to.At(id), from.At(id).Value().Add(i32(100)))
		old := k.Var("", from)
		k.Set(from, to)
		k.Set(to, old)
	})

	k.Store(second.As(prim.F32).At(id), build.Float(prim.F32, 2))
	k.Store(out.At(id), second.At(id).Value().Add(alias.At(id.Mul(i32(4))).Value().To(prim.I32)))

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
	k.If(build.LocalID().Eq(i32(0)), func() {
		for i, param := range params {
			k.Store(out.As(param.Type).At(slot(row.Mul(i32(scalars)).Add(i32(int64(i))), param.Type)), param)
		}
	})
	argument := func(launch, i int) prim.Value {
		return prim.Convert(params[i].Type, prim.IntValue(prim.I64, int64((launch*scalars+i)%401-200)))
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
	k.If(build.LocalID().Eq(i32(0)), func() { k.AtomicFetch(imp.AtomicAdd, visits.At(build.Where(imp.GroupID)), i32(1)) })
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
	state := k.Var("", threadID())
	k.For("", i32(0), i32(outer), i32(1), func(value) {
		k.For("", i32(0), trips, i32(1), func(i value) { k.Set(state, state.Mul(i32(5)).Add(i)) })
	})

	k.Store(out.At(threadID()), state)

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
			shared := k.Shared("", prim.I32, i32(groupSize))
			k.Store(shared.At(build.LocalID()), from.At(build.LocalID()).Value())
			k.Barrier()
			from = shared
		}
		sum := k.Var("", i32(0))
		add := func(index value) { k.Set(sum, sum.Mul(i32(10)).Add(from.At(index).Value())) }
		k.For("", i32(0), count, i32(1), func(i value) { add(i.Add(i.Quot(count).Mul(wild))) })
		k.For("", i32(0), count, i32(1), func(i value) {
			index := k.Var("", i.Mul(wild))
			k.If(count.Lt(index), k.Break)
			add(index)
		})

		k.If(wild.Lt(build.LocalID()), func() { add(wild) })
		k.Store(out.At(build.LocalID()), sum)

		result, digits := s.zeros(prim.I32, groupSize), s.array(prim.I32, groupSize, func(i int64) int64 { return i + 1 })
		s.launch(s.prepare(k), 1, blockArg(result), blockArg(digits), intArg(prim.I32, 3), intArg(prim.I32, 1<<29-1<<20))
		s.expect(result, prim.I32, groupSize, func(int64) int64 { return 1231 })
	}
}
