package consume

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

func (c *checker) exp(e typed.Exp) value {
	switch e := e.(type) {
	case *typed.Var, *typed.Project:
		if name, v, ok := c.variable(e); ok {
			c.use(e.Info().Span, name, v)
			return v
		}
		project := e.(*typed.Project)
		return c.exp(project.Record).field(fieldIndex(project.Record.Info().Type, project.Field))
	case *typed.AnySize, *typed.IntLit, *typed.FloatLit, *typed.BoolLit, *typed.StringLit, *typed.Hole,
		*typed.Range, *typed.Negate, *typed.Not:
		typed.EachChild(e, func(child typed.Exp) { c.exp(child) })
		return c.fresh(e.Info().Type)
	case *typed.ArrayLit:
		c.operands(e)
		return c.fresh(e.Type)
	case *typed.RecordLit:
		fields := make([]value, len(e.Fields))
		for i, o := range c.operands(e) {
			fields[fieldIndex(e.Type, e.Fields[i].Name)] = o.value
		}
		return value{fields: fields}
	case *typed.Construct:
		sum := c.fresh(e.Type)
		for _, o := range c.operands(e) {
			o.value.eachLeaf(func(leaf value) { sum = either(sum, value{blocks: leaf.blocks, guessed: leaf.guessed}) })
		}
		return sum
	case *typed.Index:
		return within(e.Type, c.operands(e)[0].value)
	case *typed.Update:
		return c.update(e)
	case *typed.Apply:
		return c.apply(e)
	case *typed.Lambda:
		return c.closure(e.Type, e.Params, e.Result.Type, e.Declared, e.Body)
	case *typed.Let:
		c.sizes(e.Pattern.Info().Type)
		c.bind(e.Pattern, c.reusable(e.Value))
		return c.exp(e.Body)
	case *typed.LetFunc:
		def := e.Def
		c.locals[def.Binding] = c.closure(def.Binding.Type, def.Params, def.Result.Type, def.Declared, def.Body)
		return c.exp(e.Body)
	case *typed.If:
		c.exp(e.Cond)
		return c.branches(e.Then, e.Else)
	case *typed.Match:
		matched := c.exp(e.Value)
		bodies := make([]typed.Exp, len(e.Arms))
		for i, arm := range e.Arms {
			c.bind(arm.Pattern, matched)
			bodies[i] = arm.Body
		}
		return c.branches(bodies...)
	case *typed.Loop:
		return c.loop(e)
	case *typed.Ascribe:
		c.sizes(e.Type)
		return c.exp(e.Value)
	case *typed.Coerce:
		c.sizes(e.Type)
		return c.exp(e.Value)
	case *typed.Assert:
		c.exp(e.Cond)
		return c.exp(e.Value)
	case *typed.Attributed:
		return c.exp(e.Value)
	}
	panic("consume: unknown expression")
}

// operands evaluates the children of e, all of which e needs at once.
func (c *checker) operands(e typed.Exp) []operand {
	var operands []operand
	typed.EachChild(e, func(child typed.Exp) { operands = append(operands, operand{child, c.exp(child)}) })
	c.stillAlive(operands...)
	return operands
}

// reusable evaluates an expression that is bound or passed on. If it is a
// function it may be called many times, so making it must not consume a variable.
func (c *checker) reusable(e typed.Exp) value {
	before, firstBlock := len(c.trail), c.nextBlock
	v := c.exp(e)
	if len(c.trail) == before || !holdsFunction(e.Info().Type) {
		return v
	}
	if b := blocks(c.trail[before:]).find(func(b *block) bool { return b.id < firstBlock }); b != nil {
		c.report(diag.Errorf(e.Info().Span, "this gives a function, which could be called many times, so it must not consume %s", b.describe())).
			Hintf("apply the function to all of its arguments at once, or give it a copy")
	}
	return v
}

// branches evaluates alternatives. What one consumes is consumed afterwards,
// but another may still return it: `if c then a else a with [0] = 1`.
func (c *checker) branches(bodies ...typed.Exp) value {
	type mark struct {
		block *block
		where *consumption
	}
	var marks []mark
	results := make([]value, len(bodies))
	before, firstBlock := len(c.trail), c.nextBlock
	for i, body := range bodies {
		results[i] = c.exp(body)
		for _, b := range c.trail[before:] {
			marks = append(marks, mark{b, b.consumed})
			b.consumed = nil
		}
		c.trail = c.trail[:before]
	}
	for _, m := range marks {
		if m.block.consumed == nil {
			m.block.consumed = m.where
			c.trail = append(c.trail, m.block)
		}
	}
	var result value
	for _, v := range results {
		if len(marks) > 0 {
			v = c.revived(v)
		}
		result = either(result, v)
	}
	return compacted(result, firstBlock)
}

// compacted keeps, for each leaf, only one of the new blocks that are in that leaf
// alone. Nothing can tell them apart, and a run of conditional updates would pile them up.
func compacted(v value, firstNew int) value {
	shared := v.shared()
	return v.mapLeaves(func(leaf value) value {
		seen := false
		leaf.blocks = slices.DeleteFunc(slices.Clone(leaf.blocks), func(b *block) bool {
			private := b.id >= firstNew && !b.borrowed && !b.joint && !shared.has(b)
			redundant := private && seen
			seen = seen || private
			return redundant
		})
		return leaf
	})
}

// revived moves v out of consumed blocks, which nothing else can reach any more.
func (c *checker) revived(v value) value {
	if v.find(isConsumed) == nil {
		return v
	}
	successors := map[*block]*block{}
	return v.mapLeaves(func(leaf value) value {
		list := make([]*block, len(leaf.blocks))
		for i, b := range leaf.blocks {
			list[i] = b
			if isConsumed(b) {
				if successors[b] == nil {
					successors[b] = c.newBlock()
					successors[b].joint = b.joint
				}
				list[i] = successors[b]
			}
		}
		leaf.blocks = setOf(list)
		return leaf
	})
}

func (c *checker) update(e *typed.Update) value {
	fields := 0
	for fields < len(e.Path) && e.Path[fields].Field != "" {
		fields++
	}
	if fields == len(e.Path) {
		// The old field may be consumed in making the new one: `r with a = f r.a`.
		name, record, isVariable := c.variable(e.Target)
		if !isVariable {
			record = c.exp(e.Target)
		}
		rest := replace(record, e.Target.Info().Type, e.Path, func(value, typed.Type) value { return value{} })
		if isVariable {
			c.use(e.Target.Info().Span, name, rest)
		}
		written := c.exp(e.Value)
		c.stillAlive(operand{e.Target, rest})
		return replace(record, e.Target.Info().Type, e.Path, func(value, typed.Type) value { return written })
	}
	// The target comes last, so that `a with [i] = a[j] with [j] = a[i]` swaps.
	for _, step := range e.Path {
		for _, s := range step.Subscripts {
			for _, part := range [...]typed.Exp{s.Index, s.Start, s.End, s.Stride} {
				if part != nil {
					c.exp(part)
				}
			}
		}
	}
	written := c.exp(e.Value)
	target := c.exp(e.Target)
	c.stillAlive(operand{e.Value, written})
	return replace(target, e.Target.Info().Type, e.Path[:fields], func(array value, t typed.Type) value {
		if written.find(array.blocks.has) != nil {
			c.report(diag.Errorf(e.Value.Info().Span, "this value may share memory with the array that it is written into in place")).
				Hintf("write a copy: `copy (...)`")
		}
		c.consume(e.Target, array)
		return c.fresh(t)
	})
}

// replace changes the part of v, of type t, at a path of fields.
func replace(v value, t typed.Type, path []typed.Step, change func(value, typed.Type) value) value {
	if len(path) == 0 {
		return change(v, t)
	}
	record := t.(*typed.Record)
	if v.fields == nil {
		v = value{fields: make([]value, len(record.Fields))}
	}
	i := record.Index(path[0].Field)
	return v.withField(i, replace(v.field(i), record.Fields[i].Type, path[1:], change))
}
