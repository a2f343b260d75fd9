package coalesce

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/actualvariables"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// reason says why a copy stays, as the end of a sentence about its source. The empty
// reason is none.
type reason string

const (
	madeElsewhere reason = "it is made outside the function, loop, branch or kernel that copies it"
	stillUsed     reason = "it is used again afterwards"
	sameBlock     reason = "it is already in the memory of the destination"
	tooFar        reason = "it is too far from its final place"
	notReady      reason = "the destination, its size or a check on it depends on something that comes later"
	mayOverlap    reason = "the destination may be read or written there while it is being made"
	mayRepeat     reason = "the destination may have two elements at one address"
	fasterMemory  reason = "it is read again while it is in faster memory"
	privateTarget reason = "the destination is in a thread's private memory, and it is not"
	betterLayout  reason = "its layout lets neighbouring threads touch neighbouring addresses"
	layoutAsked   reason = "the copy is there to change the layout"
)

// The limits on what is walked for each copy: the statements between it and the start
// of its source, and the chain of removed copies that its destination is at the end of.
const (
	maxWindow = 300
	maxChain  = 16
)

// move is a source that is being considered for its target.
type move struct {
	*target
	*scope
	// The source is begun at first, and copied at last.
	first, last *line
	vars        *actualvariables.Set
	places      map[ir.Name]*ir.Place
	// raised are the lines that must come before first.
	raised map[*line]bool
}

// isOfBranch reports whether the source begins as a result of a branch.
func (m *move) isOfBranch() bool { return ir.Is[*ir.If](m.vars.Vars[0].Stm) }

func (c *coalescer) tryAll(s *scope, at *line, targets []*target) {
	for _, t := range slices.Backward(targets) {
		if !c.hasElements(t) || c.home(t.source).Same(t.place) {
			continue
		}
		m := &move{target: t, scope: s, last: at}
		why := c.judge(m)
		if why == "" {
			c.apply(m)
		}
		c.explain(m, why)
	}
}

func (c *coalescer) judge(m *move) reason {
	block := c.home(m.source).Block
	switch {
	case block == m.place.Block:
		return sameBlock
	case m.binders[block] == nil:
		return madeElsewhere
	case m.usedAfter(block, m.last):
		return stillUsed
	}
	if m.first = m.mentions[block][0]; m.last.index-m.first.index > maxWindow || m.chain() > maxChain {
		return tooFar
	}
	m.vars = actualvariables.Of(m.source, m.statements(m.first.index, m.last.index), c.b.Lookup)
	var pin actualvariables.Pin
	if m.places, pin = m.vars.Move(m.place); pin != "" {
		return reason(pin)
	}
	for _, check := range []func(*move) reason{c.checkLayout, c.checkSpace, c.prepare, c.checkOverlap} {
		if why := check(m); why != "" {
			return why
		}
	}
	return ""
}

func (c *coalescer) apply(m *move) {
	m.raise(m.raised, m.first, m.last)
	root := m.vars.Vars[0]
	old := c.home(root.Name)
	for _, v := range m.vars.Vars {
		c.place(c.b.Lookup(v.Name), m.places[v.Name], m.target)
	}
	if m.isOfBranch() {
		m.first.stm = c.deliverInArms(m.first.stm, root.Name, old)
	}
}

func (c *coalescer) place(p ir.Param, home *ir.Place, t *target) {
	p.Home = home
	c.b.Declare(p)
	c.within[p.Name] = t
}

// deliverInArms makes each arm copy a result to its new place, and the branch no
// longer return the block and layout of the old one.
func (c *coalescer) deliverInArms(stm *ir.Stm, result ir.Name, old *ir.Place) *ir.Stm {
	describing, keep := ir.Free(old), make([]bool, len(stm.Results))
	for i, p := range stm.Results {
		keep[i] = !slices.Contains(describing, p.Name) || slices.Contains(c.b.Lookup(result).Type.Shape, p.Atom())
	}
	at := slices.Index(ir.Names(stm.Results), result)
	deliver := func(arm *ir.Body) *ir.Body {
		value, values := arm.Results[at], slices.Clone(arm.Results)
		copied := c.b.Param(c.b.Lookup(value.Name).Hint, c.b.TypeOf(value))
		c.place(copied, c.home(result), c.within[result])
		values[at] = copied.Atom()
		copying := &ir.Stm{Exp: &ir.Manifest{Array: value.Name}, Results: []ir.Param{c.b.Lookup(copied.Name)}, Pos: stm.Pos}
		return &ir.Body{Stms: append(slices.Clip(arm.Stms), copying), Results: values}
	}
	e := stm.Exp.(*ir.If)
	return stm.With(&ir.If{Cond: e.Cond, Then: deliver(e.Then), Else: deliver(e.Else)}).Keeping(keep)
}

func (c *coalescer) explain(m *move, why reason) {
	if !c.ctx.Explaining() {
		return
	}
	note := transform.Note{Pos: m.stm.Pos, Topic: transform.Copies, Subject: c.b.Lookup(m.source).Hint, IsGain: why == ""}
	if why != "" {
		note.Text = fmt.Sprintf("is copied to %s, because %s", m.what, why)
	} else if m.isOfBranch() {
		note.Text = fmt.Sprintf("copy removed: each arm of the branch delivers it to %s", m.what)
	} else {
		note.Text = fmt.Sprintf("copy removed: built directly in %s", m.what)
	}
	c.notes = append(c.notes, note)
}
