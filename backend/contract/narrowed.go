package contract

import (
	"math"
	"math/rand/v2"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// narrowed launches a kernel as the host does: by a build that fits, made if need be.
type narrowed struct {
	session
	kernel *imp.Kernel
	code   []*backend.Specialised
	built  []backend.Kernel
}

// launch builds for the sample, which may claim larger buffers than args has.
func (n *narrowed) launch(groups int64, sample, args []backend.Arg) {
	n.Helper()
	for i := 0; ; i++ {
		if i == len(n.code) {
			code, err := backend.SpecialiseFor(&imp.Program{}, n.kernel, n.device.Info(), groupSize, nil, groups, sample)
			n.must(err)
			built, err := n.device.Prepare(code)
			n.must(err)
			n.code, n.built = append(n.code, code), append(n.built, built)
		}
		if _, fits := n.code[i].Fit(groups, sample); fits {
			fitted, _ := n.code[i].Fit(groups, args)
			n.session.launch(n.built[i], groups, fitted...)
			return
		}
	}
}

func testDivisionByArguments(s session) {
	ops := []prim.Op{prim.Div, prim.Mod, prim.Quot, prim.Rem}
	random := rand.New(rand.NewPCG(5, 6))
	for _, t := range []prim.Type{prim.I32, prim.U32, prim.I64, prim.U64} {
		k := &kernel{name: "dividing"}
		out, in, d := k.block(t), k.block(t), k.param(t)
		for i, op := range ops {
			k.Store(out.At(threadID().Add(i32(int64(i*rows)))), build.Op(op, t, in.At(threadID()).Value(), d))
		}
		numbers := column(t, 0)
		input, output := s.array(t, rows, func(i int64) int64 { return numbers[i].Int() }), s.zeros(t, len(ops)*rows)
		top := int64(math.MaxInt64) >> (64 - t.Bits())
		divisors := []int64{1, 2, 3, 7, 64, 641, 1<<16 + 1, top/2 + 2, top - 1, top, top + 1, 0, -1}
		for range 8 {
			divisors = append(divisors, random.Int64N(top)>>random.IntN(t.Bits()))
		}
		n := &narrowed{session: s, kernel: k.Kernel(k.name)}
		for _, divisor := range divisors {
			args := []backend.Arg{blockArg(output), blockArg(input), intArg(t, divisor)}
			n.launch(rows/groupSize, args, args)
			s.expect(output, t, len(ops)*rows, func(i int64) int64 {
				return prim.Eval(ops[i/rows], t, numbers[i%rows], prim.IntValue(t, divisor)).Int()
			})
		}
	}
}

// vast stands for a buffer that no test could afford.
type vast struct{}

func (vast) Bytes() int64 { return 1 << 40 }

// testIndicesBeyond32Bits runs a window of a space of any size, in a loop that may be vectorised.
func testIndicesBeyond32Bits(s session) {
	const each, width = 11, 1000003
	k := &kernel{name: "window"}
	out, first := k.block(prim.I64), k.param(prim.I64)
	from := k.Var("", first.Add(threadID().Mul(i32(each)).To(prim.I64)))
	k.sideBySide(from, k.Var("", from.Add(build.Int(each))), func(flat value) {
		k.Store(out.At(flat.Sub(first)), flat.Mul(flat).Add(flat.Shr(build.Int(3))).Max(build.Int(width)))
	})
	n, output := &narrowed{session: s, kernel: k.Kernel(k.name)}, s.zeros(prim.I64, each*groupSize)
	for _, first := range []int64{0, 1<<28 - 1, 1<<31 - 100, 1<<32 - 100, 5} {
		for _, claimed := range []backend.Buffer{output, vast{}} {
			n.launch(1, []backend.Arg{blockArg(claimed), intArg(prim.I64, first)}, []backend.Arg{blockArg(output), intArg(prim.I64, first)})
			s.expect(output, prim.I64, each*groupSize, func(i int64) int64 { return max((first+i)*(first+i)+(first+i)>>3, width) })
		}
	}
	if len(n.code) != 4 && !s.device.Info().ChecksAccesses {
		s.Errorf("the kernel was built %d times, and not for each of small and large sizes and buffers", len(n.code))
	}
}
