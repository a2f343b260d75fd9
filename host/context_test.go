package host

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/prim"
)

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.HasPrefix(got, want) {
		t.Errorf("got %.300s\nwant %s", got, want)
	}
}

const takesN = `params: [decl{name: _1, type: i64}], results: [decl{name: _2, type: i64}]`

func TestRecursionIsLimitedAndLeavesTheContextUsable(t *testing.T) {
	c, _ := start(t, `program{funs: [fun{name: "sum", `+takesN+`, locals: [decl{name: _3, space: device}], body: [
		alloc{var: _3, type: i8, count: [1i64]},
		if{cond: eq.i64(_1, 0i64), then: [assign{var: _2, value: 0i64}, return{}]},
		call{fun: "sum", args: [sub.i64(_1, 1i64)], results: [_2], pos: "a.fut":1:2},
		assign{var: _2, value: add.i64(_2, _1)}]}]}`, Config{})
	expect(t, call(c, "sum", -1), "Error: recursion is deeper than the limit of 100000 calls\n  at a.fut:1:2\n  called from a.fut:1:2")
	expect(t, call(c, "sum", 1000), "500500i64")
}

func TestBlocksAreReusedAndBadSizesAreErrors(t *testing.T) {
	c, device := start(t, `program{funs: [fun{name: "square", `+takesN+`,
		locals: [decl{name: _3, space: device}, decl{name: _4, space: device}], body: [
		for{var: _2, from: 0i64, to: 50i64, step: 1i64, body: [
			alloc{var: _3, type: i32, count: [_1, _1], pos: "a.fut":3:4},
			assign{var: _4, value: _3}]}]}]}`, Config{})
	expect(t, call(c, "square", 100), "50i64")
	if peak := c.Counters().PeakBytes; device.allocs != 2 || peak != 80000 {
		t.Errorf("%d allocations and a peak of %d bytes; want two blocks of 40000", device.allocs, peak)
	}
	expect(t, call(c, "square", 1<<32), "Error: cannot allocate [4294967296][4294967296]i32: its size is negative or overflows 64 bits\n  at a.fut:3:4")
	expect(t, call(c, "square", 1<<20), "Error: out of device memory: an array needs 4398046511104 bytes, and the device's limit")
	expect(t, call(c, "square", 3000), "Error: out of device memory: an array needs 36000000 bytes, and 36000000 are in use")
	expect(t, call(c, "square", 2500), "50i64") // only once the idle block has been given back
}

func TestConstantsAreComputedOnceAndOnlyWhenNeeded(t *testing.T) {
	var traced strings.Builder
	c, _ := start(t, `program{constants: [
		constant{fun: "seven", globals: [decl{name: @_1, type: i64}]},
		constant{fun: "twice", globals: [decl{name: @_2, type: i64}]},
		constant{fun: "broken", globals: [decl{name: @_3, type: i64}]}], funs: [
		fun{name: "seven", results: [decl{name: _1, type: i64}], body: [trace{label: "seven", value: 7i64}, assign{var: _1, value: 7i64}]},
		fun{name: "twice", results: [decl{name: _1, type: i64}], body: [assign{var: _1, value: add.i64(@_1, @_1)}]},
		fun{name: "broken", results: [decl{name: _1, type: i64}], body: [raise{message: "no {}", values: [-1i8]}]},
		fun{name: "good", `+takesN+`, body: [assign{var: _2, value: mul.i64(_1, @_2)}]},
		fun{name: "bad", `+takesN+`, body: [assign{var: _2, value: @_3}]}]}`, Config{Trace: &traced})
	for range 2 {
		expect(t, call(c, "good", 2), "28i64")
		expect(t, call(c, "bad", 2), "Error: no -1")
	}
	if traced.String() != "seven: 7i64\n" {
		t.Errorf("traced %q", &traced)
	}
}

func TestAKernelsFailureComesBeforeTheHostsAndIsThenForgotten(t *testing.T) {
	c, device := start(t, `program{funs: [fun{name: "f", `+takesN+`, locals: [decl{name: _3, space: device}], body: [
		failureBlock{var: _3},
		for{var: _2, from: 0i64, to: 3i64, step: 1i64, body: [launch{kernel: "k", groups: 1i64, groupSize: 8i64, args: [_3, _1]}]},
		if{cond: lt.i64(_1, -1i64), then: [raise{message: "later"}]}]}],
		kernels: [kernel{name: "k", params: [decl{name: _1, space: device}, decl{name: _2, type: i64}], mayFail: true}],
		sites: [site{message: "unused"}, site{message: "{} is negative", values: [i32], pos: "k.fut":5:6}]}`, Config{})
	device.kernels = map[string]func([]backend.Arg){"k": func(args []backend.Arg) {
		if block := bytesOf(args[0].Buffer); int64(args[1].Bits) < 0 && block[0] == 0 {
			block[0] = 2
			binary.LittleEndian.PutUint64(block[8:], args[1].Bits)
		}
	}}
	expect(t, call(c, "f", -1), "Error: -1 is negative\n  at k.fut:5:6")
	expect(t, call(c, "f", -2), "Error: -2 is negative")
	expect(t, call(c, "f", 1), "3i64")
	if got := c.Counters(); got.Launches != 3 || got.HostSyncs != 1 || len(got.Kernels) != 1 || device.prepared != 1 {
		t.Errorf("counted %+v, with %d builds", got, device.prepared)
	}
}

func TestSharedBytesAreCountedWithThoseOutsideTheArena(t *testing.T) {
	c, device := start(t, `program{funs: [fun{name: "f", `+takesN+`, body: [
		for{var: _2, from: 0i64, to: 2i64, step: 1i64, body: [launch{kernel: "k", groups: 1i64, groupSize: 8i64, statics: [100i64],
			unmergedBytes: sub.i64(_1, _2), floorBytes: sub.i64(90i64, _2)}]}]}],
		kernels: [kernel{name: "k", statics: [static{name: _1}], arenaBytes: _1,
			locals: [decl{name: _2, type: i32, space: shared, offset: 8i32}, decl{name: _3, type: i32, space: shared, count: 250i64}],
			body: [store{to: address{block: _2, type: i32, index: 0i32}, value: load{from: address{block: _3, type: i32, index: 0i32}}}]}]}`, Config{})
	device.kernels = map[string]func([]backend.Arg){"k": func([]backend.Arg) {}}
	for _, unmerged := range []int64{300, 200} {
		expect(t, call(c, "f", unmerged), "2i64")
		if got := c.Counters().Kernels[0]; got.SharedBytes != 1104 || got.UnmergedBytes != 1000+unmerged || got.FloorBytes != 1090 {
			t.Errorf("counted %+v", got)
		}
	}
}

func TestTuning(t *testing.T) {
	const program = `program{funs: [
		fun{name: "version", ` + takesN + `, body: [assign{var: _2, value:
			select.i64(enough{threshold: "outer", parallelism: _1}, 1i64, select.i64(enough{threshold: "intra", parallelism: _1}, 2i64, 3i64))}]},
		fun{name: "lone", ` + takesN + `, body: [assign{var: _2, value: select.i64(enough{threshold: "lone", parallelism: _1}, 1i64, 3i64)}]},
		fun{name: "group", ` + takesN + `, body: [assign{var: _2, value: setting{name: "group", default: 256i64}}]},
		fun{name: "user", ` + takesN + `, body: [assign{var: _2, value: setting{name: "user", default: 5i64}}]}],
		tunables: [tunable{name: "outer", kind: outerThreshold, pos: "a":1:1}, tunable{name: "intra", kind: intraThreshold, pos: "a":1:1},
			tunable{name: "lone", kind: outerThreshold, pos: "a":2:1}, tunable{name: "group", kind: groupSizeOf}, tunable{name: "user"}]}`
	for _, c := range []struct {
		tuning Tuning
		fun    string
		size   int64
		want   string
	}{
		{Tuning{}, "version", 100, "1i64"},
		{Tuning{}, "version", 99, "2i64"},
		{Tuning{}, "version", 32, "2i64"},
		{Tuning{}, "version", 31, "3i64"},
		{Tuning{DefaultThreshold: 10}, "version", 10, "1i64"},
		{Tuning{DefaultThreshold: 10, Params: map[string]int64{"outer": 11}}, "version", 10, "2i64"},
		{Tuning{Prefer: PreferOuter}, "version", 0, "1i64"},
		{Tuning{Prefer: PreferFlat}, "version", 1<<63 - 1, "3i64"},
		{Tuning{Prefer: PreferIntra}, "version", 1000, "2i64"},
		{Tuning{Prefer: PreferIntra}, "lone", 1000, "1i64"},
		{Tuning{}, "group", 0, "256i64"},
		{Tuning{DefaultGroupSize: 64}, "group", 0, "64i64"},
		{Tuning{DefaultGroupSize: 64, Params: map[string]int64{"group": 4096}}, "group", 0, "512i64"},
		{Tuning{DefaultGroupSize: 64}, "user", 0, "5i64"},
		{Tuning{Params: map[string]int64{"user": 0}}, "user", 0, "0i64"},
	} {
		context, _ := start(t, program, Config{Tuning: c.tuning})
		if got := call(context, c.fun, c.size); got != c.want {
			t.Errorf("%s %d under %+v: got %s, want %s", c.fun, c.size, c.tuning, got, c.want)
		}
	}
}

func TestParseTuningFile(t *testing.T) {
	params, err := ParseTuningFile("\xef\xbb\xbfa=1\r\n\r\nb.c = 2\na=3")
	expect(t, fmt.Sprint(params, err), "map[a:3 b.c:2] <nil>")
	_, err = ParseTuningFile("a=1\nb=-2\n")
	expect(t, fmt.Sprint(err), `line 2: expected NAME=N with a non-negative integer N, found "b=-2"`)
}

func TestTheMirrorAgreesWithPlainMemory(t *testing.T) {
	c, _ := start(t, "program{}", Config{})
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range []int64{8, 1000, 300_000} {
		b, _ := c.pool.allocate(size)
		var held slot
		held.point(b)
		model, offset := bytes.Clone(bytesOf(b.buffer)), int64(0)
		for step := range 20_000 {
			elem := []prim.Type{prim.U8, prim.U32, prim.U64}[random.IntN(3)]
			width := int64(elem.Size())
			if offset += width; random.IntN(4) == 0 {
				offset = random.Int64N(size)
			}
			offset = offset % size / width * width
			switch choice := random.IntN(100); {
			case choice == 0: // a kernel sees the stores so far, and makes its own
				if !bytes.Equal(bytesOf(c.handOver(b)), model) {
					t.Fatalf("size %d, step %d: the device has missed a store", size, step)
				}
				model[offset]++
				bytesOf(b.buffer)[offset]++
			case choice < 60:
				v := prim.FromBits(elem, random.Uint64())
				v.Append(model[:offset])
				c.store(b, offset, v)
			default:
				if got, want := c.load(b, offset, elem), prim.Load(elem, model[offset:]).Bits; got != want {
					t.Fatalf("size %d, step %d: loaded %x, want %x", size, step, got, want)
				}
			}
		}
		held.point(nil)
	}
}

func TestScatteredLoadsSeldomWait(t *testing.T) {
	c, device := start(t, `program{funs: [fun{name: "f", `+takesN+`, locals: [decl{name: _3, space: device}, decl{name: _4, type: i64}], body: [
		alloc{var: _3, type: u8, count: [_1]},
		assign{var: _2, value: 0i64},
		for{var: _4, from: 0i64, to: _1, step: 1i64, body: [assign{var: _2, value: add.i64(_2,
			convert{from: u8, to: i64, value: load{from: address{block: _3, type: u8, index: mod.i64(mul.i64(_4, 77777i64), _1)}}})}]}]}]}`, Config{})
	expect(t, call(c, "f", 1_000_000), "170000000i64")
	if device.reads > 20 {
		t.Errorf("a million loads made %d reads", device.reads)
	}
}
