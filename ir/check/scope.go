package check

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// typer checks the scopes, types and places of one function.
type typer struct {
	*unit
	site
	needs
	locals []local
	scope  []ir.Name
	// kernel is the one around the statement at hand, if any.
	kernel ir.Exp
	// layouts has what each result of a LayoutOf stands for.
	layouts map[ir.Name]ir.Poly
}

type local struct {
	param   *ir.Param
	visible bool
	// open marks an accumulator, or a part of one.
	open bool
}

func (u *unit) checkTypes(fun *ir.Fun) *needs {
	c := &typer{unit: u, site: site{fun: fun.Name}, locals: make([]local, fun.Names+1), layouts: map[ir.Name]ir.Poly{}}
	if illegal := ir.Illegal(fun, u.stage); illegal != "" {
		c.failf("%s has no place at the %v stage", illegal, u.stage)
	}
	c.attributes(fun.Attrs)
	for i := range fun.Params {
		c.declare(&fun.Params[i])
	}
	c.nested(func() {
		for i := range fun.Results {
			c.declare(&fun.Results[i])
		}
	})
	c.nested(func() { c.receive("result", fun.Results, c.body(fun.Body), substitution{}) })
	return &c.needs
}

// nested ends the scope of what inside declares.
func (c *typer) nested(inside func()) {
	outer := len(c.scope)
	inside()
	for _, name := range c.scope[outer:] {
		c.locals[name].visible = false
	}
	c.scope = c.scope[:outer]
}

func (c *typer) declare(p *ir.Param) {
	switch {
	case p.Name <= 0 || int(p.Name) >= len(c.locals):
		c.failf("%s is not among the function's %d local names", nameOf(p), len(c.locals)-1)
	case c.locals[p.Name].param != nil:
		c.failf("%s is bound twice", nameOf(p))
	case p.Unique && c.stm != nil:
		c.failf("%s is marked unique outside a function's signature", nameOf(p))
	}
	c.wellFormed(p)
	c.locals[p.Name] = local{param: p, visible: true}
	c.scope = append(c.scope, p.Name)
}

func (c *typer) declareAll(params []ir.Param) {
	for i := range params {
		c.declare(&params[i])
	}
}

func (c *typer) declareScalar(p *ir.Param, t prim.Type) {
	c.expect(p, ir.Scalar(t))
	c.declare(p)
}

func (c *typer) wellFormed(p *ir.Param) {
	switch t := p.Type; {
	case t.Elem == 0:
		c.failf("%s has no type", nameOf(p))
	case t.IsBlock() && t.IsArray():
		c.failf("the block %s has a shape", nameOf(p))
	}
	for _, size := range p.Type.Shape {
		c.want("a size", size, prim.I64)
	}
	c.wellPlaced(p)
}

func (c *typer) lookup(name ir.Name) *ir.Param {
	if name < 0 && c.unit.globals[name] != nil {
		c.needs.globals = append(c.needs.globals, name)
		return c.unit.globals[name]
	}
	if name <= 0 || int(name) >= len(c.locals) || c.locals[name].param == nil {
		c.failf("%s is used but not bound", ir.Print(ir.Var(name)))
	}
	if !c.locals[name].visible {
		c.failf("%s is used outside its scope", nameOf(c.locals[name].param))
	}
	return c.locals[name].param
}

func (c *typer) callee(name string) *ir.Fun {
	if c.unit.funs[name] == nil {
		c.failf("there is no function %q", name)
	}
	c.needs.funs = append(c.needs.funs, name)
	return c.unit.funs[name]
}

func (c *typer) typeOf(a ir.Atom) ir.Type {
	if a.IsVar() {
		return c.lookup(a.Name).Type
	}
	if a.Const.Type == 0 {
		c.failf("an operand is missing")
	}
	return ir.Scalar(a.Const.Type)
}

// value is the type of a scalar or an array.
func (c *typer) value(a ir.Atom) ir.Type {
	t := c.typeOf(a)
	if t.IsBlock() {
		c.failf("the block %s is used as a value", c.show(a))
	}
	return t
}

func (c *typer) scalar(a ir.Atom) prim.Type {
	t := c.typeOf(a)
	if !t.IsScalar() {
		c.failf("%s has type %s, but must be a scalar", c.show(a), ir.Print(t))
	}
	return t.Elem
}

func (c *typer) array(name ir.Name) *ir.Param {
	p := c.lookup(name)
	if !p.Type.IsArray() {
		c.failf("%s has type %s, but must be an array", nameOf(p), ir.Print(p.Type))
	}
	return p
}

func (c *typer) show(a ir.Atom) string {
	if a.IsVar() {
		return nameOf(c.lookup(a.Name))
	}
	return ir.Print(a)
}

func (c *typer) want(role string, a ir.Atom, t prim.Type) { c.wantType(role, a, ir.Scalar(t)) }

func (c *typer) wantType(role string, a ir.Atom, want ir.Type) {
	if have := c.typeOf(a); !have.Same(want) {
		c.failf("%s has type %s, but as %s must have %s", c.show(a), ir.Print(have), role, ir.Print(want))
	}
}

// expect checks the type that a binder states.
func (c *typer) expect(p *ir.Param, t ir.Type) {
	if !p.Type.Same(t) {
		c.failf("%s is said to have type %s, but has %s", nameOf(p), ir.Print(p.Type), ir.Print(t))
	}
}

func (c *typer) count(what string, have, want int) {
	if have != want {
		c.failf("expected %d %s, found %d", want, what, have)
	}
}

// substitution holds the values of the sizes and blocks among some binders.
type substitution map[ir.Name]ir.Atom

// receive checks values against the binders that they are passed to.
func (c *typer) receive(role string, binders []ir.Param, values []ir.Atom, known substitution) {
	c.receiveBlocks(role, binders, values, known, false)
}

// receiveBlocks is receive, in which the spaces of blocks may be free to differ.
func (c *typer) receiveBlocks(role string, binders []ir.Param, values []ir.Atom, known substitution, anySpace bool) {
	c.count("values for each "+role, len(values), len(binders))
	for i := range binders {
		binder := binders[i]
		if binder.Type.IsArray() && len(known) > 0 {
			binder.Type = ir.Substitute(binder.Type, known)
			if binder.Home != nil {
				binder.Home = ir.Substitute(binder.Home, known)
			}
		}
		have := c.typeOf(values[i])
		if anySpace && have.IsBlock() && binder.Type.IsBlock() {
			have.Space = binder.Type.Space
		}
		if !have.Same(binder.Type) {
			c.failf("%s has type %s, but %s %s has %s", c.show(values[i]), ir.Print(have), role, nameOf(&binder), ir.Print(binder.Type))
		}
		if binder.Type.Space == ir.Private {
			c.failf("the private block %s is passed on", c.show(values[i]))
		}
		if binder.Home != nil {
			c.placedAt(c.lookup(values[i].Name), binder.Home)
		}
		if binder.Type.IsBlock() || binder.Type.Same(ir.Scalar(prim.I64)) {
			known[binder.Name] = values[i]
		}
	}
}
