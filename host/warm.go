package host

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/prim"
)

// Which builds of its kernels a call needs is decided by its host code. So warming rehearses that code on random
// sizes, on a device that does nothing, and hands each kernel that comes up to the real device.
const (
	// An entry point is warm once quietRehearsals in a row have needed no new build.
	quietRehearsals = 3000
	// A rehearsal ends after pollsPerRehearsal launches and rounds of loops.
	pollsPerRehearsal = 2000
	// mostWarmBuilds bounds those of a kernel, which in a program of 0.1.0 may have one for each size.
	mostWarmBuilds = 64
	// largestSizeBits bounds the sizes that are tried.
	largestSizeBits = 26
	// idleThreads is a large grid to PoCL, whose code for one also serves the smaller.
	idleThreads = 1 << 16
)

// SizeLabels describes the dimensions of one of an entry point's [Leaves]. A label that is not negative is the
// size itself, and dimensions with the same negative label are equal. Those without a label are free.
type SizeLabels []int

// Warm builds the kernels that calls of the entry points may need. It is told the sizes of their parameters.
func (c *Context) Warm(ctx context.Context, entries map[string][]SizeLabels) error {
	if !c.warm {
		c.warm = true
		c.forgetCompiledFunctions()
		for _, k := range c.kernels {
			k.general, k.variants, *k.builds = generalise(k.source), nil, nil
		}
	}
	for {
		err := c.guard(func() { c.rehearse(ctx, entries) })
		if !c.shrinksGroupsFor(err) {
			return err
		}
	}
}

// A rehearsal is the state of a context that only finds out which kernels are launched.
type rehearsal struct {
	// real is the context that is being warmed.
	real   *Context
	random *rand.Rand
	// sizes are those that the present call has drawn.
	sizes []int64
	// idle has a launch of each new build.
	idle []func() error
}

func (c *Context) rehearse(ctx context.Context, entries map[string][]SizeLabels) {
	stage := NewContext(shortened(c.program), idleDevice{c.device, c.info}, Config{Tuning: c.config.Tuning, Verify: c.config.Verify})
	r := &rehearsal{real: c, random: rand.New(rand.NewPCG(0, 0))}
	stage.warm, stage.rehearsal = true, r
	for name, k := range stage.kernels {
		k.general, k.builds = c.kernels[name].general, c.kernels[name].builds
	}
	// Some drivers compile at the first launch. Even if ctx ends, no build is left without one.
	defer func() {
		for _, launch := range r.idle {
			c.checkDevice(launch())
		}
		c.checkDevice(c.device.Wait())
		c.untried = false
	}()
	for _, e := range c.program.Entries {
		name := e.Signature.Name
		for quiet := 0; quiet < quietRehearsals; quiet++ {
			check(ctx.Err())
			known := len(r.idle)
			stage.rehearseCall(name, entries[name])
			if len(r.idle) > known {
				quiet = 0
			}
		}
	}
}

// rehearseCall ignores failures: the sizes may make no sense, or the device may lack what some version needs.
func (c *Context) rehearseCall(name string, labels []SizeLabels) {
	r := c.rehearsal
	r.sizes = r.sizes[:0]
	leaves := Leaves(c.entry(name).source.Signature.Params)
	args, named := make([]Value, len(leaves)), map[int]int64{}
	for i, leaf := range leaves {
		args[i] = Value{Elem: leaf.Elem, Shape: make([]int64, leaf.Rank), Disposable: true}
		bytes := float64(leaf.Elem.Size())
		for d := range leaf.Rank {
			size := r.size()
			if d < len(labels[i]) {
				label := labels[i][d]
				if named[label] = cmp.Or(named[label], size); label >= 0 {
					named[label] = int64(label)
				}
				size = named[label]
			}
			args[i].Shape[d], bytes = size, bytes*float64(size)
		}
		if leaf.Rank == 0 {
			args[i].slot.bits = r.scalar(leaf.Elem)
			continue
		}
		b, err := c.pool.allocate(int64(min(bytes, math.MaxInt64/2)))
		if err != nil {
			c.Free(args...)
			return
		}
		args[i].slot.point(b)
	}
	results, _ := c.Begin(&budget{Context: context.Background(), polls: pollsPerRehearsal}, name, args)
	c.Free(append(results, args...)...)
	c.Trim()
}

// size is spread evenly over the orders of magnitude, but prefers the small ones so that products fit, and
// often repeats an earlier size.
func (r *rehearsal) size() int64 {
	if len(r.sizes) > 0 && r.random.IntN(5) == 0 {
		return r.sizes[r.random.IntN(len(r.sizes))]
	}
	size := int64(1) << r.random.IntN(largestSizeBits>>r.random.IntN(3))
	r.sizes = append(r.sizes, size+r.random.Int64N(size)*r.random.Int64N(2))
	return r.sizes[len(r.sizes)-1]
}

// scalar stands for an argument, or for what a kernel has computed.
func (r *rehearsal) scalar(t prim.Type) uint64 {
	if t == prim.Bool || t == prim.Unit {
		return uint64(r.random.IntN(2))
	}
	return prim.Convert(t, prim.FromBits(prim.I64, uint64(r.size()))).Bits
}

// built notes a new build, with arguments that fit it.
func (r *rehearsal) built(k *kernel, b build, fitted []backend.Arg) {
	r.real.logBuild(k.source, b)
	args := k.general.idleArgs(fitted)
	r.idle = append(r.idle, func() error { return r.real.device.Launch(b.built, idleThreads/b.groupSize+1, args) })
}
