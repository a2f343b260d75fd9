package consume

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// A carried is one leaf of a loop's parameter.
type carried struct {
	block      *block // its memory during an iteration
	init, next value
	consuming  bool   // the loop takes over the memory of init
	final      blocks // where it may be after the loop
}

// loop checks a loop. Unlike a function's parameter, a loop's needs no `*`: unless
// it has a type annotation, it is consuming if the body consumes it. With a `*` it is
// consuming whatever the body does, except where overlooksStars holds.
func (c *checker) loop(e *typed.Loop) value {
	var source operand
	switch form := e.Form.(type) {
	case *typed.For:
		c.exp(form.Bound)
	case *typed.ForIn:
		source = operand{form.Array, c.exp(form.Array)}
	case *typed.While:
	}
	init := c.exp(e.Init)
	foreign := blocks(slices.DeleteFunc(slices.Clone(init.all()), func(b *block) bool { return !c.isForeign(b) }))

	before := len(c.trail)
	c.enter("loop")
	c.sizes(e.Param.Info().Type)
	param := c.parameter(e.Param, true)
	c.bind(e.Param, param)
	switch form := e.Form.(type) {
	case *typed.For:
	case *typed.ForIn:
		c.bind(form.Elem, within(form.Elem.Info().Type, source.value))
	case *typed.While:
		c.enter("loop condition")
		c.exp(form.Cond)
		c.leave()
	}
	leaves := carriedLeaves(nil, param, init, c.exp(e.Body))
	leafOf := make(map[*block]*carried, len(leaves))
	lenient := overlooksStars(leaves)
	for _, leaf := range leaves {
		leafOf[leaf.block] = leaf
		overlooked := lenient && leaf.init.find(foreign.has) != nil
		leaf.consuming = isConsumed(leaf.block) || leaf.block.starred && !overlooked
	}
	spreadConsumption(leaves, leafOf)
	for _, leaf := range leaves {
		if leaf.block.starred && !leaf.consuming {
			c.warnings.Add(diag.Warningf(e.Init.Info().Span, "the language does not allow the `*` on %s, since its initial value cannot be consumed", leaf.block.describe())).
				Hintf("remove the `*`, which the loop makes no use of")
		}
	}
	c.checkNextIteration(leaves, typed.ResultSpan(e.Body))
	captures := c.leave()
	c.trail = c.trail[:before]

	c.consumeInitial(e.Init, init, leaves)
	if len(c.trail) > before {
		for _, u := range captures {
			if isSurelyConsumed(u.block) {
				c.explainConsumed(diag.Errorf(u.span, "`%s` is used in a loop that has consumed it as its initial value", u.name.Name), u.name.Name, u.block)
			}
		}
	}
	c.stillAlive(source)

	c.findFinalMemory(leaves, leafOf)
	return param.mapLeaves(func(v value) value {
		if len(v.blocks) == 0 {
			return v
		}
		leaf := leafOf[v.blocks[0]]
		return value{blocks: leaf.final, guessed: !leaf.consuming && (leaf.init.guessed || leaf.next.guessed)}
	})
}

func carriedLeaves(leaves []*carried, param, init, next value) []*carried {
	for i, field := range param.fields {
		leaves = carriedLeaves(leaves, field, init.field(i), next.field(i))
	}
	if len(param.blocks) == 0 {
		return leaves
	}
	return append(leaves, &carried{block: param.blocks[0], init: init, next: next})
}

// overlooksStars reports whether a `*` that the body makes no use of may have an initial value
// that cannot be consumed. The reference compiler lets that pass, and published libraries rely
// on it, if a starred leaf gets its next value from a variable, or one without `*` is consumed.
func overlooksStars(leaves []*carried) bool {
	return slices.ContainsFunc(leaves, func(leaf *carried) bool {
		if leaf.block.starred {
			return leaf.next.find(func(b *block) bool { return b.owner != nil }) != nil
		}
		return isConsumed(leaf.block)
	})
}

// spreadConsumption finds the leaves that are consumed in a later iteration, as when two buffers are swapped.
func spreadConsumption(leaves []*carried, leafOf map[*block]*carried) {
	for changed := true; changed; {
		changed = false
		for _, leaf := range leaves {
			for _, b := range leaf.next.blocks {
				if from := leafOf[b]; (leaf.consuming || leaf.block.starred) && from != nil && !from.consuming {
					from.consuming, changed = true, true
				}
			}
		}
	}
}

// checkNextIteration checks that each consuming leaf gets memory that nothing else can reach.
func (c *checker) checkNextIteration(leaves []*carried, span diag.Span) {
	next := value{fields: make([]value, len(leaves))}
	for i, leaf := range leaves {
		next.fields[i] = leaf.next
	}
	shared := next.shared()
	for _, leaf := range leaves {
		if !leaf.consuming {
			continue
		}
		if b := leaf.next.find(c.isForeign); b != nil {
			c.report(diag.Errorf(span, "the loop consumes %s, but its next value may share memory with %s, which the loop does not own", leaf.block.describe(), b.describe())).
				Hintf("give the next iteration a copy")
		} else if leaf.next.find(shared.has) != nil {
			c.report(diag.Errorf(span, "the loop consumes %s, but its next value may share memory with that of another loop parameter", leaf.block.describe())).
				Hintf("give the next iteration a copy of one of them")
		}
	}
}

func (c *checker) consumeInitial(e typed.Exp, init value, leaves []*carried) {
	shared := init.shared()
	var taken value
	for _, leaf := range leaves {
		if !leaf.consuming {
			continue
		}
		taken.fields = append(taken.fields, leaf.init)
		if leaf.init.find(shared.has) != nil {
			c.report(diag.Errorf(e.Info().Span, "the loop consumes %s, but its initial value may share memory with that of another loop parameter", leaf.block.describe())).
				Hintf("start from a copy of one of them")
		}
	}
	c.consume(e, taken)
}

// findFinalMemory follows the other leaves through any number of iterations.
func (c *checker) findFinalMemory(leaves []*carried, leafOf map[*block]*carried) {
	for _, leaf := range leaves {
		leaf.final = leaf.init.blocks
		if leaf.consuming {
			leaf.final = blocks{c.newBlock()}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, leaf := range leaves {
			if leaf.consuming {
				continue
			}
			size := len(leaf.final)
			for _, b := range leaf.next.blocks {
				if from := leafOf[b]; from != nil && !from.consuming {
					leaf.final = leaf.final.union(from.final)
				} else if !isConsumed(b) {
					leaf.final = leaf.final.union(blocks{b})
				}
			}
			changed = changed || len(leaf.final) > size
		}
	}
}
