package interp

import (
	"fmt"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// run executes the statements of a body, whose results the caller then reads.
func (f *frame) run(body *ir.Body) {
	if f.steps += int64(len(body.Stms)) + 1; f.options.MaxSteps > 0 && f.steps > f.options.MaxSteps {
		panic(f.trapf("it has not ended after %d steps", f.options.MaxSteps))
	}
	f.meter.operate(len(body.Stms) + 1)
	outer := f.stm
	for _, stm := range body.Stms {
		f.stm = stm
		f.execute(stm)
	}
	f.stm = outer
}

// execute only dispatches, so that recursion takes little of Go's stack.
func (f *frame) execute(stm *ir.Stm) {
	results := stm.Results
	switch e := stm.Exp.(type) {
	case *ir.Apply:
		f.yield(f.apply(e))
	case *ir.Convert:
		f.yield(unlessPoison(prim.Convert, results[0].Type.Elem, f.scalar(e.Value)))
	case *ir.Bitcast:
		f.yield(unlessPoison(prim.Bitcast, results[0].Type.Elem, f.scalar(e.Value)))
	case *ir.Identity:
		f.bind(&results[0], f.value(e.Value))
	case *ir.Opaque:
		f.bind(&results[0], f.value(e.Value))
	case *ir.Trace:
		f.trace(e, &results[0])
	case *ir.Assert:
		f.assert(e)
	case *ir.Tunable:
		f.yieldInt(f.setting(e.Name, f.int(e.Default)))
	case *ir.Threshold:
		f.yield(prim.BoolValue(f.int(e.Parallelism) >= f.threshold(e)))
	case *ir.Coalesces:
		f.yield(prim.BoolValue(true))
	case *ir.Capacity:
		f.yieldInt(f.options.Capacity)
	case *ir.Limit:
		f.yieldInt(groupLimits[e.Of])
	case *ir.SharedNeed:
		f.yieldInt(0)

	case *ir.If:
		f.branch(e, results)
	case *ir.For:
		f.forLoop(e, results)
	case *ir.While:
		f.whileLoop(e, results)
	case *ir.Call:
		f.pass(e.Args)
		f.invoke(e.Fun)
		f.bindPassed(results)

	case *ir.Index:
		f.index(e, &results[0])
	case *ir.Update:
		f.update(e, &results[0])
	case *ir.FlatIndex:
		f.flatIndex(e, &results[0])
	case *ir.FlatUpdate:
		f.flatUpdate(e, &results[0])
	case *ir.Rearrange:
		f.rearrange(e, &results[0])
	case *ir.Reshape:
		f.reshape(e, &results[0])
	case *ir.Manifest:
		f.copy(f.fresh(&results[0]), f.array(e.Array))
	case *ir.ArrayLit:
		f.arrayLit(e, f.fresh(&results[0]))
	case *ir.ArrayConst:
		f.arrayConst(e, f.fresh(&results[0]))
	case *ir.Iota:
		f.iota(e, f.fresh(&results[0]))
	case *ir.Replicate:
		f.replicate(e, f.fresh(&results[0]))
	case *ir.Scratch:
		f.fresh(&results[0]).store.poison()
	case *ir.Concat:
		f.concat(e, f.fresh(&results[0]))
	case *ir.Alloc:
		f.alloc(e, &results[0])
	case *ir.Obtainable:
		f.obtainable(e)
	case *ir.Arena:
		f.pack(e, results)
	case *ir.Carve:
		f.carve(e, &results[0])
	case *ir.LayoutOf:
		f.layoutOf(e)

	case *ir.OpenAcc:
		f.bind(&results[0], f.value(ir.Var(e.Array)))
	case *ir.CloseAcc:
		f.bind(&results[0], f.value(ir.Var(e.Array)))
	case *ir.Contribute:
		f.contribute(e)
	case *ir.Receipt:
		f.yield(prim.Value{Type: prim.Unit})

	case *ir.Derivative:
		f.mustBeCounting()
		f.priceDerivative(e, results)
	case *ir.CustomAdjoint:
		f.mustBeCounting()
		f.applyBody(e.Args, e.Params, e.Body, results)

	case *ir.Sweep:
		f.sweep([]ir.Axis{e.Axis}, e.Scans, e.Reduces, e.Body, results)
	case *ir.Fold:
		f.sweep([]ir.Axis{e.Axis}, nil, e.Ops, e.Body, results)
	case *ir.Scatter:
		f.scatter([]ir.Axis{e.Axis}, nil, e.Targets, e.Body, results)
	case *ir.SegMap:
		f.kernel(func() { f.segMap(e, results) })
	case *ir.OneThread, *ir.OneGroup:
		f.kernel(func() { f.arm(ir.ParallelOf(e).Body, results) })
	case *ir.SegReduce:
		f.spoil(e.Scratch)
		f.kernel(func() { f.sweep(e.Space, nil, e.Ops, e.Body, results) })
	case *ir.SegScan:
		f.kernel(func() { f.sweep(e.Space, e.Ops, nil, e.Body, results) })
	case *ir.SegScatter:
		f.kernel(func() { f.scatter(e.Space, e.Workers, e.Targets, e.Body, results) })
	case *ir.SegHist:
		f.spoil(e.Scratch)
		f.kernel(func() { f.scatter(e.Space, nil, e.Targets, e.Body, results) })
	}
}

func (f *frame) mustBeCounting() {
	if f.meter == nil {
		panic(f.trapf("a program must be differentiated before it runs"))
	}
}

// yield binds the running statement's one scalar result.
func (f *frame) yield(v prim.Value) { f.slots[f.stm.Results[0].Name].scalar = v }

func (f *frame) yieldInt(n int64) { f.yield(prim.Value{Bits: uint64(n), Type: prim.I64}) }

func (f *frame) apply(e *ir.Apply) prim.Value {
	var args [3]prim.Value
	poisoned := false
	for i := range e.Args {
		args[i] = f.scalar(e.Args[i])
		poisoned = poisoned || args[i].Type == 0
	}
	if poisoned && (e.Op != prim.Select || args[0].Type == 0) {
		return prim.Value{}
	}
	return prim.Eval(e.Op, e.Type, args[:len(e.Args)]...)
}

func unlessPoison(change func(prim.Type, prim.Value) prim.Value, to prim.Type, v prim.Value) prim.Value {
	if v.Type == 0 {
		return v
	}
	return change(to, v)
}

func (f *frame) setting(name string, fallback int64) int64 {
	if n, ok := f.options.Tunables[name]; ok {
		return n
	}
	return fallback
}

func (f *frame) threshold(e *ir.Threshold) int64 {
	if e.Version == ir.Steps {
		return f.setting(e.Name, max(f.options.DefaultThreshold, imp.DefaultSteps))
	}
	return f.setting(e.Name, f.options.DefaultThreshold)
}

func (f *frame) trace(e *ir.Trace, result *ir.Param) {
	v := f.value(e.Value)
	if f.kernels == 0 {
		// A trace that cannot be written is no reason to stop the program.
		_, _ = fmt.Fprintf(f.options.Trace, "%s: %s\n", e.Label, f.text(v))
	}
	f.bind(result, v)
}

func (f *frame) assert(e *ir.Assert) {
	if f.defined(f.scalar(e.Cond)).Bool() {
		f.yield(prim.Value{Type: prim.Unit})
		return
	}
	values := make([]prim.Value, len(e.Values))
	for i, a := range e.Values {
		values[i] = f.defined(f.scalar(a))
	}
	panic(f.failuref("%s", prim.FormatMessage(e.Message, values)))
}

func (f *frame) branch(e *ir.If, results []ir.Param) {
	if f.defined(f.scalar(e.Cond)).Bool() {
		f.arm(e.Then, results)
	} else {
		f.arm(e.Else, results)
	}
}

func (f *frame) arm(arm *ir.Body, results []ir.Param) {
	f.run(arm)
	for i, a := range arm.Results {
		f.bind(&results[i], f.value(a))
	}
}

func (f *frame) forLoop(e *ir.For, results []ir.Param) {
	trips := f.defined(f.scalar(e.Trips))
	count := trips.Bits
	if trips.Type.IsSigned() && trips.Int() < 0 {
		count = 0
	}
	f.pass(e.Init)
	mark := f.meter.mark()
	for i := range count {
		f.bindPassed(e.State)
		f.slots[e.Index.Name].scalar = prim.Value{Bits: i, Type: trips.Type}
		f.run(e.Body)
		f.passOn(e.Body, mark)
	}
	f.bindPassed(results)
}

func (f *frame) whileLoop(e *ir.While, results []ir.Param) {
	f.pass(e.Init)
	mark := f.meter.mark()
	for f.defined(f.passing[len(f.passing)-len(e.State)+e.Cond].scalar).Bool() {
		f.bindPassed(e.State)
		f.run(e.Body)
		f.passOn(e.Body, mark)
	}
	f.bindPassed(results)
}

// alloc takes a negative count as zero, since an allocation may run ahead of the
// check on its size. Any access to such a block traps.
func (f *frame) alloc(e *ir.Alloc, result *ir.Param) {
	block := f.newArray(result.Type.Elem, []int64{max(0, f.poly(e.Count))})
	block.store.poison()
	block.store.blank = true
	if result.Type.Space == ir.Device {
		f.meter.hold(block.store)
	}
	if result.Type.Space == ir.Private && f.point == wholeGroup {
		block.store.owned = map[int64]*store{}
	}
	f.slots[result.Name].array = block
}

func (f *frame) obtainable(e *ir.Obtainable) {
	bytes := 0.0
	for _, term := range e.Count.Terms {
		product := float64(term.Coeff) * float64(e.Elem.Size())
		for _, factor := range term.Factors {
			product *= float64(f.int(factor))
		}
		bytes += product
	}
	f.yield(prim.BoolValue(bytes <= maxArrayBytes))
}

func (f *frame) layoutOf(e *ir.LayoutOf) {
	if home := &f.array(e.Array).home; e.Dim < 0 {
		f.yieldInt(home.offset)
	} else {
		f.yieldInt(home.strides[e.Dim])
	}
}
