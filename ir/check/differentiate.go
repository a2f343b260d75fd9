package check

import "github.com/futhgo/futhgo/ir"

// applied checks a function that is written where it is applied, and the results that
// take its values.
func (c *typer) applied(args []ir.Atom, params []ir.Param, body *ir.Body, results []ir.Param) {
	c.sameTypes("an argument", args, params)
	c.declareAll(params)
	c.nested(func() { c.receive("result", results, c.body(body), substitution{}) })
}

func (c *typer) sameTypes(role string, values []ir.Atom, params []ir.Param) {
	c.count("values", len(values), len(params))
	for i, a := range values {
		c.wantType(role, a, params[i].Type)
	}
}

func (c *typer) derivative(e *ir.Derivative) {
	values := c.stm.Results[:min(len(e.Body.Results), len(c.stm.Results))]
	seeded, derived := e.Params, values
	if e.Reverse {
		seeded, derived = values, e.Params
	}
	c.sameTypes("a seed", e.Seeds, seeded)
	c.nested(func() { c.applied(e.Args, e.Params, e.Body, values) })
	c.count("results", len(c.stm.Results), len(values)+len(derived))
	for i, p := range derived {
		c.expect(&c.stm.Results[len(values)+i], p.Type)
	}
}

func (c *typer) customAdjoint(e *ir.CustomAdjoint) (finish func()) {
	c.nested(func() {
		c.applied(e.Args, e.Params, e.Body, c.stm.Results)
		c.declareAll(e.Values)
		c.sameTypes("a value", ir.Atoms(e.Values), e.Cotangents)
		c.declareAll(e.Cotangents)
		c.sameTypes("an adjoint", c.body(e.Adjoint), e.Params)
	})
	results := ir.Atoms(c.stm.Results)
	return func() { c.receive("the adjoint's value", e.Values, results, substitution{}) }
}
