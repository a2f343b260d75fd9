package contract

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// A driver for a CPU cuts a kernel at its barriers, and can go wrong where those
// are under conditions. So these tests make random nests of branches and loops
// around barriers, and run each beside a model in Go.

// groupModel is the state of one group: each thread's value, and one that they share.
type groupModel struct {
	values [groupSize]uint32
	agreed uint32
}

// step is a piece of a nest in the model. It reports whether it left a loop.
type step func(*groupModel) (broke bool)

// nest writes a random kernel and returns its model.
type nest struct {
	*kernel
	random                *rand.Rand
	shared, value, agreed value
}

func u32(n int) value { return build.Uint32(int64(n)) }

// exchange mixes in a neighbour's value. The agreed value, which steers all
// control flow, comes from memory, so that no compiler can tell that it is uniform.
func (n *nest) exchange() step {
	distance := 1 + n.random.IntN(groupSize-1)
	n.Store(n.shared.At(build.LocalID()), n.value)
	n.Barrier()
	n.Set(n.value, n.value.Mul(u32(3)).Add(n.shared.At(build.LocalID().Add(i32(int64(distance))).Mod(i32(groupSize))).Value()))
	n.Set(n.agreed, n.agreed.Add(n.shared.At(i32(0)).Value()).Mul(u32(0x9e3779b1)))
	n.Barrier()
	return func(g *groupModel) bool {
		old := g.values
		for i := range old {
			g.values[i] = 3*old[i] + old[(i+distance)%groupSize]
		}
		g.agreed = (g.agreed + old[0]) * 0x9e3779b1
		return false
	}
}

func (n *nest) diverge() step {
	limit := n.random.IntN(groupSize)
	n.If(build.LocalID().Lt(i32(int64(limit))), func() { n.Set(n.value, n.value.Add(n.agreed)) })
	return func(g *groupModel) bool {
		for i := range limit {
			g.values[i] += g.agreed
		}
		return false
	}
}

// draw returns two bits of the agreed value.
func (n *nest) draw() (value, func(*groupModel) uint32) {
	shift := 16 + n.random.IntN(14)
	return n.agreed.Shr(u32(shift)).And(u32(3)), func(g *groupModel) uint32 { return g.agreed >> shift & 3 }
}

func (n *nest) branch(depth int, inLoop bool) step {
	drawn, draw := n.draw()
	var then, otherwise step
	n.IfElse(drawn.Lt(u32(2)), func() { then = n.block(depth, inLoop) }, func() {
		if otherwise = func(*groupModel) bool { return false }; n.random.IntN(2) == 0 {
			otherwise = n.block(depth, inLoop)
		}
	})
	return func(g *groupModel) bool {
		if draw(g) < 2 {
			return then(g)
		}
		return otherwise(g)
	}
}

func (n *nest) breakSometimes() step {
	drawn, draw := n.draw()
	n.If(drawn.Eq(u32(0)), n.Break)
	return func(g *groupModel) bool { return draw(g) == 0 }
}

// repeat is a for or while loop of up to three trips.
func (n *nest) repeat(depth int) step {
	drawn, draw := n.draw()
	trips := n.Var("", drawn)
	var body step
	if n.random.IntN(2) == 0 {
		n.For("", u32(0), trips, u32(1), func(value) { body = n.block(depth, true) })
	} else {
		n.Loop(func() {
			n.If(trips.Eq(u32(0)), n.Break)
			n.Set(trips, trips.Sub(u32(1)))
			body = n.block(depth, true)
		})
	}
	return func(g *groupModel) bool {
		for range draw(g) {
			if body(g) {
				break
			}
		}
		return false
	}
}

func (n *nest) block(depth int, inLoop bool) step {
	var steps []step
	for range 2 + n.random.IntN(2) {
		switch choice := n.random.IntN(7); {
		case choice < 2 && depth > 0:
			steps = append(steps, n.branch(depth-1, inLoop))
		case choice < 4 && depth > 0:
			steps = append(steps, n.repeat(depth-1))
		case choice == 4 && inLoop:
			steps = append(steps, n.breakSometimes())
		case choice == 5:
			steps = append(steps, n.diverge())
		default:
			steps = append(steps, n.exchange())
		}
	}
	return func(g *groupModel) bool {
		return slices.ContainsFunc(steps, func(s step) bool { return s(g) })
	}
}

func testNestsOfBarriers(s session) {
	const nests, groups = 8, 32
	models, outs := make([]step, nests), make([]backend.Buffer, nests)
	for seed := range nests {
		n := &nest{kernel: &kernel{name: fmt.Sprint("nest", seed)}, random: rand.New(rand.NewPCG(uint64(seed), 0))}
		out := n.kernel.block(prim.U32)
		n.shared = n.Shared("", prim.U32, i32(groupSize))
		n.value, n.agreed = n.Var("", threadID().To(prim.U32)), n.Var("", build.Where(imp.GroupID).To(prim.U32).Mul(u32(0x9e3779b1)))
		models[seed] = n.block(2, false)
		n.Store(out.At(threadID()), n.value)
		outs[seed] = s.zeros(prim.U32, groups*groupSize)
		s.launch(s.prepare(n.kernel), groups, blockArg(outs[seed]))
	}
	for seed, model := range models {
		var g groupModel
		data := s.download(outs[seed])
		for i := range int64(groups * groupSize) {
			if i%groupSize == 0 {
				g.agreed = uint32(i/groupSize) * 0x9e3779b1
				for thread := range g.values {
					g.values[thread] = uint32(i) + uint32(thread)
				}
				model(&g)
			}
			if got, want := prim.Load(prim.U32, data[4*i:]).Bits, uint64(g.values[i%groupSize]); got != want {
				s.Errorf("in nest %d, thread %d ends with %d, want %d", seed, i, got, want)
				break
			}
		}
	}
}
