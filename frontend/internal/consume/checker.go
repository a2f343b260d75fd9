package consume

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Check checks a top-level definition. If that declares no result type, Check
// writes the inferred `*` marks into def.Result.Type and def.Binding.Type.
func Check(def *typed.Def) diag.List {
	c := &checker{locals: map[*typed.Binding]value{}, sizesSeen: map[typed.Exp]bool{}}
	if len(def.Params) == 0 && def.Declared && hasOuterStar(def.Result.Type) {
		return diag.List{diag.Errorf(def.Binding.Span, "the constant `%s` cannot have a type with `*`, as every use of it shares one value", def.Binding.Name).
			Hintf("remove the `*`, or make it a function of `()`")}
	}
	_, inferred := c.function(def.Params, def.Result.Type, def.Declared, def.Body)
	if !def.Declared && len(c.errors) == 0 {
		def.Result.Type = inferred
		def.Binding.Type = withResult(def.Binding.Type, len(def.Params), inferred)
	}
	return append(c.errors, c.warnings...)
}

// hasOuterStar looks for a `*` outside of sums, where the language tolerates one on a constant.
func hasOuterStar(t typed.Type) bool {
	if record, ok := t.(*typed.Record); ok {
		return slices.ContainsFunc(record.Fields, func(f typed.Field) bool { return hasOuterStar(f.Type) })
	}
	_, isSum := t.(*typed.Sum)
	return !isSum && typed.HasUnique(t)
}

type checker struct {
	locals    map[*typed.Binding]value // the variables that hold memory or functions
	nextBlock int
	body      *body
	trail     []*block // the blocks consumed so far on this path, in order
	sizesSeen map[typed.Exp]bool
	inSize    bool // a size is only a description, so it may mention what is consumed
	errors    diag.List
	warnings  diag.List
}

// A body is code that may run many times.
type body struct {
	kind       string // what to call it in a message
	outer      *body
	firstBlock int
	captures   []use // the first use of each block from outside
	captured   map[*block]bool
}

// A use is an occurrence of a variable, or of a field of one.
type use struct {
	span  diag.Span
	name  *typed.Binding
	block *block
}

func (c *checker) enter(kind string) {
	c.body = &body{kind: kind, outer: c.body, firstBlock: c.nextBlock, captured: map[*block]bool{}}
}

func (c *checker) leave() []use {
	captures := c.body.captures
	c.body = c.body.outer
	if c.body != nil {
		for _, captured := range captures {
			c.capture(captured)
		}
	}
	return captures
}

func (c *checker) isOuter(b *block) bool { return b.id < c.body.firstBlock }

// isForeign reports whether the current body may not consume b.
func (c *checker) isForeign(b *block) bool { return b.borrowed || c.isOuter(b) }

func (c *checker) capture(u use) {
	if c.isOuter(u.block) && !c.body.captured[u.block] {
		c.body.captured[u.block] = true
		c.body.captures = append(c.body.captures, u)
	}
}

func (c *checker) newBlock() *block {
	c.nextBlock++
	return &block{id: c.nextBlock - 1}
}

// fresh returns a value of type t in memory of its own.
func (c *checker) fresh(t typed.Type) value {
	return build(t, t, func(_, _ typed.Type) blocks { return blocks{c.newBlock()} })
}

// bind gives the names of a pattern their parts of v.
func (c *checker) bind(p typed.Pattern, v value) {
	switch p := p.(type) {
	case *typed.NamePattern:
		if holdsMemory(p.Type) {
			c.locals[p.Binding] = v.mapLeaves(func(leaf value) value { return c.name(leaf, p.Binding) })
		}
	case *typed.RecordPattern:
		for i, field := range p.Fields {
			c.bind(field, v.field(i))
		}
	case *typed.ConstructPattern:
		for _, part := range p.Payload {
			c.bind(part, within(part.Info().Type, v))
		}
	case *typed.Wildcard, *typed.LiteralPattern:
	}
}

// name makes sure that a variable has a block that is not joint, so that it surely aliases itself.
func (c *checker) name(leaf value, variable *typed.Binding) value {
	if len(leaf.blocks) > 0 && leaf.blocks.find(func(b *block) bool { return !b.joint }) == nil {
		leaf.blocks = leaf.blocks.union(blocks{c.newBlock()})
	}
	for _, b := range leaf.blocks {
		if b.owner == nil && !b.joint {
			b.owner = variable
		}
	}
	return leaf
}

// variable returns the value of a name, or of a field of one, without using it.
func (c *checker) variable(e typed.Exp) (name *typed.Binding, v value, ok bool) {
	switch e := e.(type) { // partial
	case *typed.Var:
		if e.Binding.Kind == typed.Global || e.Binding.Kind == typed.Intrinsic {
			return e.Binding, c.global(e), true
		}
		return e.Binding, c.local(e), true
	case *typed.Project:
		if name, v, ok = c.variable(e.Record); ok {
			return name, v.field(fieldIndex(e.Record.Info().Type, e.Field)), true
		}
	}
	return nil, value{}, false
}

func fieldIndex(record typed.Type, name string) int { return record.(*typed.Record).Index(name) }

func (c *checker) local(e *typed.Var) value {
	v := c.locals[e.Binding]
	if _, isFunction := e.Type.(*typed.Func); isFunction && v.signature == nil {
		v.signature = e.Type
	}
	return v
}

// global returns the value of a top-level name. Only the arrays of a constant are its own: the
// language counts values of abstract type as fresh. So is a polymorphic constant at a size
// that depends on a local variable, which is in effect a call with that argument.
func (c *checker) global(e *typed.Var) value {
	isCall := false
	subst.EachDimension(e.Type, func(size typed.Exp) {
		isCall = isCall || subst.Find(size, func(b *typed.Binding) bool { return b.Kind == typed.Local }) != nil
	})
	return build(e.Type, e.Binding.Type, func(t, _ typed.Type) blocks {
		if _, isFunction := t.(*typed.Func); isFunction {
			return nil
		}
		b := c.newBlock()
		if !isCall && someLeaf(t, func(leaf typed.Type) bool { _, isArray := leaf.(*typed.Array); return isArray }) {
			b.owner, b.borrowed = e.Binding, true
		}
		return blocks{b}
	})
}

// use checks and records that v, which is part of a variable, is read.
func (c *checker) use(span diag.Span, name *typed.Binding, v value) {
	if c.inSize {
		return
	}
	if b := v.find(isConsumed); b != nil {
		c.explainConsumed(diag.Errorf(span, "`%s` is used after it was consumed", name.Name), name.Name, b)
	}
	v.eachLeaf(func(leaf value) {
		for _, b := range leaf.blocks {
			c.capture(use{span, name, b})
		}
	})
}

// consume marks the memory of v, the value of e.
func (c *checker) consume(e typed.Exp, v value) {
	if b := v.find(c.isForeign); b != nil {
		c.cannotConsume(e, b)
		return
	}
	where := &consumption{span: e.Info().Span, name: nameOf(e)}
	for _, b := range v.all() {
		if b.consumed == nil {
			b.consumed = where
			c.trail = append(c.trail, b)
		}
	}
}

// nameOf returns the variable that e is, or is a field of; or "".
func nameOf(e typed.Exp) string {
	switch e := e.(type) { // partial
	case *typed.Var:
		return e.Binding.Name
	case *typed.Project:
		return nameOf(e.Record)
	default:
		return ""
	}
}

// An operand has been evaluated, and waits for its siblings.
type operand struct {
	exp   typed.Exp
	value value
}

// stillAlive checks that no operand was consumed by a later one, as in `(a, a with [0] = 1)`.
func (c *checker) stillAlive(operands ...operand) {
	if c.inSize {
		return
	}
	for _, o := range operands {
		var dead *block
		o.value.eachLeaf(func(leaf value) {
			if dead == nil && !leaf.guessed {
				dead = leaf.blocks.find(isSurelyConsumed)
			}
		})
		if dead != nil {
			c.stillNeeded(o.exp, dead)
		}
	}
}

// sizes checks that the sizes in a written type consume nothing from outside themselves.
func (c *checker) sizes(t typed.Type) {
	typed.EachSize(t, func(size typed.Exp) {
		switch size.(type) { // partial
		case *typed.Var, *typed.IntLit, *typed.AnySize:
		default:
			if apply, ok := size.(*typed.Apply); ok && apply.Leaves != nil {
				return
			}
			if !c.sizesSeen[size] && !c.inSize {
				c.sizesSeen[size], c.inSize = true, true
				c.enter("size")
				c.exp(size)
				c.leave()
				c.inSize = false
			}
		}
	})
}
