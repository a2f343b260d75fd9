package coalesce

import "github.com/futhgo/futhgo/ir"

// blocks knows which names of blocks may stand for the same memory. Branches, loops
// and calls give a block more names.
type blocks struct {
	parent map[ir.Name]ir.Name
	// order numbers the blocks by where they are bound.
	order     map[ir.Name]int
	allocated map[ir.Name]bool
	// flat is set if the function slices by strides of its own, with which two
	// elements of an array may be at one address.
	flat bool
}

func blocksOf(fun *ir.Fun, b *ir.Builder) *blocks {
	k := &blocks{parent: map[ir.Name]ir.Name{}, order: map[ir.Name]int{}, allocated: map[ir.Name]bool{}}
	join := func(p ir.Param, values ...ir.Atom) {
		for _, value := range values {
			if t := b.TypeOf(value); p.Type.IsBlock() && t.IsBlock() && t.Elem == p.Type.Elem {
				if x, y := k.class(p.Name), k.class(value.Name); x != y {
					k.parent[x] = y
				}
			}
		}
	}
	w := ir.Walker{
		OnParam: func(p ir.Param) bool {
			if p.Type.IsBlock() {
				k.order[p.Name] = len(k.order) + 1
			}
			return false
		},
		OnStm: func(stm *ir.Stm) bool {
			ir.EachPassed(stm, func(to ir.Param, from ir.Atom) { join(to, from) })
			for _, result := range stm.Results {
				switch e := stm.Exp.(type) {
				case *ir.Alloc:
					k.allocated[result.Name] = true
				case *ir.FlatIndex:
					k.flat = true
				case *ir.Identity:
					join(result, e.Value)
				case *ir.Call:
					join(result, e.Args...)
					join(result, ir.Atoms(stm.Results)...)
				default:
				}
			}
			return true
		},
	}
	w.Fun(fun)
	return k
}

func (k *blocks) class(block ir.Name) ir.Name {
	root := block
	for k.parent[root] != 0 {
		root = k.parent[root]
	}
	for block != root {
		block, k.parent[block] = k.parent[block], root
	}
	return root
}

// mayBeOne is for two different names that are in scope together. A new allocation
// is never what an earlier name stands for, though that may be its forerunner in a
// loop. Parameters are apart too, since only a unique one is written.
func (k *blocks) mayBeOne(a, b ir.Name) bool {
	if k.order[a] > k.order[b] {
		a, b = b, a
	}
	return !k.allocated[b] && k.class(a) == k.class(b)
}
