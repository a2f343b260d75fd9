package interp

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// Cost is what one call took. docs/cost.md describes the model.
type Cost struct {
	// Operations counts statements, loop trips and the points of parallel constructs.
	Operations int64
	// MovedElements counts those that are read, written or copied, and MovedBytes their size.
	// A view moves none, and nor does a copy whose source is already in place.
	MovedElements, MovedBytes int64
	// PeakBytes is the most memory held at once, arguments included. An array, or at the mem
	// stage a device block, is held until the end of the trip, call or point that made it,
	// unless that passes it on. The points of a parallel construct hold theirs together.
	PeakBytes int64
	// Launches counts the host's kernels, and the arrays that it fills or copies. The
	// soacs stage has none.
	Launches int64
	// Depth is the longest chain of operations, if the points of a parallel construct run
	// together and its operator is applied in a tree.
	Depth int64
}

// Work is the operations and the elements moved.
func (c Cost) Work() int64 { return c.Operations + c.MovedElements }

const (
	// tapeBytes is what reverse mode may hold for each step of work.
	tapeBytes = 8
	// madeBytesPerStep is how many the interpreter makes in the time of one step of work.
	madeBytesPerStep = 32
)

// ErrTooMuchWork ends a call that has passed Options.MaxWork.
var ErrTooMuchWork = errors.New("the call takes more work than it is allowed")

// Cost returns that of the last call, if Options.Count is set.
func (m *Machine) Cost() Cost {
	if m.meter == nil {
		return Cost{}
	}
	return m.meter.Cost
}

// meter keeps the Cost of a call. A nil meter counts nothing.
type meter struct {
	Cost
	maxWork int64
	// madeBytes counts all that the interpreter has made, which takes it time even where
	// it costs a device nothing.
	madeBytes int64
	// held has the stores in the order of their making, and heldBytes their total size.
	held      []*store
	heldBytes int64
	// operatorDepth is the deepest application of an operator in the running construct.
	operatorDepth int64
}

func (m *meter) operate(count int) {
	if m != nil {
		m.Operations += int64(count)
		m.Depth += int64(count)
		m.checkWork()
	}
}

func (m *meter) checkWork() {
	if m.maxWork > 0 && m.Work()+m.madeBytes/madeBytesPerStep > m.maxWork {
		panic(ErrTooMuchWork)
	}
}

func (m *meter) move(count int64, elem prim.Type) {
	if m != nil {
		m.MovedElements += count
		m.MovedBytes += count * int64(elem.Size())
	}
}

// willMake is told of every array before it is made.
func (m *meter) willMake(bytes int64) {
	if m != nil {
		m.madeBytes += bytes
		m.checkWork()
	}
}

func (m *meter) hold(s *store) {
	if m != nil {
		m.held = append(m.held, s)
		m.heldBytes += int64(len(s.data))
		m.PeakBytes = max(m.PeakBytes, m.heldBytes)
	}
}

// mark returns what release needs to tell later stores from earlier ones.
func (m *meter) mark() int {
	if m == nil {
		return 0
	}
	return len(m.held)
}

// release lets go of the stores held since a mark, except those that the kept values show.
func (m *meter) release(mark int, kept []value) {
	if m == nil || len(m.held) == mark {
		return
	}
	left := slices.DeleteFunc(m.held[mark:], func(s *store) bool {
		isKept := slices.ContainsFunc(kept, func(v value) bool {
			return v.array != nil && (v.array.store == s || v.array.home.store == s)
		})
		if !isKept {
			m.heldBytes -= int64(len(s.data))
		}
		return !isKept
	})
	m.held = m.held[:mark+len(left)]
}

// chargeFill counts the writing of a whole array, which on the host takes a launch.
func (f *frame) chargeFill(a *array) {
	if f.meter == nil {
		return
	}
	if count, _ := elementCount(a.shape); count > 0 && a.elem.Size() > 0 {
		f.meter.move(count, a.elem)
		f.chargeLaunch()
	}
}

func (f *frame) chargeLaunch() {
	if f.meter != nil && f.kernels == 0 && f.stage != ir.SOACs {
		f.meter.Launches++
	}
}

// together returns visit as it counts for one of this many points that run side by side, and
// what to call after the last.
func (f *frame) together(count int64, visit func()) (counted, finish func()) {
	m := f.meter
	before, mark := *m, m.mark()
	var deepest, allBytes, mostBytes int64
	inTurn := slices.Contains(f.stm.Attrs, "sequential") || slices.Contains(f.stm.Attrs, "sequential_outer")
	m.operatorDepth = 0
	counted = func() {
		if m.PeakBytes = m.heldBytes; !inTurn {
			m.Depth = before.Depth
		}
		visit()
		needed := m.PeakBytes - before.heldBytes
		deepest, allBytes, mostBytes = max(deepest, m.Depth), allBytes+needed, max(mostBytes, needed)
		m.release(mark, nil)
	}
	finish = func() {
		if f.stage != ir.SOACs { // every worker gets the same room
			allBytes = mostBytes * min(count, f.options.Capacity)
		}
		m.PeakBytes = max(before.PeakBytes, m.heldBytes+allBytes)
		m.Depth = max(deepest, before.Depth) + m.operatorDepth*int64(bits.Len64(uint64(count)))
		m.operatorDepth = before.operatorDepth
	}
	return counted, finish
}

// runOperator runs the body of an operator, whose depth counts once for each level of a tree.
func (f *frame) runOperator(body *ir.Body) {
	m := f.meter
	if m == nil {
		f.run(body)
		return
	}
	before := m.Depth
	f.run(body)
	m.operatorDepth, m.Depth = max(m.operatorDepth, m.Depth-before), before
}

// priceDerivative runs the function of a derivative, and yields zeros for the derivatives. So
// it costs what differentiation promises to: the function, the derivatives' own elements,
// and in reverse mode a tape with a word for each step of work.
func (f *frame) priceDerivative(e *ir.Derivative, results []ir.Param) {
	before := f.meter.Work()
	f.applyBody(e.Args, e.Params, e.Body, results)
	if e.Reverse {
		f.meter.PeakBytes = max(f.meter.PeakBytes, f.meter.heldBytes+(f.meter.Work()-before)*tapeBytes)
	}
	for i := len(e.Body.Results); i < len(results); i++ {
		if result := &results[i]; len(result.Type.Shape) > 0 {
			f.chargeFill(f.fresh(result))
		} else {
			f.slots[result.Name].scalar = prim.Value{Type: result.Type.Elem}
		}
	}
}

func (f *frame) applyBody(args []ir.Atom, params []ir.Param, body *ir.Body, results []ir.Param) {
	f.pass(args)
	f.bindPassed(params)
	f.arm(body, results)
}
