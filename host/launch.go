package host

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
)

// A kernel is built once for each group size and choice of statics that is launched,
// and again if a launch has sizes of another order.
type kernel struct {
	source   *imp.Kernel
	variants []*variant
	// builds are shared by all kernels that have the same code.
	builds *[]build
	// written holds the answers of mayWrite, once that has been asked.
	written []bool
	// general, unless nil, is built in place of source.
	general *generalKernel
}

// A build is a kernel's code as the driver has it.
type build struct {
	groupSize int64
	statics   []int64
	code      *backend.Specialised
	built     backend.Kernel
}

func (b build) isFor(groupSize int64, statics []int64) bool {
	return b.groupSize == groupSize && slices.Equal(b.statics, statics)
}

// A variant is one kernel's use of a build.
type variant struct {
	build
	launched bool
	counters KernelCounters
	// These measure the arena alone: as built, and the most that a launch of this call gave.
	arenaBytes, unmergedBytes, floorBytes int64
}

// mostNarrowed is how often a kernel is built for particular sizes. The build after
// those is right for all.
const mostNarrowed = 4

// variant returns a build that is right for a launch, and the arguments that it takes.
func (c *Context) variant(k *kernel, groupSize int64, statics []int64, groups int64, args []backend.Arg) (*variant, []backend.Arg) {
	source := k.source
	if k.general != nil {
		source = k.general.code
		statics, args = k.general.adapt(c, groupSize, statics, args)
	}
	unfit := 0
	for i, v := range k.variants {
		if !v.isFor(groupSize, statics) {
			continue
		}
		if fitted, ok := v.code.Fit(groups, args); ok {
			if unfit == 0 { // an earlier build may be faster, and stays ahead
				copy(k.variants[1:], k.variants[:i])
				k.variants[0] = v // the next launch most likely wants it too
			}
			return v, fitted
		}
		unfit++
	}
	at := slices.IndexFunc(*k.builds, func(b build) (fits bool) {
		if b.isFor(groupSize, statics) {
			_, fits = b.code.Fit(groups, args)
		}
		return fits
	})
	isNew := at < 0
	if isNew && c.rehearsal != nil && len(*k.builds) >= mostWarmBuilds {
		stop(errRehearsed)
	}
	if isNew {
		at = len(*k.builds)
		*k.builds = append(*k.builds, c.build(source, groupSize, statics, groups, args, unfit < mostNarrowed))
	}
	v := &variant{build: (*k.builds)[at], counters: KernelCounters{Kernel: k.source, GroupSize: groupSize}}
	v.arenaBytes = v.code.ArenaBytes()
	k.variants = append(k.variants, v)
	args, _ = v.code.Fit(groups, args)
	if isNew && c.rehearsal != nil {
		c.rehearsal.built(k, v.build, args)
	}
	return v, args
}

// build hands a kernel to the driver, narrowed to the sizes of a launch or else right for all.
func (c *Context) build(source *imp.Kernel, groupSize int64, statics []int64, groups int64, args []backend.Arg, narrowed bool) build {
	b := build{groupSize: groupSize, statics: slices.Clone(statics)}
	c.logBuild(source, b)
	var err error
	if narrowed {
		b.code, err = backend.SpecialiseFor(c.program, source, c.info, groupSize, b.statics, groups, args)
	} else {
		b.code, err = backend.Specialise(c.program, source, c.info, groupSize, b.statics)
	}
	check(err)
	if c.config.Verify {
		check(b.code.Verify(c.info))
	}
	b.built, err = c.device.Prepare(b.code)
	c.untried = true
	c.checkDevice(err)
	return b
}

func (c *Context) logBuild(source *imp.Kernel, b build) {
	c.logf("Building kernel %s (%s) for groups of %d, statics %v.", source.Name, source.Pos, b.groupSize, b.statics)
}

func (k compiler) launch(s *imp.Launch) statement {
	target := k.kernels[s.Kernel]
	if target == nil || len(s.Args) != len(target.source.Params) {
		panic("host code makes a launch that fits no kernel: " + s.Kernel)
	}
	groupCount, groupSize := k.integer(s.Groups), k.integer(s.GroupSize)
	statics, arguments := each(s.Statics, k.integer), each(s.Args, k.argument)
	copiedBytes, unmergedBytes, floorBytes := k.figure(s.CopiedBytes), k.figure(s.UnmergedBytes), k.figure(s.FloorBytes)
	pointsOf := k.figure(s.Points)
	// No call happens between filling these and using them, so recursion is safe.
	var chosen []int64
	slots, args := make([]slot, len(arguments)), make([]backend.Arg, len(arguments))
	return func(f *frame) {
		groups := groupCount(f)
		if groups == 0 {
			return
		}
		if groups < 0 || groups > math.MaxInt32 {
			k.fail(target.source.Pos, fmt.Sprintf("too much parallel work for one launch: the limit is %d groups", math.MaxInt32))
		}
		chosen = evaluate(f, chosen, statics)
		threads := groupSize(f)
		k.counters.CopiedBytes += copiedBytes(f)
		unmerged, floor := unmergedBytes(f), floorBytes(f)
		// An argument may load from a block, so no block is handed over until all are known.
		for i, argument := range arguments {
			slots[i] = argument(f)
		}
		for i, s := range slots {
			args[i] = backend.Arg{Buffer: k.handOver(s.block), Bits: s.bits}
		}
		v, fitted := k.variant(target, threads, chosen, groups, args)
		v.unmergedBytes, v.floorBytes = max(v.unmergedBytes, unmerged), max(v.floorBytes, floor)
		points := max(groups*threads, pointsOf(f))
		// A first launch causes no wait, so that OpenCL can build several kernels together.
		if k.pace.poll(); v.launched {
			k.admit(points)
		}
		v.launched = true
		for i, s := range slots {
			if s.block != nil && s.block.state == lent && target.mayWrite(i) {
				k.beforeWrite(s.block, k.writeByLaunch(groups, threads, points))
			}
		}
		if target.source.MayFail {
			k.failures.suspect(f.callers())
		}
		k.dispatch(v, groups, fitted)
	}
}

// figure compiles a measure of a launch, which is zero if it is not given.
func (k compiler) figure(e imp.Expr) func(*frame) int64 {
	if e == nil {
		return func(*frame) int64 { return 0 }
	}
	return k.integer(e)
}

func (c *Context) dispatch(v *variant, groups int64, args []backend.Arg) {
	if v.counters.Launches == 0 {
		c.counters.launched = append(c.counters.launched, v)
	}
	v.counters.Launches++
	c.counters.Launches++
	c.counters.queued = true
	if c.config.Log != nil {
		c.logf("Launching kernel %s with %d groups of %d.", v.counters.Kernel.Name, groups, v.groupSize)
	}
	if kernel, ok := v.built.(backend.Interruptible); ok && c.pace.ctx != nil {
		kernel.InterruptOn(c.pace.ctx)
	}
	if !c.profiling {
		c.checkDevice(c.device.Launch(v.built, groups, args))
		return
	}
	v.counters.Time += c.timed(func() (time.Duration, error) { return backend.TimeLaunch(c.device, v.built, groups, args) })
}
