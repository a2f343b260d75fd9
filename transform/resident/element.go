package resident

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// traits describe *element code*: statements that one thread can run without any
// memory of its own. They compute scalars, and read and write single elements.
type traits struct {
	// foreign is set for any other code, and then the rest means nothing.
	foreign                     bool
	reads, writes, loops, fails bool
	// cost is roughly in instructions.
	cost int
}

// maxRepeated bounds the cost of what every thread of a kernel computes again.
const maxRepeated = 48

func (t traits) and(u traits) traits {
	return traits{t.foreign || u.foreign, t.reads || u.reads, t.writes || u.writes, t.loops || u.loops, t.fails || u.fails,
		min(t.cost+u.cost, maxRepeated+1)}
}

// walksMemory is for the code that always goes to the device.
func (t traits) walksMemory() bool { return t.loops && (t.reads || t.writes) }

// classifier finds the traits of the statements in one function.
type classifier struct {
	*program
	b     *ir.Builder
	known map[*ir.Stm]traits
	// origins has, for an array that element code yields, the one before that
	// statement whose place it takes.
	origins map[ir.Name]ir.Name
}

func newClassifier(p *program, b *ir.Builder) *classifier {
	return &classifier{program: p, b: b, known: map[*ir.Stm]traits{}, origins: map[ir.Name]ir.Name{}}
}

// notePortable must see callees before their callers, so recursion is never portable.
func (p *program) notePortable(fun *ir.Fun) {
	if ir.HasArray(fun.Params) || effects.Any(fun.Body, effects.Arrays) || len(ir.Free(fun)) > 0 {
		return
	}
	if t := newClassifier(p, nil).body(fun.Body); !t.foreign {
		p.portable[fun.Name] = t
	}
}

func (c *classifier) body(body *ir.Body) (t traits) {
	for _, stm := range body.Stms {
		if t = t.and(c.of(stm)); t.foreign {
			break
		}
	}
	return t
}

func (c *classifier) of(stm *ir.Stm) traits {
	switch e := stm.Exp.(type) {
	case *ir.Identity:
		if stm.Results[0].IsArray() {
			c.origins[stm.Results[0].Name] = e.Value.Name
		}
		return traits{}
	case *ir.Reshape:
		return traits{foreign: effects.MayAllocate(c.b, stm)}
	case *ir.Update:
		c.origins[stm.Results[0].Name] = e.Array
		return traits{foreign: c.b.TypeOf(e.Value).IsArray(), writes: true, cost: cost.Instructions(stm)}
	case *ir.Call:
		t, ok := c.portable[e.Fun]
		t.foreign = !ok
		return t
	case *ir.If, *ir.For, *ir.While:
		t, seen := c.known[stm]
		if !seen {
			t = c.control(stm)
			c.known[stm] = t
		}
		return t
	default:
		does := effects.Of(stm)
		return traits{
			foreign: !does.Only(effects.Straight|effects.Slices) || ir.Is[*ir.Tunable](stm),
			reads:   does.Has(effects.Reads), fails: does.Has(effects.Asserts), cost: cost.Instructions(stm),
		}
	}
}

// control accepts a branch or a loop only if each of its arrays stays in one place.
func (c *classifier) control(stm *ir.Stm) traits {
	branch, isBranch := stm.Exp.(*ir.If)
	init, state, body := ir.LoopOf(stm.Exp)
	var t traits
	if isBranch {
		if t = c.body(branch.Then); !t.foreign {
			t = t.and(c.body(branch.Else))
		}
	} else {
		t = c.body(body).and(traits{loops: true})
	}
	for i, result := range stm.Results {
		if t.foreign || !result.IsArray() {
			continue
		}
		var origin ir.Name
		if isBranch {
			origin = c.originBefore(branch.Then, i)
			t.foreign = origin != c.originBefore(branch.Else, i)
		} else {
			origin = init[i].Name
			t.foreign = c.originBefore(body, i) != state[i].Name
		}
		t.foreign = t.foreign || !c.b.Lookup(origin).Type.Same(result.Type)
		c.origins[result.Name] = origin
	}
	return t
}

// originBefore follows a result of a body back to an array that the body did not
// make, or else to a view.
func (c *classifier) originBefore(body *ir.Body, i int) ir.Name {
	array := body.Results[i].Name
	for _, stm := range slices.Backward(body.Stms) {
		if origin := c.origins[array]; origin != 0 && ir.Binds(stm.Results, array) {
			array = origin
		}
	}
	return array
}
