package consume

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

func (c *checker) apply(e *typed.Apply) value {
	args := make([]operand, len(e.Args))
	for i := range args {
		if !e.Infix {
			i = len(args) - 1 - i
		}
		args[i] = operand{e.Args[i].Value, c.reusable(e.Args[i].Value)}
	}
	function := c.exp(e.Fun)
	c.stillAlive(args...)

	// visible is the memory that the callee can read, and so return.
	visible := function.blocks
	t, marks := e.Fun.Info().Type, function.signature
	kept := make([]operand, 0, 4) // on the stack, for most calls
	before := len(c.trail)
	for _, arg := range args {
		instance := t.(*typed.Func)
		signature, known := marks.(*typed.Func)
		if !known {
			signature = instance
		}
		if instance.Consuming {
			c.consumeArgument(arg, before)
		} else {
			kept = append(kept, arg)
			visible = visible.union(arg.value.all())
		}
		t, marks = instance.Result.Type, signature.Result.Type
	}
	for _, o := range append(kept, operand{e.Fun, function}) {
		for _, b := range c.trail[before:] {
			if !b.joint && o.value.find(func(held *block) bool { return held == b }) != nil {
				c.stillNeeded(o.exp, b)
			}
		}
	}
	return c.callResult(e.Type, marks, visible)
}

// consumeArgument consumes an argument of a call that started when the trail had the given length.
func (c *checker) consumeArgument(arg operand, before int) {
	all := arg.value.all()
	if b := blocks(c.trail[before:]).find(all.has); b != nil {
		c.stillNeeded(arg.exp, b)
	}
	if len(arg.value.shared()) > 0 {
		c.report(diag.Errorf(arg.exp.Info().Span, "this argument is consumed, but its parts may share memory with each other")).
			Hintf("pass a copy of one of them")
	}
	c.consume(arg.exp, arg.value)
}

// callResult returns a value of type t which, where marks has no `*`, may be in the visible memory.
func (c *checker) callResult(t, marks typed.Type, visible blocks) value {
	if !holdsMemory(t) {
		return value{}
	}
	if len(visible) == 0 {
		visible = blocks{c.newBlock()}
	}
	sharing := 0
	result := build(t, marks, func(_, marks typed.Type) blocks {
		if isFresh(marks) {
			return blocks{c.newBlock()}
		}
		sharing++
		return visible
	})
	if sharing > 1 {
		for _, b := range visible {
			b.joint = b.owner == nil
		}
	}
	return result.mapLeaves(func(leaf value) value {
		leaf.guessed = leaf.blocks.has(visible[0])
		return leaf
	})
}
