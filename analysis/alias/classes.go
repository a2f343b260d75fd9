package alias

import "github.com/futhgo/futhgo/ir"

// Classes partitions the arrays of a function, so that any two that may share
// memory are in one class. Each global, being constant, has a class to itself.
// About a name that is newer than the analysis, the answers are the cautious ones.
type Classes struct {
	partition Partition
	fate      []fate
}

type fate uint8

const (
	consumed fate = 1 << iota
	returnedUnique
)

// ClassesOf analyses a function. It looks callees up in funs.
func ClassesOf(fun *ir.Fun, funs map[string]*ir.Fun) *Classes {
	c := &Classes{partition: Partition{}, fate: make([]fate, fun.Names+1)}
	observer{funs: funs, alias: c.join, consume: func(array ir.Name) { c.mark(array, consumed) }}.observe(fun.Body)
	for i, result := range fun.Results {
		if result.Unique && result.Type.IsArray() {
			c.mark(fun.Body.Results[i].Name, returnedUnique)
		}
	}
	c.partition.Settle()
	return c
}

// ClassesInTrip is ClassesOf for the body of a loop, and tells nothing of fates. It keeps apart the buffers that change
// places between trips. That is enough to see what a trip overwrites, since state that it consumes aliases nothing else.
func ClassesInTrip(body *ir.Body, funs map[string]*ir.Fun) *Classes {
	c := &Classes{partition: Partition{}}
	observer{funs: funs, alias: c.join, consume: func(ir.Name) {}}.observe(body)
	c.partition.Settle()
	return c
}

// Class returns the name that stands for an array's class.
func (c *Classes) Class(array ir.Name) ir.Name { return c.partition.Class(array) }

// Consumed reports whether the array's elements may be overwritten, anywhere in
// the function.
func (c *Classes) Consumed(array ir.Name) bool { return c.fateOf(array)&consumed != 0 }

// Exclusive reports whether the array must not gain aliases, because it may be
// consumed or returned as unique.
func (c *Classes) Exclusive(array ir.Name) bool { return c.fateOf(array) != 0 }

func (c *Classes) fateOf(array ir.Name) fate {
	switch {
	case array <= 0:
		return 0
	case int(array) >= len(c.fate):
		return consumed
	default:
		return c.fate[c.Class(array)]
	}
}

func (c *Classes) mark(array ir.Name, f fate) {
	if array > 0 && c.fate != nil {
		c.fate[c.Class(array)] |= f
	}
}

func (c *Classes) join(array, of ir.Name) {
	if of > 0 {
		c.mark(of, c.fateOf(array))
		c.partition.Join(array, of)
	}
}
