package check

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// place is a kind of code.
type place uint8

const (
	hostFunction place = iota
	deviceFunction
	kernelBody
)

// role says why a variable is there.
type role uint8

const (
	local role = iota
	parameter
	static
)

type variable struct {
	imp.Decl
	role role
	// pinned counts the loops around the present statement whose range depends on the variable.
	pinned int
}

// scope is one function or kernel.
type scope struct {
	place     place
	variables map[imp.Name]*variable
	loopDepth int
	// returns and synchronises record a Return, and a Barrier or Shuffle.
	returns, synchronises bool
}

// valueType is the type of a scalar or a block variable.
type valueType struct {
	elem  prim.Type
	space imp.Space
	// fixed marks a block that is declared with its size, as opposed to a pointer.
	fixed  bool
	vector bool
}

func typeOf(decl imp.Decl) valueType {
	return valueType{decl.Type, decl.Space, decl.Count != nil, decl.Vector}
}

func (t valueType) isBlock() bool { return t.space != imp.NoSpace }

func (t valueType) String() string {
	if t.isBlock() {
		return fmt.Sprintf("a %v block", t.space)
	}
	if t.vector {
		return "a vector of " + t.elem.String()
	}
	return t.elem.String()
}

func nameOf(name imp.Name) string { return imp.Print(imp.Var(name)) }

func (c *checker) enter(in string, p place, code imp.Node) {
	c.in, c.stmt, c.scope = in, nil, scope{place: p, variables: map[imp.Name]*variable{}}
	stage, where := imp.OnDevice, "device"
	if p == hostFunction {
		stage, where = imp.OnHost, "host"
	} else if c.device != nil {
		stage = imp.Specialised
	}
	node := imp.Illegal(code, stage)
	c.require(node == "", "%s has no place in %s code", node, where)
}

func (c *checker) fun(fun *imp.Fun, p place) {
	if p == hostFunction {
		c.enter("function "+fun.Name, p, fun)
	} else {
		c.enter("device function "+fun.Name+c.calledBy, p, fun)
	}
	c.declare(parameter, fun.Params)
	c.declare(local, slices.Concat(fun.Results, fun.Locals))
	c.body(fun.Body)
}

func (c *checker) kernel(kernel *imp.Kernel) {
	c.enter("kernel "+kernel.Name, kernelBody, kernel)
	c.hasArena = kernel.ArenaBytes != nil
	c.require(c.device == nil || len(kernel.Statics) == 0, "a specialised kernel has statics")
	for _, s := range kernel.Statics {
		c.declare(static, []imp.Decl{{Name: s.Name, Type: prim.I64}})
	}
	c.declare(parameter, kernel.Params)
	c.declare(local, kernel.Locals)
	if c.hasArena {
		c.size("the arena", kernel.ArenaBytes)
	}
	c.body(kernel.Body)
	c.require(!c.returns || !c.synchronises, "a thread may return while others wait for it at a barrier")
}

func (c *checker) declare(r role, decls []imp.Decl) {
	for _, decl := range decls {
		name := nameOf(decl.Name)
		c.require(decl.Name > 0, "%s is not a local name", name)
		c.require(c.variables[decl.Name] == nil, "%s is declared twice", name)
		c.variables[decl.Name] = &variable{Decl: decl, role: r}
		inArena := decl.Space == imp.Shared && decl.Count == nil
		c.require(decl.Offset == nil || inArena && r == local && c.place == kernelBody, "%s has an offset, but is no kernel's block in the arena", name)
		switch decl.Space {
		case imp.NoSpace:
			c.require(decl.Count == nil, "the scalar %s has a count", name)
			c.scalarType(decl.Type)
			c.require(c.device == nil || decl.Type != prim.Bool || r != parameter || c.place != kernelBody, "the parameter %s is a bool", name)
		case imp.Device:
			c.require(decl.Count == nil, "the device block %s has a count", name)
		case imp.Shared, imp.Private:
			c.onChipBlock(name, r, decl)
		}
	}
}

// onChipBlock checks the declaration of a shared or private block.
func (c *checker) onChipBlock(name string, r role, decl imp.Decl) {
	c.require(c.place != hostFunction, "the host has the %v block %s", decl.Space, name)
	c.require(c.place != kernelBody || r == local, "the parameter %s is a %v block", name, decl.Space)
	if decl.Count != nil {
		c.require(decl.Space == imp.Private || c.place == kernelBody || r == parameter, "a device function has the shared block %s", name)
		c.elementType(decl.Type)
		c.size(name, decl.Count)
		return
	}
	c.require(decl.Space == imp.Shared, "the private block %s has no count", name)
	c.require(c.device == nil, "%s still points into the arena", name)
	c.require(c.place != kernelBody || c.hasArena, "%s is in the arena, but the kernel has none", name)
	if decl.Offset != nil {
		c.index(decl.Offset)
		c.require(c.dependsOnly(decl.Offset, parameter, static), "the offset of %s is not fixed at the launch", name)
	}
}

// size checks the size of a block or an arena, which must be known when the kernel is built.
func (c *checker) size(of string, e imp.Expr) {
	c.expect(prim.I64, e)
	c.require(c.dependsOnly(e, static), "the size of %s is not a constant of the kernel", of)
	if c.device != nil {
		count, known := e.(*imp.Const)
		c.require(known && count.Value.Int() > 0, "the size of %s is not a positive constant", of)
	}
}

// dependsOnly reports whether an expression is the same for all threads, and reads only
// variables in these roles.
func (c *checker) dependsOnly(e imp.Expr, roles ...role) bool {
	only := true
	w := imp.Walker{
		OnUse:   func(name imp.Name) { only = only && slices.Contains(roles, c.lookup(name).role) },
		OnLoad:  func(*imp.Load) bool { only = false; return false },
		OnWhere: func(e *imp.Where) bool { only = only && e.Coordinate == imp.GroupSize; return false },
	}
	w.Expr(e)
	return only
}

func (c *checker) lookup(name imp.Name) *variable {
	if global, ok := c.globals[name]; ok {
		c.require(c.place == hostFunction, "device code reads the global %s", nameOf(name))
		return &variable{Decl: global}
	}
	v := c.variables[name]
	if v == nil {
		c.fail("%s is not declared", nameOf(name))
	}
	return v
}

// assign checks that a variable can be given a value of some type.
func (c *checker) assign(name imp.Name, t valueType) {
	switch v := c.lookup(name); {
	case name < 0:
		c.fail("the global %s is assigned", nameOf(name))
	case v.role != local && c.place == kernelBody:
		c.fail("the kernel assigns its parameter %s", nameOf(name))
	case v.pinned > 0:
		c.fail("%s is assigned in a loop whose range depends on it", nameOf(name))
	default:
		c.assignable(typeOf(v.Decl), t)
	}
}

// assignable lets a pointer take a block of any elements.
func (c *checker) assignable(to, from valueType) {
	c.require(!to.fixed && !from.fixed, "a block of a fixed size is assigned")
	c.require(to.space == from.space && (to.isBlock() || to == from), "got %v where %v is needed", from, to)
}
