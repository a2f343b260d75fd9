package lower

import (
	"cmp"
	"fmt"
	"math"

	"github.com/futhgo/futhgo/analysis/lastuse"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/tunables"
	"github.com/futhgo/futhgo/transform/lower/internal/code"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

func (l *lowerer) statement(stm *ir.Stm, dying lastuse.Stm) {
	for i := range stm.Results {
		l.bind(&stm.Results[i], build.Value{})
	}
	// scalar gives the only result its value, unless it is an array or a unit.
	scalar := func(compute func(t prim.Type) build.Value) {
		if result := &stm.Results[0]; result.Type.IsScalar() && result.Type.Elem != prim.Unit {
			l.bind(result, l.b.Let(result.Hint, compute(result.Type.Elem)))
		}
	}
	switch e := stm.Exp.(type) {
	case *ir.Identity:
		l.forward(&stm.Results[0], e.Value)
	case *ir.Opaque:
		l.forward(&stm.Results[0], e.Value)
	case *ir.Trace:
		l.trace(e)
		l.forward(&stm.Results[0], e.Value)
	case *ir.Apply:
		scalar(func(prim.Type) build.Value { return build.Op(e.Op, e.Type, l.values(e.Args)...) })
	case *ir.Convert:
		scalar(func(t prim.Type) build.Value { return l.value(e.Value).To(t) })
	case *ir.Bitcast:
		scalar(func(t prim.Type) build.Value { return l.value(e.Value).Bitcast(t) })
	case *ir.Assert:
		l.b.Assert(l.value(e.Cond), e.Message, l.values(e.Values))
	case *ir.Tunable:
		scalar(func(prim.Type) build.Value { return l.tunable(e) })
	case *ir.Threshold:
		scalar(func(prim.Type) build.Value { return l.b.Enough(l.useOf(e), l.value(e.Parallelism)) })
	case *ir.Capacity:
		scalar(func(prim.Type) build.Value { return build.Query(imp.Capacity) })
	case *ir.Coalesces:
		scalar(func(prim.Type) build.Value { return build.Has(imp.IsCPU).Not() })
	case *ir.Limit:
		scalar(func(prim.Type) build.Value { return l.limit(e.Of) })
	case *ir.SharedNeed:
		panic(fmt.Sprintf("%v: shared memory was not packed", l.b.Pos))
	case *ir.Arena:
		l.arena(e, stm.Results)
	case *ir.Carve:
		l.carve(&stm.Results[0], e)

	case *ir.If:
		l.branch(stm, e, dying)
	case *ir.For:
		l.forLoop(stm, e, dying)
	case *ir.While:
		l.whileLoop(stm, e, dying)
	case *ir.Fold:
		l.bindAll(stm.Results, l.row(e).Fold(l.b, l.operator(e.Ops...)))
	case *ir.Call:
		l.call(stm, e)

	case *ir.Alloc:
		l.alloc(&stm.Results[0], e.Count)
	case *ir.Obtainable:
		scalar(func(prim.Type) build.Value { return l.obtainable(e) })
	case *ir.LayoutOf:
		scalar(func(prim.Type) build.Value { return l.poly(l.array(e.Array).place.Part(e.Dim)) })
	case *ir.Index:
		scalar(func(prim.Type) build.Value { return l.b.Load(l.element(l.array(e.Array).slice(e.Slice))) })
	case *ir.FlatIndex, *ir.Rearrange, *ir.Reshape, *ir.Scratch, *ir.OpenAcc, *ir.CloseAcc, *ir.Receipt:
		// The place of the result says it all.
	case *ir.Update:
		l.write(arrayOf(&stm.Results[0]).slice(e.Slice), e.Value)
	case *ir.FlatUpdate:
		to, from := arrayOf(&stm.Results[0]), l.array(e.Value)
		l.copy(array{to.elem, from.shape, to.place.FlatSlice(e.Offset, e.Strides)}, from)
	case *ir.Contribute:
		l.contribute(e)
	case *ir.Manifest:
		l.copy(arrayOf(&stm.Results[0]), l.array(e.Array))
	case *ir.Replicate:
		if !l.isFillDeferred(stm.Results[0].Name) {
			l.write(arrayOf(&stm.Results[0]), e.Value)
		}
	case *ir.ArrayLit:
		l.arrayLit(arrayOf(&stm.Results[0]), e.Rows)
	case *ir.ArrayConst:
		l.arrayConst(arrayOf(&stm.Results[0]), e.Data)
	case *ir.Iota:
		l.iota(arrayOf(&stm.Results[0]), l.value(e.Start), l.value(e.Stride))
	case *ir.Concat:
		l.concat(arrayOf(&stm.Results[0]), e.Arrays)

	case *ir.SegMap:
		if !onlyPassesReceipts(stm, e) {
			l.parallel(func(l *lowerer) { l.segMap(stm, e) })
		}
	case *ir.OneThread:
		l.oneThread(e)
	case *ir.OneGroup:
		l.later(func(l *lowerer) { l.oneGroup(stm, e) })
	case *ir.SegScatter:
		l.parallel(func(l *lowerer) { l.segScatter(e) })
	case *ir.SegReduce:
		l.parallel(func(l *lowerer) { l.segReduce(stm, e) })
	case *ir.SegScan:
		l.parallel(func(l *lowerer) { l.segScan(stm, e) })
	case *ir.SegHist:
		l.parallel(func(l *lowerer) { l.segHist(e) })
	case *ir.Sweep, *ir.Scatter, *ir.Derivative, *ir.CustomAdjoint:
		panic(fmt.Sprintf("%v: a parallel construct was not extracted", l.b.Pos))
	}
}

// forward gives a result the value of an atom. On the host a block gets a
// variable of its own, since each name is released in its own time.
func (l *lowerer) forward(result *ir.Param, from ir.Atom) {
	v := l.value(from)
	if result.Type.IsBlock() && !l.b.OnDevice() {
		v = l.b.Var(result.Hint, v)
	}
	l.bind(result, v)
}

func (l *lowerer) alloc(result *ir.Param, count ir.Poly) {
	elem, _, _ := variableType(result.Type)
	if l.group != nil && l.group.registers[result.Name] != nil {
		return
	}
	if l.b.OnDevice() {
		size, constant := count.Int()
		if !constant || result.Type.Space != ir.Private {
			panic(fmt.Sprintf("%v: a thread allocates %s", l.b.Pos, ir.Print(result.Type)))
		}
		if result.Type.Elem != prim.Unit {
			l.bind(result, l.b.Private(result.Hint, elem, build.Int(size)))
		}
		return
	}
	factors := []build.Value{l.poly(count)}
	switch {
	case result.Type.Elem == prim.Unit:
		factors[0] = build.Int(0)
	case len(count.Terms) == 1:
		factors = l.factors(count.Terms[0])
	}
	l.bind(result, l.b.Alloc(result.Hint, elem, factors...))
}

func (l *lowerer) tunable(e *ir.Tunable) build.Value {
	use := tunables.Use{Tunable: imp.Tunable{Name: e.Name, Kind: imp.UserSize}}
	if !l.b.OnDevice() {
		return l.b.Setting(use, l.value(e.Default))
	}
	if !l.b.InKernel() {
		panic(fmt.Sprintf("%v: a device function reads a tuning parameter", l.b.Pos))
	}
	// Only the host knows the setting, and only the thread may know the default.
	unset := build.Int(math.MinInt64)
	var setting build.Value
	l.b.BeforeLaunch(func() { setting = l.b.Setting(use, unset) })
	return setting.Eq(unset).Select(l.value(e.Default), setting)
}

// limit leaves room for the shared memory that the array IR does not know of.
func (l *lowerer) limit(of ir.Resource) build.Value {
	if of == ir.Threads {
		return build.Query(imp.MaxGroupSize)
	}
	var reserved int64
	if l.options.KernelsFail {
		reserved += code.AbortFlagBytes
	}
	if l.mayHaveSolo() {
		reserved += kernels.MailboxBytes
	}
	return build.Query(imp.MaxSharedBytes).Plus(-reserved)
}

func (l *lowerer) useOf(e *ir.Threshold) tunables.Use {
	kinds := [...]imp.TunableKind{ir.Outer: imp.OuterThreshold, ir.Intra: imp.IntraThreshold, ir.Steps: imp.StepsThreshold}
	t := imp.Tunable{Name: e.Name, Kind: kinds[e.Version], Needless: l.needless[e.Name], HidesIntra: e.HidesIntra}
	return tunables.Use{Tunable: t, Role: cmp.Or(e.Role, e.Version.String())}
}

func (l *lowerer) trace(e *ir.Trace) {
	if l.b.OnDevice() {
		return
	}
	if !l.isArray(e.Value) {
		v := l.value(e.Value)
		if !v.Exists() {
			v = build.Const(ir.UnitAtom().Const)
		}
		l.b.Emit(&imp.Trace{Label: e.Label, Value: v.Expr})
		return
	}
	from := l.array(e.Value.Name)
	l.withRowMajor(from, func(staging array) {
		l.copy(staging, from)
		address := l.element(staging).Address()
		address.Type = from.elem
		l.b.Emit(&imp.Trace{Label: e.Label, From: address, Shape: build.Exprs(l.values(from.shape))})
	})
}
