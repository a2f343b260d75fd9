package interp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/callstack"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// Options settle what the IR leaves to the device. The zero Options are usable.
type Options struct {
	// Backwards runs parallel iterations from the last to the first.
	Backwards bool
	// Tunables sets tuning parameters and thresholds by name.
	Tunables map[string]int64
	// DefaultThreshold stands for the thresholds that Tunables lacks. Zero takes
	// every guarded version, and math.MaxInt64 none.
	DefaultThreshold int64
	// Capacity is what ir.Capacity yields. The default is so small that workers
	// share points even in tests.
	Capacity int64
	// MaxDepth bounds the calls in progress. The default is callstack.Limit.
	MaxDepth int
	// MaxSteps, if positive, bounds the statements that one call may run.
	MaxSteps int64
	// Count makes each call keep its Cost. A program may then hold derivatives, which
	// come out as zero.
	Count bool
	// MaxWork, if positive, bounds the work of a call that is counted.
	MaxWork int64
	// Trace receives what the program traces. The default is standard error.
	Trace io.Writer
}

// Trap reports IR that broke one of its own rules while it ran.
type Trap struct {
	Fun   string
	Pos   source.Pos
	Cause string
}

func (t *Trap) Error() string {
	return fmt.Sprintf("internal error: interpreting %s at %v: %s", t.Fun, t.Pos, t.Cause)
}

// Machine runs one program, one call at a time, and keeps its constants.
type Machine struct {
	// point is the number of the running point in the space of its kernel, or wholeGroup.
	point   int64
	options Options
	stage   ir.Stage
	funs    map[string]*function
	globals []global // by negated name

	calls []*frame
	// passing holds values on their way to binders that they may be read from.
	passing []value
	kernels int   // how many enclose the running statement
	steps   int64 // of the call so far
	// unmeasured counts the bytes of the arrays made since hasRoomFor last looked.
	unmeasured int64
	meter      *meter
}

type function struct {
	*ir.Fun
	idle []*frame
}

type global struct {
	value
	constant *ir.Constant
	ready    bool
}

// value is an array, a block (an array of its elements) or else a scalar. A
// scalar without a type is poison.
type value struct {
	scalar prim.Value
	array  *array
}

// frame is a running call.
type frame struct {
	*Machine
	fun   *function
	slots []value
	stm   *ir.Stm
	// arena is the shared memory of the group at work.
	arena *store
}

// New prepares a program that passes the checker. It runs nothing.
func New(program *ir.Program, options Options) *Machine {
	options.Capacity = cmp.Or(options.Capacity, 3)
	options.MaxDepth = cmp.Or(options.MaxDepth, callstack.Limit)
	if options.Trace == nil {
		options.Trace = os.Stderr
	}
	m := &Machine{options: options, stage: program.Stage, funs: make(map[string]*function, len(program.Funs))}
	for _, fun := range program.Funs {
		m.funs[fun.Name] = &function{Fun: fun}
	}
	for _, constant := range program.Constants {
		for _, param := range constant.Globals {
			if missing := int(-param.Name) + 1 - len(m.globals); missing > 0 {
				m.globals = append(m.globals, make([]global, missing)...)
			}
			m.globals[-param.Name].constant = constant
		}
	}
	return m
}

// Call runs an entry point on a value for each leaf of its parameters, and
// returns one for each leaf of its results. It changes no argument, and the
// machine stays usable after an error.
func (m *Machine) Call(entry *ir.Entry, args []Value) (results []Value, err error) {
	fun := m.funs[entry.Fun]
	if fun == nil {
		return nil, fmt.Errorf("the program has no function %s", entry.Fun)
	}
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *source.Failure:
			err = stop
		case *Trap:
			err = stop
		case runtime.Error:
			err = m.calls[len(m.calls)-1].trapf("malformed IR: %v", stop)
		case error:
			if err = stop; !errors.Is(stop, ErrTooMuchWork) {
				panic(stop)
			}
		default:
			panic(stop)
		}
		m.calls, m.passing, m.kernels = nil, nil, 0
	}()
	m.steps = 0
	if m.options.Count {
		m.meter = &meter{maxWork: m.options.MaxWork}
	}
	f := m.enter(fun)
	if err := f.passArguments(args); err != nil {
		return nil, err
	}
	f.bindPassed(fun.Params)
	f.run(fun.Body)
	return f.exportResults(), nil
}

func (m *Machine) enter(fun *function) *frame {
	var f *frame
	if last := len(fun.idle) - 1; last >= 0 {
		f, fun.idle = fun.idle[last], fun.idle[:last]
	} else {
		f = &frame{Machine: m, fun: fun, slots: make([]value, fun.Names+1)}
	}
	m.calls = append(m.calls, f)
	return f
}

// invoke runs a function on the values last passed, and passes its results.
func (m *Machine) invoke(name string) {
	if len(m.calls) >= m.options.MaxDepth {
		panic(m.failuref("%s", callstack.TooDeep(m.options.MaxDepth)))
	}
	f, mark := m.enter(m.funs[name]), m.meter.mark()
	f.bindPassed(f.fun.Params)
	if callstack.IsFull(len(m.calls)) {
		callstack.Continue(func() { f.run(f.fun.Body) })
	} else {
		f.run(f.fun.Body)
	}
	f.passOn(f.fun.Body, mark)
	clear(f.slots)
	f.stm = nil
	f.fun.idle = append(f.fun.idle, f)
	m.calls = m.calls[:len(m.calls)-1]
}

// global computes a constant when it is first read.
func (f *frame) global(name ir.Name) *value {
	g := &f.globals[-name]
	if !g.ready {
		kernels := f.kernels
		f.kernels = 0
		f.invoke(g.constant.Fun)
		f.kernels = kernels
		f.bindPassed(g.constant.Globals)
	}
	return &g.value
}

func (f *frame) pos() source.Pos {
	if f.stm == nil {
		return f.fun.Pos
	}
	return f.stm.Pos
}

func (f *frame) trapf(format string, args ...any) *Trap {
	return &Trap{Fun: f.fun.Name, Pos: f.pos(), Cause: fmt.Sprintf(format, args...)}
}

// shownCalls keeps the failure of a deep recursion readable.
const shownCalls = 24

func (m *Machine) failuref(format string, args ...any) *source.Failure {
	var pos source.Pos
	for _, f := range m.calls[max(0, len(m.calls)-shownCalls):] {
		pos = f.pos().CalledFrom(pos)
	}
	return &source.Failure{Message: fmt.Sprintf(format, args...), Pos: pos}
}
