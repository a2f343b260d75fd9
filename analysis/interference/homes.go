package interference

import (
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

func blocksIn(body *ir.Body, space ir.Space) []*ir.Stm {
	return ir.FindOnHost(body, func(stm *ir.Stm) bool {
		return effects.Of(stm).Has(effects.Reserves) && stm.Results[0].Type.Space == space
	})
}

// homes knows which of the analysed blocks a variable may refer to.
type homes struct {
	index   map[ir.Name]int
	isArray map[ir.Name]bool
	// sources leads from an array to its block variable, and from a block variable
	// to those that are passed to it.
	sources map[ir.Name][]ir.Name
	known   map[ir.Name][]int
}

func homesIn(body *ir.Body, blocks []*ir.Stm) *homes {
	h := &homes{map[ir.Name]int{}, map[ir.Name]bool{}, map[ir.Name][]ir.Name{}, map[ir.Name][]int{}}
	for i, stm := range blocks {
		h.index[stm.Results[0].Name] = i
	}
	w := ir.Walker{
		OnParam: func(p ir.Param) bool {
			if p.Home != nil {
				h.isArray[p.Name], h.sources[p.Name] = true, []ir.Name{p.Home.Block}
			}
			return false
		},
		OnStm: func(stm *ir.Stm) bool { h.follow(stm); return true },
	}
	w.Body(body)
	return h
}

func (h *homes) follow(stm *ir.Stm) {
	ir.EachPassed(stm, func(to ir.Param, from ir.Atom) {
		if to.Type.IsBlock() {
			h.sources[to.Name] = append(h.sources[to.Name], from.Name)
		}
	})
	// A call, or anything else that yields a block, may yield any that it is given.
	for _, p := range stm.Results {
		if p.Type.IsBlock() && !ir.IsControl(stm.Exp) {
			h.sources[p.Name] = ir.Free(stm.Exp)
		}
	}
}

func (h *homes) of(name ir.Name) []int {
	if block, ok := h.index[name]; ok {
		return []int{block}
	}
	blocks, ok := h.known[name]
	if ok || len(h.sources[name]) == 0 {
		return blocks
	}
	seen := map[ir.Name]bool{}
	for queue := []ir.Name{name}; len(queue) > 0; queue = queue[1:] {
		if block, ok := h.index[queue[0]]; ok {
			blocks = append(blocks, block)
		} else if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, h.sources[queue[0]]...)
		}
	}
	h.known[name] = list.SortedSet(blocks)
	return h.known[name]
}
