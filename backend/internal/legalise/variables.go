package legalise

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// variable is what is known about a variable of the input.
type variable struct {
	decl imp.Decl
	// renamed is zero until the output mentions the variable, so that one which
	// only dead code uses, a shared block above all, is never declared.
	renamed imp.Name
	// value is its constant value at the statement being rewritten, if it has one.
	value prim.Value
}

// change records the value that a variable had before an assignment.
type change struct {
	name imp.Name
	was  prim.Value
}

// valueType is the type in which a variable of type t is held.
func valueType(t prim.Type) prim.Type {
	if t == prim.F16 {
		return prim.F32
	}
	return t
}

// storageType is the type in which an element of type t lies in memory.
func storageType(t prim.Type) prim.Type {
	if t == prim.F16 || t == prim.Bool {
		return t.Unsigned()
	}
	return t
}

// number gives a declaration the next name of the output.
func (f *function) number(decl imp.Decl) imp.Decl {
	f.names++
	if inArena(decl) {
		decl = imp.Decl{Hint: decl.Hint, Type: prim.I32}
	}
	decl.Name = f.names
	if decl.Space == imp.NoSpace {
		decl.Type = valueType(decl.Type)
	} else {
		decl.Type = storageType(decl.Type)
	}
	if decl.Space != imp.Device {
		f.needs.types[decl.Type] = true
	}
	return decl
}

// fresh declares a local of the output.
func (f *function) fresh(decl imp.Decl) imp.Name {
	f.locals = append(f.locals, f.number(decl))
	return f.names
}

func (f *function) temporary(t prim.Type) imp.Name { return f.fresh(imp.Decl{Type: t}) }

// rename returns the output's name for a variable of the input.
func (f *function) rename(name imp.Name) imp.Name {
	v := &f.vars[name]
	if v.renamed == 0 {
		v.renamed = f.fresh(v.decl)
	}
	return v.renamed
}

// target is rename for a variable that gets a value which is not a constant.
func (f *function) target(name imp.Name) imp.Name {
	f.learn(name, prim.Value{})
	return f.rename(name)
}

func (f *function) signature(decls []imp.Decl) []imp.Decl {
	legal := make([]imp.Decl, len(decls))
	for i, decl := range decls {
		legal[i] = f.number(decl)
		f.vars[decl.Name].renamed = legal[i].Name
	}
	return legal
}

// kernelParams is signature for a kernel, which gets a bool, an f16 or a type that the
// device lacks as its bits in a u32, and decodes it before anything else.
func (f *function) kernelParams(params []imp.Decl) []imp.Decl {
	legal := f.signature(params)
	for i, param := range params {
		if param.Space != imp.NoSpace || storageType(param.Type) == param.Type && !f.lacks(param.Type) {
			continue
		}
		legal[i].Type = prim.U32
		f.vars[param.Name].renamed = 0
		f.assign(f.rename(param.Name), f.decode(param.Type, prim.U32, imp.Var(legal[i].Name)))
	}
	return legal
}

// foldCounts makes constants of the sizes of the local blocks.
func (f *function) foldCounts() {
	for i, local := range f.locals {
		if local.Space == imp.Shared || local.Space == imp.Private {
			f.locals[i].Count = f.blockCount(local)
		}
	}
}

func (f *function) blockCount(block imp.Decl) imp.Expr {
	count, ok := constantOf(f.expr(block.Count))
	if !ok {
		f.fail(fmt.Errorf("the size of the block %q is not a constant", block.Hint))
	}
	// Neither API has empty arrays.
	return constant(prim.IntValue(prim.I64, max(count.Int(), 1)))
}

// learn records a variable's constant value, or with the zero Value that it has none.
func (f *function) learn(name imp.Name, value prim.Value) {
	if v := &f.vars[name]; v.value != value {
		f.changes = append(f.changes, change{name, v.value})
		v.value = value
	}
}

// tentatively rewrites code that may not run. It takes back what was learnt
// there, and also returns the variables concerned.
func (f *function) tentatively(body []imp.Stmt) (legal []imp.Stmt, changed []imp.Name) {
	mark := len(f.changes)
	legal = f.Collect(func() { f.stmts(body) })
	for i := len(f.changes) - 1; i >= mark; i-- {
		f.vars[f.changes[i].name].value = f.changes[i].was
		changed = append(changed, f.changes[i].name)
	}
	f.changes = f.changes[:mark]
	return legal, changed
}

func (f *function) forget(names ...imp.Name) {
	for _, name := range names {
		f.learn(name, prim.Value{})
	}
}

// forgetAssigned forgets the value of each variable that body may assign.
func (f *function) forgetAssigned(body []imp.Stmt) {
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *imp.Assign:
			f.forget(s.Var)
		case *imp.Call:
			f.forget(s.Results...)
		case *imp.Atomic:
			f.forget(s.Old)
		case *imp.Shuffle:
			f.forget(s.Var)
		case *imp.If:
			f.forgetAssigned(s.Then)
			f.forgetAssigned(s.Else)
		case *imp.For:
			f.forget(s.Var)
			f.forgetAssigned(s.Body)
		case *imp.Loop:
			f.forgetAssigned(s.Body)
		case *imp.Store, *imp.Break, *imp.Return, *imp.Barrier, *imp.Fence,
			*imp.Alloc, *imp.Release, *imp.FailureBlock, *imp.Launch, *imp.Copy, *imp.Upload, *imp.Raise, *imp.Trace, *imp.Pack:
		}
	}
}
