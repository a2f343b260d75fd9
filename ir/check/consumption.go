package check

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// root stands for a piece of memory. Two arrays may alias if they have a root in
// common, and consuming an array kills all of its roots.
type root struct {
	// born and lastUse are readings of the consumer's clock. No two roots are born
	// at one time.
	born, lastUse int
	// borrowed, if not empty, says why the function may not consume the root.
	borrowed string
	// killer is the statement and the array that killed the root.
	killer *Overlap
}

// roots is a set, in order of birth.
type roots []*root

func (rs roots) union(more roots) roots {
	if len(rs) == 0 {
		return more
	}
	all := slices.Concat(rs, more)
	slices.SortFunc(all, func(a, b *root) int { return cmp.Compare(a.born, b.born) })
	return slices.Compact(all)
}

// arrayState is what is known of an array variable.
type arrayState struct {
	param *ir.Param
	roots roots
	// handedOver excuses one use: the one that is the consumption.
	handedOver bool
}

// consumer checks that a well-typed function uses nothing that it has consumed.
type consumer struct {
	*unit
	site
	arrays map[ir.Name]*arrayState
	// other stands for all scalars and blocks.
	other arrayState
	// constants stands for all globals.
	constants roots
	operands  ir.Walker

	clock int
	// repeatedSince is when the innermost body began that may run many times.
	repeatedSince int
	// killed lists the dead roots, so that one arm's can be revived for the other.
	killed []*root
	// consumesExchanged makes a branch consume what its arms yield in different positions.
	consumesExchanged bool
}

func (u *unit) checkConsumption(fun *ir.Fun, consumesExchanged bool) {
	c := &consumer{unit: u, site: site{fun: fun.Name}, arrays: map[ir.Name]*arrayState{}, consumesExchanged: consumesExchanged}
	c.constants = c.newRoot("it may alias a global")
	c.operands = ir.Walker{
		OnUse:      c.use,
		OnLayoutOf: func(*ir.LayoutOf) bool { return false },
		OnBody:     func(body *ir.Body) bool { c.repeated(func() { c.point(body) }); return false },
		OnOperator: func(op *ir.Operator) bool {
			c.bindFresh(op.Left, "it may alias an operand of the operator")
			c.bindFresh(op.Right, "it may alias an operand of the operator")
			return true
		},
	}
	for i, param := range fun.Params {
		borrowed := ""
		if !param.Unique {
			borrowed = "it may alias a parameter that is not unique"
		}
		c.bindFresh(fun.Params[i:i+1], borrowed)
	}
	returned := c.body(fun.Body)
	shared := sharedRoots(returned)
	for i := range fun.Results {
		for _, r := range returned[i] {
			if c.finder != nil && r == c.constants[0] {
				c.finder.yieldsGlobal[fun.Name] = true
			}
			switch result := &fun.Results[i]; {
			case result.Unique && r.borrowed != "":
				c.overlap(c.yielded(fun.Body, i), "the result %s is unique, but %s", nameOf(result), r.borrowed)
			case result.Unique && shared[r]:
				c.overlap(c.yielded(fun.Body, i), "the result %s is unique, but may alias another result", nameOf(result))
			}
		}
	}
}

// sharedRoots finds the roots that are in more than one set.
func sharedRoots(sets []roots) map[*root]bool {
	shared := map[*root]bool{}
	for _, set := range sets {
		for _, r := range set {
			_, shared[r] = shared[r]
		}
	}
	return shared
}

func (c *consumer) tick() int {
	c.clock++
	return c.clock
}

func (c *consumer) newRoot(borrowed string) roots { return roots{{born: c.tick(), borrowed: borrowed}} }

func (c *consumer) bind(p *ir.Param, rs roots) {
	if p.Type.IsArray() {
		c.arrays[p.Name] = &arrayState{param: p, roots: rs}
	}
}

func (c *consumer) bindFresh(params []ir.Param, borrowed string) {
	for i := range params {
		if params[i].Type.IsArray() {
			c.bind(&params[i], c.newRoot(borrowed))
		}
	}
}

// state has no roots for a constant, a scalar or a block.
func (c *consumer) state(name ir.Name) *arrayState {
	switch array := c.arrays[name]; {
	case array != nil:
		return array
	case name < 0 && c.globals[name].Type.IsArray():
		return &arrayState{param: c.globals[name], roots: c.constants}
	default:
		return &c.other
	}
}

func (c *consumer) use(name ir.Name) {
	array := c.state(name)
	if array.handedOver {
		array.handedOver = false
		return
	}
	for _, r := range array.roots {
		switch {
		case r.killer == nil:
			r.lastUse = c.tick()
		case r.killer.Array == array.param:
			c.overlap(*r.killer, "%s is used, but has been consumed", nameOf(array.param))
		default:
			c.overlap(*r.killer, "%s is used, but may alias %s, which has been consumed", nameOf(array.param), nameOf(r.killer.Array))
		}
	}
}

func (c *consumer) consume(name ir.Name) {
	array := c.state(name)
	array.handedOver = false
	c.use(name)
	killer := &Overlap{Array: array.param, Stm: c.stm}
	for _, r := range array.roots {
		switch {
		case r.borrowed != "":
			c.overlap(*killer, "%s is consumed, but %s", nameOf(array.param), r.borrowed)
			return
		case r.born < c.repeatedSince:
			c.overlap(*killer, "%s is consumed, but may alias an array from outside a body that runs many times", nameOf(array.param))
			return
		}
	}
	for _, r := range array.roots {
		r.killer = killer
		c.killed = append(c.killed, r)
	}
}

func (c *consumer) repeated(inside func()) {
	outer := c.repeatedSince
	c.repeatedSince = c.tick()
	inside()
	c.repeatedSince = outer
}

// point checks a body of a parallel construct, which may consume its part of a destination.
func (c *consumer) point(body *ir.Body) {
	for _, target := range ir.ParallelOf(c.stm.Exp).Targets {
		c.bindFresh(target.Current, "")
	}
	c.body(body)
}

// body returns the roots of each result.
func (c *consumer) body(body *ir.Body) []roots {
	outer := c.stm
	for _, stm := range body.Stms {
		c.stm = stm
		c.statement(stm)
	}
	c.stm = outer
	results := make([]roots, len(body.Results))
	for i, a := range body.Results {
		c.use(a.Name)
		results[i] = c.state(a.Name).roots
	}
	return results
}

func (c *consumer) statement(stm *ir.Stm) {
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		c.branch(e, stm.Results)
	case *ir.OneThread, *ir.OneGroup:
		c.branch(&ir.If{Then: ir.ParallelOf(e).Body, Else: &ir.Body{Results: make([]ir.Atom, len(stm.Results))}}, stm.Results)
	case *ir.For, *ir.While:
		init, state, body := ir.LoopOf(e)
		c.loop(init, state, body, stm.Results)
	default:
		c.direct(stm)
	}
}

// direct handles an expression whose bodies, if any, pass no aliases out.
func (c *consumer) direct(stm *ir.Stm) {
	aliasing := ir.AliasingOf(stm.Exp, c.funs)
	for _, name := range aliasing.Consumed {
		c.consume(name)
		c.state(name).handedOver = true
	}
	c.operands.Exp(stm.Exp)
	c.bindFresh(stm.Results, "")
	if aliasing.Results != ir.FromOperands {
		return
	}
	var shared roots
	call, isCall := stm.Exp.(*ir.Call)
	if isCall {
		if shared = c.newRoot(""); c.finder != nil && c.finder.yieldsGlobal[call.Fun] {
			shared = shared.union(c.constants)
		}
	}
	for _, name := range aliasing.Operands {
		shared = shared.union(c.state(name).roots)
	}
	for i := range stm.Results {
		if !isCall || !c.funs[call.Fun].Results[i].Unique {
			c.bind(&stm.Results[i], shared)
		}
	}
}

func (c *consumer) branch(e *ir.If, results []ir.Param) {
	before := len(c.killed)
	fromThen := c.body(e.Then)
	killers := make([]*Overlap, len(c.killed)-before)
	for i, r := range c.killed[before:] {
		if r.killer != nil {
			killers[i], r.killer = r.killer, nil
		}
	}
	fromElse := c.body(e.Else)
	for i, killer := range killers {
		r := c.killed[before+i]
		r.killer = cmp.Or(r.killer, killer)
	}
	if c.consumesExchanged {
		c.consumeExchanged(fromThen, fromElse, results)
	}
	c.bindJoined(results, fromThen, fromElse)
}

// bindJoined binds the results of a branch. What one arm consumes and the other returns lives
// on only in the results, as a new root. Roots that reach the same results share that heir, or
// else each branch with branches in both arms would double their number.
func (c *consumer) bindJoined(results []ir.Param, fromThen, fromElse []roots) {
	joined := make([]roots, len(results))
	reached := map[*root]string{}
	for i := range results {
		joined[i] = fromThen[i].union(fromElse[i])
		for _, r := range joined[i] {
			if r.killer != nil {
				reached[r] += strconv.Itoa(i) + ","
			}
		}
	}
	heirs := map[string]roots{}
	for i := range results {
		var live, inherited roots
		for _, r := range joined[i] {
			if r.killer == nil {
				live = append(live, r)
				continue
			}
			if heirs[reached[r]] == nil {
				heirs[reached[r]] = c.newRoot("")
			}
			inherited = inherited.union(heirs[reached[r]])
		}
		c.bind(&results[i], live.union(inherited))
	}
}

// consumeExchanged kills each root that one arm yields only as one result, and the other only as
// another. Those results get new roots in its place, since they never have it at the same time:
//
//	x, y = if c then (a, b) else (b, a)
func (c *consumer) consumeExchanged(fromThen, fromElse []roots, results []ir.Param) {
	sharedInThen, sharedInElse := sharedRoots(fromThen), sharedRoots(fromElse)
	exchanged := map[*root]bool{}
	for i := range results {
		for _, r := range fromThen[i] {
			mayConsume := r.killer == nil && r.borrowed == "" && r.born >= c.repeatedSince
			if isShared, inElse := sharedInElse[r]; mayConsume && inElse && !isShared && !sharedInThen[r] && !slices.Contains(fromElse[i], r) {
				exchanged[r], r.killer = true, &Overlap{Array: &results[i], Stm: c.stm}
				c.killed = append(c.killed, r)
			}
		}
	}
	for _, arm := range [][]roots{fromThen, fromElse} {
		for i, all := range arm {
			if rest := list.Filter(all, func(r *root) bool { return !exchanged[r] }); len(rest) < len(all) {
				arm[i] = roots(rest).union(c.newRoot(""))
			}
		}
	}
}
