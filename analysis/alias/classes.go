package alias

import "github.com/futhgo/futhgo/ir"

// Classes partitions the arrays of a function, so that any two that may share
// memory are in one class. Each global, being constant, has a class to itself.
// About a name that is newer than the analysis, the answers are the cautious ones.
type Classes struct {
	parent []ir.Name // zero for the name that stands for a class
	fate   []fate
}

type fate uint8

const (
	consumed fate = 1 << iota
	returnedUnique
)

// ClassesOf analyses a function. It looks callees up in funs.
func ClassesOf(fun *ir.Fun, funs map[string]*ir.Fun) *Classes {
	c := &Classes{parent: make([]ir.Name, fun.Names+1), fate: make([]fate, fun.Names+1)}
	observer{funs: funs, alias: c.join, consume: func(array ir.Name) { c.mark(array, consumed) }}.observe(fun.Body)
	for i, result := range fun.Results {
		if result.Unique && result.Type.IsArray() {
			c.mark(fun.Body.Results[i].Name, returnedUnique)
		}
	}
	// With every path as short as can be, questions write nothing and may be asked at once.
	for name, parent := range c.parent {
		if parent != 0 {
			c.parent[name] = c.Class(parent)
		}
	}
	return c
}

// Class returns the name that stands for an array's class.
func (c *Classes) Class(array ir.Name) ir.Name {
	if array < 0 || int(array) >= len(c.parent) {
		return array
	}
	for c.parent[array] != 0 {
		if above := c.parent[c.parent[array]]; above != 0 {
			c.parent[array] = above
		}
		array = c.parent[array]
	}
	return array
}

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
	if array > 0 {
		c.fate[c.Class(array)] |= f
	}
}

func (c *Classes) join(array, of ir.Name) {
	if of <= 0 {
		return
	}
	if array, of = c.Class(array), c.Class(of); array != of {
		c.parent[array] = of
		c.fate[of] |= c.fate[array]
	}
}
