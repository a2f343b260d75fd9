package check

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// scalarType checks the type of a value.
func (c *checker) scalarType(t prim.Type) {
	c.require(t == prim.Bool || t.IsInt() || t.IsFloat(), "a scalar has the type %v", t)
	c.require(c.device == nil || t != prim.F16 && c.device.HasType(t), "the device has no %v", t)
}

// elementType checks a type in memory.
func (c *checker) elementType(t prim.Type) {
	c.scalarType(t)
	c.require(c.device == nil || t != prim.Bool, "a bool is in memory")
}

// value returns the type of an expression that may be a block or a vector.
func (c *checker) value(e imp.Expr) valueType {
	if ref, ok := e.(*imp.Ref); ok {
		return typeOf(c.lookup(ref.Var).Decl)
	}
	return valueType{elem: c.element(e), vector: c.isVector(e)}
}

func (c *checker) isVector(e imp.Expr) bool {
	return c.device != nil && imp.IsVector(e, func(name imp.Name) bool { return c.lookup(name).Vector })
}

func (c *checker) expect(want prim.Type, exprs ...imp.Expr) {
	for _, e := range exprs {
		c.expectLanes(want, false, e)
	}
}

// expectLanes is expect for a value that must be a vector, or must not.
func (c *checker) expectLanes(elem prim.Type, vector bool, e imp.Expr) {
	got, want := valueType{elem: c.element(e), vector: c.isVector(e)}, valueType{elem: elem, vector: vector}
	c.require(got == want, "got %v where %v is needed", got, want)
}

func (c *checker) scalar(e imp.Expr) prim.Type {
	t := c.element(e)
	c.require(!c.isVector(e), "got a vector where a scalar is needed")
	return t
}

// element returns the type of a scalar, or of a vector's lanes.
func (c *checker) element(expr imp.Expr) prim.Type {
	c.require(expr != nil, "an expression is missing")
	switch e := expr.(type) {
	case *imp.Const:
		c.scalarType(e.Value.Type)
	case *imp.Ref:
		v := c.lookup(e.Var)
		if v.Space != imp.NoSpace {
			c.fail("the block %s is used as a scalar", nameOf(e.Var))
		}
		return v.Type
	case *imp.Apply:
		c.apply(e)
	case *imp.Convert:
		c.expectLanes(e.From, c.isVector(e), e.Value)
		c.scalarType(e.To)
		c.require(c.device == nil || e.From != prim.Bool && e.To != prim.Bool, "a bool is converted")
	case *imp.Bitcast:
		c.expectLanes(e.From, c.isVector(e), e.Value)
		c.scalarType(e.To)
		c.require(e.From.Size() == e.To.Size(), "%v and %v differ in width", e.From, e.To)
	case *imp.Load:
		c.access(e.From, e.Mask)
	case *imp.Ramp:
		t := c.scalar(e.Base)
		c.require(t.IsInt() || !e.Ascending, "a vector of %v ascends", t)
		return t
	case *imp.MaskBits:
		c.expectLanes(prim.Bool, true, e.Mask)
	case *imp.SubgroupLane:
	case *imp.Where:
		c.require(c.device == nil || e.Coordinate != imp.GroupSize, "the group size is not folded")
	case *imp.Query:
		c.require(c.device == nil, "the query %v is not folded", e.Property)
		c.require(c.place == hostFunction || e.Property != imp.SerialGroups && e.Property != imp.FewBuilds, "only the host may ask for %v", e.Property)
	case *imp.Setting:
		c.tunable(e.Name, false)
		c.expect(prim.I64, e.Default)
	case *imp.Enough:
		c.tunable(e.Threshold, true)
		c.expect(prim.I64, e.Parallelism)
	case *imp.Advice:
		c.tunable(e.Threshold, true)
		c.expect(prim.Bool, e.Favours)
	}
	return imp.TypeOf(expr, nil)
}

func (c *checker) apply(e *imp.Apply) {
	c.require(e.Op.Accepts(e.Type), "there is no %v on %v", e.Op, e.Type)
	c.require(len(e.Args) == e.Op.Arity(), "%v takes %d operands, not %d", e.Op, e.Op.Arity(), len(e.Args))
	for i, arg := range e.Args {
		c.expectLanes(e.Op.Operand(e.Type, i), c.isVector(e), arg)
	}
	c.require(c.device == nil || c.device.HasOp(e.Op, e.Type), "the device has no %v on %v", e.Op, e.Type)
}

func (c *checker) tunable(name string, wantThreshold bool) {
	t, declared := c.tunables[name]
	c.require(declared, "the tuning parameter %s is not declared", name)
	c.require(t.IsThreshold() == wantThreshold, "the tuning parameter %s has the kind %v", name, t.Kind)
}

func (c *checker) index(e imp.Expr) {
	t := c.scalar(e)
	c.require(t == prim.I32 || t == prim.I64 || t == prim.U32 && c.device != nil, "an index is of type %v", t)
}

// access checks the address of a load or store, whose mask may be nil.
func (c *checker) access(a imp.Address, mask imp.Expr) {
	if mask != nil {
		c.expectLanes(prim.Bool, true, mask)
		if t := c.element(a.Index); c.isVector(a.Index) {
			c.require(t.IsSigned(), "a vector of indices is of type %v", t)
			a.Index = imp.Int(t, 0)
		}
	} else if c.device != nil && a.Block != 0 && c.lookup(a.Block).Vector {
		c.expectLanes(a.Type, true, imp.Var(a.Block))
		c.index(a.Index)
		return
	}
	c.address(a)
}

// address returns the space of the block.
func (c *checker) address(a imp.Address) imp.Space {
	c.elementType(a.Type)
	if a.Block == 0 && c.device != nil {
		c.require(c.hasArena, "an address is in the arena, but the kernel has none")
		c.expect(prim.I32, a.Index)
		return imp.Shared
	}
	c.index(a.Index)
	block := c.lookup(a.Block)
	switch {
	case block.Space == imp.NoSpace:
		c.fail("the scalar %s is used as a block", nameOf(a.Block))
	case block.Count != nil && block.Type != a.Type:
		c.fail("%s is a block of %v, not of %v", nameOf(a.Block), block.Type, a.Type)
	}
	return block.Space
}
