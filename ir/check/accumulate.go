package check

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// openOrClose checks a statement that gives an array another role.
func (c *typer) openOrClose(array ir.Name) {
	if _, alone := c.kernel.(*ir.OneGroup); !alone {
		c.onHost()
	}
	c.array(array)
	c.yieldsOperand(ir.Var(array))
}

func (c *typer) isOpen(name ir.Name) bool { return name > 0 && c.locals[name].open }

// noteOpen follows an accumulator into its views.
func (c *typer) noteOpen(stm *ir.Stm) {
	open := false
	switch e := stm.Exp.(type) { // partial
	case *ir.OpenAcc:
		open = true
	case *ir.Index:
		open = c.isOpen(e.Array)
	case *ir.FlatIndex:
		open = c.isOpen(e.Array)
	case *ir.Reshape:
		open = c.isOpen(e.Array)
	case *ir.Identity:
		open = c.isOpen(e.Value.Name)
	}
	if open {
		c.locals[stm.Results[0].Name].open = true
	}
}

func (c *typer) contribute(e *ir.Contribute) {
	if c.inCombiningKernel() || c.atGroupLevel() {
		c.failf("a contribution here might be made more than once")
	}
	for _, dest := range e.Dests {
		if c.array(dest); !c.isOpen(dest) {
			c.failf("%s is not an accumulator", c.show(ir.Var(dest)))
		}
	}
	wanted := slices.Repeat([]ir.Type{ir.Scalar(prim.I64)}, len(e.Indices))
	wanted = append(wanted, c.target(ir.Target{Dests: e.Dests, Rank: len(e.Indices), Combine: e.Combine})...)
	given := slices.Concat(e.Indices, e.Values)
	c.count("indices and values", len(given), len(wanted))
	for i, a := range given {
		c.wantType("an index or value to contribute", a, wanted[i])
	}
	c.yieldsScalar(prim.Unit)
}

func (c *typer) receipt(e *ir.Receipt) {
	if c.array(e.Of).Type.Elem != prim.Unit {
		c.failf("%s is not an array of receipts", c.show(ir.Var(e.Of)))
	}
	c.yieldsScalar(prim.Unit)
}
