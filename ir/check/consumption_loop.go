package check

import "github.com/futhgo/futhgo/ir"

// loop gives each state variable a root of its own, and learns from the body
// which of them are consumed.
func (c *consumer) loop(init []ir.Atom, state []ir.Param, body *ir.Body, results []ir.Param) {
	start := c.tick()
	position := map[*root]int{}
	var next []roots
	c.repeated(func() {
		c.bindFresh(state, "")
		for i := range state {
			for _, r := range c.state(state[i].Name).roots {
				position[r] = i
			}
		}
		next = c.body(body)
	})
	consumed := c.consumedState(state, next, position)
	shared := sharedRoots(next)
	for i := range state {
		if !consumed[i] {
			continue
		}
		for _, r := range next[i] {
			if r.born < start || shared[r] {
				c.overlap(c.yielded(body, i), "the state variable %s is consumed, but its next value may alias another, or an array from outside", nameOf(&state[i]))
			}
		}
		first := c.state(init[i].Name)
		for _, r := range first.roots {
			if r.lastUse > start && r.killer == nil {
				c.overlap(Overlap{Array: first.param, Stm: c.stm}, "the loop consumes %s, but its body uses an alias of it", nameOf(first.param))
			}
		}
		c.consume(init[i].Name)
	}
	for i := range state {
		if !consumed[i] {
			c.use(init[i].Name)
		}
	}
	c.bindFresh(results, "")
	for i := range state {
		if consumed[i] || !state[i].Type.IsArray() {
			continue
		}
		var all roots
		seen := map[int]bool{i: true}
		for queue := []int{i}; len(queue) > 0; queue = queue[1:] {
			all = all.union(c.state(init[queue[0]].Name).roots).union(next[queue[0]])
			for _, r := range next[queue[0]] {
				if from, ok := position[r]; ok && !consumed[from] && !seen[from] {
					seen[from] = true
					queue = append(queue, from)
				}
			}
		}
		c.bind(&results[i], all)
	}
}

// consumedState also counts a variable that is passed on to a consumed one, as
// when two buffers change places in each iteration.
func (c *consumer) consumedState(state []ir.Param, next []roots, position map[*root]int) []bool {
	consumed := make([]bool, len(state))
	var mark func(i int)
	mark = func(i int) {
		consumed[i] = true
		for _, r := range next[i] {
			if from, ok := position[r]; ok && !consumed[from] {
				mark(from)
			}
		}
	}
	for i := range state {
		if own := c.state(state[i].Name).roots; len(own) > 0 && own[0].killer != nil {
			mark(i)
		}
	}
	return consumed
}
