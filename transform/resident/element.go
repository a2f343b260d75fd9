package resident

import (
	"github.com/futhgo/futhgo/analysis/alias"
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
	b       *ir.Builder
	known   map[*ir.Stm]traits
	origins *alias.Origins
}

func newClassifier(p *program, b *ir.Builder, fun *ir.Fun) *classifier {
	return &classifier{program: p, b: b, known: map[*ir.Stm]traits{}, origins: alias.OriginsIn(fun.Body, false)}
}

// notePortable must see callees before their callers, so recursion is never portable.
func (p *program) notePortable(fun *ir.Fun) {
	if ir.HasArray(fun.Params) || effects.Any(fun.Body, effects.Arrays) || len(ir.Free(fun)) > 0 {
		return
	}
	if t := newClassifier(p, nil, fun).body(fun.Body); !t.foreign {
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
	switch e := stm.Exp.(type) { // partial
	case *ir.Reshape:
		return traits{foreign: effects.MayAllocate(c.b, stm)}
	case *ir.Update:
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
func (c *classifier) control(stm *ir.Stm) (t traits) {
	for _, arm := range ir.ArmsOf(stm.Exp) {
		t = t.and(c.body(arm))
	}
	if _, _, body := ir.LoopOf(stm.Exp); body != nil {
		t = c.body(body).and(traits{loops: true})
	}
	for _, result := range stm.Results {
		t.foreign = t.foreign || result.IsArray() && c.origins.Of(result.Name) == result.Name
	}
	ir.EachPassed(stm, func(to ir.Param, from ir.Atom) {
		t.foreign = t.foreign || to.IsArray() && !c.b.TypeOf(from).Same(to.Type)
	})
	return t
}
