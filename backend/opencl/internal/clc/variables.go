package clc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// function writes the body of a kernel or a device function.
type function struct {
	*unit
	vars []variable
	// returned follows the word "return".
	returned    string
	indent      int
	depth       int // of the expression being written
	temporaries int
}

type variable struct {
	*imp.Decl
	name string
	// declaredAt is the statement that gives the variable its first value, if all
	// other mentions follow it in its block. Otherwise it is declared at the top.
	declaredAt imp.Stmt
	// scope is the block of that statement, and is nil until a mention.
	scope *scope
}

type scope struct{ closed bool }

func (u *unit) newFunction(body []imp.Stmt, params []imp.Decl, decls []*imp.Decl) *function {
	f := &function{unit: u, vars: make([]variable, len(decls))}
	identifiers := map[string]string{}
	for i, decl := range decls {
		if identifiers[decl.Hint] == "" {
			identifiers[decl.Hint] = identifier(decl.Hint)
		}
		f.vars[i] = variable{Decl: decl, name: identifiers[decl.Hint] + "_" + strconv.Itoa(int(decl.Name))}
	}
	f.vars[backend.Arena] = variable{Decl: &imp.Decl{Space: imp.Shared}, name: arenaName}
	for _, param := range params {
		f.mention(param.Name)
	}
	f.findScopes(body, &scope{})
	return f
}

func (f *function) mention(name imp.Name) {
	if v := &f.vars[name]; v.scope == nil || v.scope.closed {
		v.scope, v.declaredAt = &scope{}, nil
	}
}

func (f *function) findScopes(body []imp.Stmt, block *scope) {
	reads := imp.Walker{OnUse: f.mention}
	assigns := func(name imp.Name, stmt imp.Stmt, block *scope) {
		if v := &f.vars[name]; v.scope == nil {
			v.scope, v.declaredAt = block, stmt
		}
		f.mention(name)
	}
	for _, stmt := range body {
		switch s := stmt.(type) { // partial
		case *imp.Assign:
			reads.Expr(s.Value)
			assigns(s.Var, s, block)
		case *imp.If:
			reads.Expr(s.Cond)
			f.findScopes(s.Then, &scope{})
			f.findScopes(s.Else, &scope{})
		case *imp.For:
			reads.ExprList([]imp.Expr{s.From, s.To, s.Step})
			inner := &scope{}
			assigns(s.Var, s, inner)
			f.findScopes(s.Body, inner)
		case *imp.Loop:
			f.findScopes(s.Body, &scope{})
		default:
			reads.Stmt(s)
		}
	}
	block.closed = true
}

var typeNames = [prim.F64 + 1]string{
	prim.Bool: "bool", prim.I8: "char", prim.I16: "short", prim.I32: "int", prim.I64: "long",
	prim.U8: "uchar", prim.U16: "ushort", prim.U32: "uint", prim.U64: "ulong", prim.F32: "float", prim.F64: "double",
}

func (p *Program) typeName(t prim.Type) string {
	if typeNames[t] == "" {
		panic(fmt.Sprintf("clc: a specialised kernel holds the type %v", t))
	}
	if t == prim.F64 {
		p.enable("cl_khr_fp64")
	}
	return typeNames[t]
}

var spaceNames = [...]string{imp.Device: "__global", imp.Shared: "__local", imp.Private: "__private"}

// qualifiers are those of the elements of a block in a space.
func (u *unit) qualifiers(space imp.Space) string {
	if space == imp.Device && u.coherent || space == imp.Shared && u.VolatileShared && u.groupSize > 1 {
		return spaceNames[space] + " volatile"
	}
	return spaceNames[space]
}

// pointerType is exempt from C's rule that memory is read as the type it was
// written with, since a block may be seen as several.
func (u *unit) pointerType(space imp.Space, t prim.Type) string {
	if typeNames[t] == "" {
		t = prim.U8
	}
	element := u.helper("stored_"+t.String(), "typedef %s __attribute__((may_alias)) stored_%v;", u.typeName(t), t)
	return u.qualifiers(space) + " " + element + " *"
}

func (f *function) declaredType(decl imp.Decl) string {
	if decl.Space == imp.Device {
		return f.pointerType(imp.Device, decl.Type)
	}
	return f.valueType(decl.Type, decl.Vector)
}

func declarator(typeName, name string) string {
	if strings.HasSuffix(typeName, "*") {
		return typeName + name
	}
	return typeName + " " + name
}

func (f *function) declaration(name imp.Name) string {
	return declarator(f.declaredType(*f.vars[name].Decl), f.vars[name].name)
}

func (f *function) parameters(params []imp.Decl, more ...string) string {
	declarations := make([]string, len(params))
	for i, param := range params {
		if declarations[i] = f.declaration(param.Name); param.Count != nil {
			declarations[i] = fmt.Sprintf("%s %s *%s", f.qualifiers(param.Space), f.typeName(param.Type), f.vars[param.Name].name)
		}
	}
	declarations = append(declarations, more...)
	switch list := strings.Join(declarations, ", "); {
	case list == "":
		return "void"
	case len(list) < 80:
		return list
	default:
		return "\n    " + strings.Join(declarations, ",\n    ")
	}
}

// declareLocals starts scalars at zero. The IR may carry an unset value along
// and ignore it, where a C compiler would assume that the path is never taken.
func (f *function) declareLocals(locals []imp.Decl) {
	for _, local := range locals {
		switch {
		case local.Space == imp.Shared || local.Space == imp.Private:
			f.line("%s %s[%d];", f.qualifiers(local.Space), f.declaration(local.Name), local.Count.(*imp.Const).Value.Int())
		case f.vars[local.Name].declaredAt == nil:
			f.line("%s = 0;", f.declaration(local.Name))
		}
	}
}

// target is the left side of an assignment that stmt makes.
func (f *function) target(name imp.Name, stmt imp.Stmt) string {
	v := &f.vars[name]
	if v.declaredAt == stmt {
		// One node may stand at several places, of which only the first declares.
		v.declaredAt = nil
		return f.declaration(name)
	}
	return v.name
}
