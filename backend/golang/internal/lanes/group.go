package lanes

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Width is the most threads in a group. A mask of lanes is one word.
const Width = 64

// A Group runs the groups of a kernel, one after another. It keeps its memory from kernel to kernel.
type Group struct {
	// Poll is called now and then in loops, and may stop the group by a panic.
	Poll func()

	kernel *Kernel
	// These are indexed by register. A scalar is the value of a uniform register, or lane 0 of a linear one.
	scalars []uint64
	strides []uint64
	shapes  []shape
	vectors []vector

	blocks []block
	local  []byte

	active selection
	// waiting has the lanes that are not active, with the lowest position last. That is wakeAt.
	waiting []waiter
	wakeAt  int
	// rounds counts down to the next Poll.
	rounds int

	// These are room for an instruction to work in.
	operands operands
	scratch  vector
}

// An Arg is the memory of a block, or else a scalar's bits.
type Arg struct {
	Memory []byte
	Bits   uint64
}

// roundsPerPoll is how many rounds of loops pass between two calls of Poll.
const roundsPerPoll = 256

// resized returns a slice of some length, whose elements are anything.
func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// Bind gets ready for a launch.
func (g *Group) Bind(k *Kernel, args []Arg) {
	count := len(k.registers)
	g.kernel, g.rounds, g.waiting = k, roundsPerPoll, g.waiting[:0]
	g.scalars = append(g.scalars[:0], k.registers...)
	g.strides, g.shapes, g.local = resized(g.strides, count), resized(g.shapes, count), resized(g.local, k.localBytes)
	clear(g.shapes)
	if k.threads > 1 {
		g.vectors = resized(g.vectors, count)
		g.strides[localID], g.shapes[localID] = 1, linear
	}

	g.blocks = append(g.blocks[:0], block{}) // for variables that point at nothing yet
	point := func(register int32, b block) {
		g.scalars[register], g.blocks = uint64(len(g.blocks)), append(g.blocks, b)
	}
	for _, l := range k.locals {
		b := block{memory: g.local[l.offset:][:l.bytes]}
		if l.private && k.threads > 1 {
			b.copies = int64(k.threads)
		}
		point(l.register, b)
	}
	for i, p := range k.params {
		if p.decl.Space == imp.NoSpace {
			g.scalars[p.register] = prim.FromBits(p.decl.Type, args[i].Bits).Bits
		} else {
			point(p.register, block{memory: args[i].Memory})
		}
	}
}

// Run runs one group of the launch. It panics with an *OutOfBounds rather than access memory outside a block.
func (g *Group) Run(id int64) {
	g.scalars[groupID], g.shapes[groupID] = uint64(id), uniform
	g.activate(1<<g.kernel.threads - 1)
	g.wakeAt = nobodyWaits
	g.run(&g.kernel.body)
}
