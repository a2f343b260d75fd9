package contract

import (
	"cmp"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// groupSize is that of all kernels here. Every device allows it.
const groupSize = 64

// value is an expression that knows its type.
type value struct {
	expr imp.Expr
	t    prim.Type
}

func constant(v prim.Value) value { return value{&imp.Const{Value: v}, v.Type} }
func i32(n int64) value           { return constant(prim.IntValue(prim.I32, n)) }

func where(c imp.Coordinate) value { return value{&imp.Where{Coordinate: c}, prim.I32} }
func localID() value               { return where(imp.LocalID) }
func threadID() value              { return where(imp.GroupID).times(where(imp.GroupSize)).plus(localID()) }

func apply(op prim.Op, t prim.Type, args ...value) value {
	return value{imp.Op(op, t, exprsOf(args)...), op.Result(t)}
}

func exprsOf(values []value) []imp.Expr {
	exprs := make([]imp.Expr, len(values))
	for i, v := range values {
		exprs[i] = v.expr
	}
	return exprs
}

func (v value) op(op prim.Op, w value) value { return apply(op, v.t, v, w) }
func (v value) plus(w value) value           { return v.op(prim.Add, w) }
func (v value) times(w value) value          { return v.op(prim.Mul, w) }
func (v value) below(w value) value          { return v.op(prim.Lt, w) }
func (v value) equals(w value) value         { return v.op(prim.Eq, w) }

func (v value) as(t prim.Type) value {
	return value{&imp.Convert{From: v.t, To: t, Value: v.expr}, t}
}

// name is that of a value which is a variable.
func (v value) name() imp.Name { return v.expr.(*imp.Ref).Var }

// at is an element of a block, which has the type of its elements.
func (v value) at(index value) imp.Address {
	return imp.Address{Block: v.name(), Type: v.t, Index: index.expr}
}

func (v value) load(index value) value { return value{&imp.Load{From: v.at(index)}, v.t} }

// viewed is a device block seen as one of other elements.
func (v value) viewed(t prim.Type) value { return value{v.expr, t} }

// kernel builds a kernel or a device function.
type kernel struct {
	name                    string
	params, results, locals []imp.Decl
	statics                 []imp.Static
	arenaBytes              imp.Expr
	body                    imp.Writer
	funs                    []*imp.Fun
	names                   imp.Name
	// size replaces groupSize, unless it is zero.
	size int64
}

func (k *kernel) finished() *imp.Kernel {
	return &imp.Kernel{Name: k.name, Params: k.params, Statics: k.statics, ArenaBytes: k.arenaBytes, Locals: k.locals, Body: k.body.Stmts}
}

func (k *kernel) specialise(info backend.Info) (*backend.Specialised, error) {
	var statics []int64
	for _, static := range k.statics {
		statics = append(statics, static.Typical)
	}
	built := k.finished()
	return backend.Specialise(&imp.Program{Kernels: []*imp.Kernel{built}, DeviceFuns: k.funs}, built, info, cmp.Or(k.size, groupSize), statics)
}

func (k *kernel) declare(list *[]imp.Decl, decl imp.Decl) value {
	k.names++
	decl.Name = k.names
	*list = append(*list, decl)
	return value{imp.Var(decl.Name), decl.Type}
}

func (k *kernel) param(t prim.Type) value  { return k.declare(&k.params, imp.Decl{Type: t}) }
func (k *kernel) result(t prim.Type) value { return k.declare(&k.results, imp.Decl{Type: t}) }
func (k *kernel) local(t prim.Type) value  { return k.declare(&k.locals, imp.Decl{Type: t}) }

func (k *kernel) block(t prim.Type) value {
	return k.declare(&k.params, imp.Decl{Space: imp.Device}).viewed(t)
}

func (k *kernel) scratch(space imp.Space, t prim.Type, count value) value {
	return k.declare(&k.locals, imp.Decl{Type: t, Space: space, Count: count.expr})
}

func (k *kernel) static(n int64) value {
	k.names++
	k.statics = append(k.statics, imp.Static{Name: k.names, Typical: n})
	return value{imp.Var(k.names), prim.I64}
}

func (k *kernel) emit(stmt imp.Stmt) { k.body.Emit(stmt) }

func (k *kernel) set(variable, to value) { k.emit(&imp.Assign{Var: variable.name(), Value: to.expr}) }

func (k *kernel) let(v value) value {
	variable := k.local(v.t)
	k.set(variable, v)
	return variable
}

func (k *kernel) store(block, index, v value) { k.emit(&imp.Store{To: block.at(index), Value: v.expr}) }

func (k *kernel) when(cond value, then func()) { k.choose(cond, then, func() {}) }

func (k *kernel) choose(cond value, then, otherwise func()) {
	k.emit(&imp.If{Cond: cond.expr, Then: k.body.Collect(then), Else: k.body.Collect(otherwise)})
}

func (k *kernel) count(from, to, step value, body func(i value)) {
	i := k.local(from.t)
	k.emit(&imp.For{Var: i.name(), From: from.expr, To: to.expr, Step: step.expr, Body: k.body.Collect(func() { body(i) })})
}

func (k *kernel) loop(body func()) { k.emit(&imp.Loop{Body: k.body.Collect(body)}) }
func (k *kernel) leaveLoop()       { k.emit(&imp.Break{}) }
func (k *kernel) leave()           { k.emit(&imp.Return{}) }
func (k *kernel) barrier()         { k.emit(&imp.Barrier{}) }

// atomic returns the old value. Only AtomicCompareExchange takes an expected one.
func (k *kernel) atomic(op imp.AtomicOp, at imp.Address, v value, expected ...value) value {
	old := k.local(at.Type)
	stmt := &imp.Atomic{Op: op, At: at, Value: v.expr, Old: old.name()}
	for _, e := range expected {
		stmt.Expected = e.expr
	}
	k.emit(stmt)
	return old
}

func (k *kernel) define(name string, write func(f *kernel)) {
	var f kernel
	write(&f)
	k.funs = append(k.funs, &imp.Fun{Name: name, Params: f.params, Results: f.results, Locals: f.locals, Body: f.body.Stmts})
}

func (k *kernel) call(name string, args []value, results ...value) {
	call := &imp.Call{Fun: name, Args: exprsOf(args)}
	for _, result := range results {
		call.Results = append(call.Results, result.name())
	}
	k.emit(call)
}
