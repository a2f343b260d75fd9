package consume

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// A block stands for a piece of memory.
type block struct {
	id    int
	owner *typed.Binding // the first variable to hold it, for messages; or nil
	// borrowed is set for memory that belongs to someone else: a global, or a parameter without `*`.
	borrowed bool
	// starred is set for the memory of a parameter that has a `*` anywhere in its type.
	starred bool
	// joint is set for nameless memory that several results of one call may
	// share, as those of `unzip (map f xs)` do. The language lets one such result
	// be consumed while another is an operand of the same call or loop.
	joint    bool
	consumed *consumption
}

// A consumption is the place where a block was consumed.
type consumption struct {
	span     diag.Span
	name     string // of the consumed variable, or ""
	reported bool   // later uses would only repeat the error
}

// blocks is an immutable set, ordered by id.
type blocks []*block

func byID(a, b *block) int { return cmp.Compare(a.id, b.id) }

func (s blocks) has(b *block) bool {
	_, found := slices.BinarySearchFunc(s, b, byID)
	return found
}

func (s blocks) union(other blocks) blocks {
	if len(s) < len(other) {
		s, other = other, s
	}
	if other.find(func(b *block) bool { return !s.has(b) }) == nil {
		return s
	}
	return setOf(slices.Concat(s, other))
}

func setOf(list []*block) blocks {
	slices.SortFunc(list, byID)
	return slices.Compact(list)
}

// find returns the oldest block that passes a test, or nil.
func (s blocks) find(test func(*block) bool) *block {
	if i := slices.IndexFunc(s, test); i >= 0 {
		return s[i]
	}
	return nil
}

func isConsumed(b *block) bool { return b.consumed != nil }

// isSurelyConsumed is the test for an operand that was evaluated before the consumption.
func isSurelyConsumed(b *block) bool { return b.consumed != nil && !b.joint }

// A value is what is known about the memory of a run-time value. It has fields
// if it is a record, and is otherwise a leaf. The zero value is in no memory.
type value struct {
	fields []value
	blocks blocks
	// signature is, for a function, a type whose `*` marks describe it. It may
	// be the type before instantiation.
	signature typed.Type
	// guessed is set when the blocks come from the type of a function, which
	// usually overstates them. A later operand may then consume them.
	guessed bool
}

func (v value) field(i int) value {
	if v.fields == nil {
		return value{}
	}
	return v.fields[i]
}

func (v value) withField(i int, field value) value {
	fields := slices.Clone(v.fields)
	fields[i] = field
	return value{fields: fields}
}

func (v value) eachLeaf(visit func(value)) {
	for _, field := range v.fields {
		field.eachLeaf(visit)
	}
	if v.fields == nil {
		visit(v)
	}
}

func (v value) mapLeaves(change func(value) value) value {
	if v.fields == nil {
		return change(v)
	}
	fields := make([]value, len(v.fields))
	for i, field := range v.fields {
		fields[i] = field.mapLeaves(change)
	}
	return value{fields: fields}
}

// all returns the blocks of every leaf.
func (v value) all() blocks {
	all := v.blocks
	for _, field := range v.fields {
		all = all.union(field.all())
	}
	return all
}

// find returns a block of some leaf that passes a test, or nil.
func (v value) find(test func(*block) bool) *block {
	for _, field := range v.fields {
		if b := field.find(test); b != nil {
			return b
		}
	}
	return v.blocks.find(test)
}

// shared returns the blocks that are in more than one leaf.
func (v value) shared() blocks {
	var list, repeated []*block
	v.eachLeaf(func(leaf value) { list = append(list, leaf.blocks...) })
	slices.SortFunc(list, byID)
	for i := 1; i < len(list); i++ {
		if list[i] == list[i-1] {
			repeated = append(repeated, list[i])
		}
	}
	return slices.Compact(repeated)
}

// either is the value of a choice between two values of one type.
func either(a, b value) value {
	if a.fields == nil && b.fields == nil {
		return value{blocks: a.blocks.union(b.blocks), signature: cmp.Or(a.signature, b.signature), guessed: a.guessed || b.guessed}
	}
	fields := make([]value, max(len(a.fields), len(b.fields)))
	for i := range fields {
		fields[i] = either(a.field(i), b.field(i))
	}
	return value{fields: fields}
}

// holdsMemory reports whether a value of type t may contain an array.
func holdsMemory(t typed.Type) bool {
	return someLeaf(t, func(typed.Type) bool { return true })
}

func holdsFunction(t typed.Type) bool {
	return someLeaf(t, func(leaf typed.Type) bool {
		_, isFunction := leaf.(*typed.Func)
		return isFunction
	})
}

// someLeaf tests the arrays, functions and named types in t.
func someLeaf(t typed.Type, test func(typed.Type) bool) bool {
	switch t := t.(type) {
	case *typed.Record:
		return slices.ContainsFunc(t.Fields, func(f typed.Field) bool { return someLeaf(f.Type, test) })
	case *typed.Sum:
		return slices.ContainsFunc(t.Cases, func(c typed.Case) bool {
			return slices.ContainsFunc(c.Payload, func(part typed.Type) bool { return someLeaf(part, test) })
		})
	case *typed.Array, *typed.Func, *typed.Named:
		return test(t)
	case typed.Prim:
	}
	return false
}

// isFresh reports whether t has memory, and all of it is marked `*`.
func isFresh(t typed.Type) bool {
	return typed.HasUnique(t) && !someLeaf(t, func(leaf typed.Type) bool { return !typed.HasUnique(leaf) })
}

// fieldOf returns the marks for field i of a record, where marks may be an uninstantiated type parameter.
func fieldOf(marks typed.Type, i int) typed.Type {
	if record, ok := marks.(*typed.Record); ok {
		return record.Fields[i].Type
	}
	return marks
}

// build makes a value of type t. It asks place for the blocks of each leaf, passing on the matching part of marks.
func build(t, marks typed.Type, place func(t, marks typed.Type) blocks) value {
	switch t := t.(type) {
	case *typed.Record:
		fields := make([]value, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = build(field.Type, fieldOf(marks, i), place)
		}
		return value{fields: fields}
	case *typed.Func:
		if _, known := marks.(*typed.Func); !known {
			marks = t
		}
		return value{blocks: place(t, marks), signature: marks}
	case *typed.Array, *typed.Named, *typed.Sum:
		if holdsMemory(t) {
			return value{blocks: place(t, marks)}
		}
	case typed.Prim:
	}
	return value{}
}

// within returns a value of type t that lies wholly inside the leaf container.
func within(t typed.Type, container value) value {
	return build(t, t, func(_, _ typed.Type) blocks { return container.blocks }).mapLeaves(func(leaf value) value {
		leaf.guessed = container.guessed
		return leaf
	})
}
