package check

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

func (c *typer) onHost() {
	if c.kernel != nil {
		c.failf("only the host can run this, but it is inside a kernel")
	}
}

func (c *typer) inKernel(fewestAxes int, space []ir.Axis, inside func()) {
	outer := c.kernel
	if !c.atGroupLevel() {
		c.onHost()
	}
	if len(space) < fewestAxes {
		c.failf("the kernel needs at least %d axes", fewestAxes)
	}
	c.scratch(c.stm.Exp)
	c.kernel = c.stm.Exp
	inside()
	c.kernel = outer
}

// onePoint checks a kernel of one thread or one group.
func (c *typer) onePoint(body *ir.Body) {
	c.onHost()
	results := c.stm.Results
	if slices.ContainsFunc(results, func(p ir.Param) bool { return !p.Type.IsArray() && !p.Type.Same(ir.Scalar(prim.Unit)) }) {
		c.failf("a kernel of one thread or group yields something other than arrays and certificates")
	}
	c.inKernel(0, nil, func() {
		c.nested(func() { c.receive("result", results, c.body(body), substitution{}) })
	})
}

func (c *typer) atGroupLevel() bool { return ir.HasGroupBody(c.kernel) }

func (c *typer) inCombiningKernel() bool {
	switch c.kernel.(type) { // partial
	case *ir.SegReduce, *ir.SegScan, *ir.SegHist:
		return true
	default:
		return false
	}
}

// operator returns the types of the operands.
func (c *typer) operator(op *ir.Operator) []ir.Type {
	types := make([]ir.Type, len(op.Neutral))
	for i, a := range op.Neutral {
		if types[i] = c.value(a); types[i].IsArray() && c.inCombiningKernel() {
			c.failf("a kernel's operator works on the array %s", c.show(a))
		}
	}
	c.nested(func() {
		for _, side := range [][]ir.Param{op.Left, op.Right} {
			c.count("parameters on each side of the operator", len(side), len(types))
			for i := range side {
				c.expect(&side[i], types[i])
				c.declare(&side[i])
			}
		}
		results := c.body(op.Body)
		c.count("results of the operator", len(results), len(types))
		for i, a := range results {
			c.wantType("the operator's result", a, types[i])
		}
	})
	return types
}

func (c *typer) operators(ops []*ir.Operator) (types []ir.Type) {
	for _, op := range ops {
		types = append(types, c.operator(op)...)
	}
	return types
}

// enter declares the indices of a space, and returns its sizes.
func (c *typer) enter(space []ir.Axis, workers *ir.Workers) (sizes []ir.Atom) {
	for _, axis := range space {
		c.want("the size of an axis", axis.Size, prim.I64)
		sizes = append(sizes, axis.Size)
	}
	if workers != nil {
		c.want("the number of workers", workers.Count, prim.I64)
		c.declareScalar(&workers.ID, prim.I64)
	}
	for i := range space {
		c.declareScalar(&space[i].Index, prim.I64)
	}
	return sizes
}

// sweep need not look for shapes that vary with the index: the results' types
// would then name something out of scope.
func (c *typer) sweep(space []ir.Axis, workers *ir.Workers, scans, reduces []*ir.Operator, body *ir.Body) {
	scanned := c.operators(scans)
	operands := slices.Concat(scanned, c.operators(reduces))
	c.nested(func() {
		sizes := c.enter(space, workers)
		yielded := c.body(body)
		if len(yielded) < len(operands) {
			c.failf("the body yields %d values for %d operands", len(yielded), len(operands))
		}
		c.count("results", len(c.stm.Results), len(yielded))
		for i, a := range yielded {
			outer := sizes
			if i < len(operands) {
				if c.wantType("an operand", a, operands[i]); i >= len(scanned) {
					outer = sizes[:len(sizes)-1]
				}
			}
			c.expect(&c.stm.Results[i], ir.ArrayOf(c.value(a), outer...))
		}
	})
}

func (c *typer) scatter(space []ir.Axis, workers *ir.Workers, targets []ir.Target, scan *ir.Prefix, body *ir.Body) {
	var dests []*ir.Param
	var wanted []ir.Type
	for _, target := range targets {
		if target.Rank < 0 {
			c.failf("a target has rank %d", target.Rank)
		}
		if target.More < 0 || target.More > 0 && (target.Combine != nil || target.Current != nil) {
			c.failf("this target cannot make %d more writes", target.More)
		}
		write := append(slices.Repeat([]ir.Type{ir.Scalar(prim.I64)}, target.Rank), c.target(target)...)
		wanted = append(wanted, slices.Repeat(write, 1+target.More)...)
		for _, name := range target.Dests {
			dests = append(dests, c.array(name))
		}
	}
	c.nested(func() {
		c.enter(space, workers)
		if scan != nil {
			c.prefix(scan)
		}
		for _, target := range targets {
			c.current(target)
		}
		yielded := c.body(body)
		c.count("indices and values from the body", len(yielded), len(wanted))
		for i, a := range yielded {
			c.wantType("an index or value to scatter", a, wanted[i])
		}
		for _, target := range targets {
			if target.Rank == 0 && target.Current != nil {
				for i, a := range yielded[:len(target.Dests)] {
					c.placedAt(c.array(a.Name), target.Current[i].Home)
				}
			}
			_, yielded = ir.Writes(target, yielded)
		}
	})
	c.count("results", len(c.stm.Results), len(dests))
	for i, dest := range dests {
		c.expect(&c.stm.Results[i], dest.Type)
		c.placedAt(&c.stm.Results[i], dest.Home)
	}
}

// current declares the body's names for the destinations of a target.
func (c *typer) current(target ir.Target) {
	if target.Current == nil {
		return
	}
	if target.Combine != nil {
		c.failf("the body names the destinations of a histogram")
	}
	c.count("names for the destinations", len(target.Current), len(target.Dests))
	for i, name := range target.Dests {
		c.expect(&target.Current[i], c.array(name).Type)
		c.placedAt(&target.Current[i], c.array(name).Home)
		c.declare(&target.Current[i])
	}
}

func (c *typer) prefix(scan *ir.Prefix) {
	types := c.operators(scan.Ops)
	c.nested(func() {
		operands := c.body(scan.Operands)
		c.count("operands", len(operands), len(types))
		for i, a := range operands {
			c.wantType("an operand", a, types[i])
		}
	})
	c.count("scanned values", len(scan.Scanned), len(types))
	for i := range scan.Scanned {
		c.declareScalar(&scan.Scanned[i], types[i].Elem)
	}
}

// target returns the types of the values that are written to it.
func (c *typer) target(target ir.Target) (values []ir.Type) {
	for _, name := range target.Dests {
		dest, first := c.array(name), c.array(target.Dests[0])
		if dest.Type.Rank() < target.Rank {
			c.failf("%s has fewer dimensions than its %d indices", nameOf(dest), target.Rank)
		}
		if !slices.Equal(dest.Type.Shape[:target.Rank], first.Type.Shape[:target.Rank]) {
			c.failf("%s and %s are one target, but differ in their outer sizes", nameOf(first), nameOf(dest))
		}
		values = append(values, ir.Type{Elem: dest.Type.Elem, Shape: dest.Type.Shape[target.Rank:]})
	}
	if target.Combine != nil && !slices.EqualFunc(c.operator(target.Combine), values, ir.Type.Same) {
		c.failf("a target's operator does not work on its elements")
	}
	return values
}
