package legalise

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// variable is what is known about a variable of the input.
type variable struct {
	decl *imp.Decl
	// renamed does not exist until the output mentions the variable, so that one which
	// only dead code uses, a shared block above all, is never declared.
	renamed Value
	// value is its constant value at the statement being rewritten, if it has one.
	value prim.Value
}

// change records the value that a variable had before an assignment.
type change struct {
	name imp.Name
	was  prim.Value
}

// storageType is the type in which an element of type t lies in memory.
func storageType(t prim.Type) prim.Type {
	if t == prim.F16 || t == prim.Bool {
		return t.Unsigned()
	}
	return t
}

// legalDecl returns the declaration that a variable of the input has in the output.
func legalDecl(decl imp.Decl) imp.Decl {
	switch {
	case inArena(decl):
		return imp.Decl{Hint: decl.Hint, Type: prim.I32}
	case decl.Space != imp.NoSpace:
		decl.Type = storageType(decl.Type)
	case decl.Type == prim.F16:
		decl.Type = prim.F32
	}
	return decl
}

// rename returns the output's variable for one of the input.
func (f *function) rename(name imp.Name) Value {
	v := &f.vars[name]
	if !v.renamed.Exists() {
		v.renamed = f.DeclareAs(legalDecl(*v.decl))
	}
	return v.renamed
}

// target is rename for a variable that gets a value which is not a constant.
func (f *function) target(name imp.Name) Value {
	f.learn(name, prim.Value{})
	return f.rename(name)
}

// kernelParams declares the parameters of a kernel. It gets a bool, an f16 or a type that
// the device lacks as its bits in a u32, and decodes it before anything else.
func (f *function) kernelParams(params []imp.Decl) {
	encoded := make([]Value, len(params))
	for i, param := range params {
		if param.Space == imp.NoSpace && (storageType(param.Type) != param.Type || f.lacks(param.Type)) {
			encoded[i] = f.Param(param.Hint, prim.U32, imp.NoSpace)
		} else {
			f.vars[param.Name].renamed = f.ParamAs(legalDecl(param))
		}
	}
	for i, param := range params {
		if encoded[i].Exists() {
			f.Set(f.rename(param.Name), f.decode(param.Type, encoded[i]))
		}
	}
}

// foldCounts makes constants of the sizes of the blocks.
func (f *function) foldCounts() {
	for i, decl := range f.Decls {
		if decl.Space == imp.Shared || decl.Space == imp.Private {
			count := f.blockCount(decl)
			f.Decls[i].Count = count
		}
	}
}

func (f *function) blockCount(block imp.Decl) imp.Expr {
	count, ok := f.expr(block.Count).Constant()
	if !ok {
		f.fail(fmt.Errorf("the size of the block %q is not a constant", block.Hint))
	}
	// Neither API has empty arrays.
	return imp.Int(prim.I64, max(count.Int(), 1))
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
	eachAssigned(body, func(name imp.Name) { f.forget(name) })
}

func eachAssigned(body []imp.Stmt, visit func(imp.Name)) {
	// Outside its expressions and addresses, a statement mentions a variable only to assign it.
	w := imp.Walker{
		OnExpr:    func(imp.Expr) bool { return false },
		OnAddress: func(imp.Address) bool { return false },
		OnUse:     visit,
	}
	w.StmtList(body)
}
