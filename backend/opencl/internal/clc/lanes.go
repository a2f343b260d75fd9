package clc

import (
	"fmt"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// PoCL vectorises only an innermost loop without exits or calls. So a loop of
// independent trips is vectorised here, with a lane for each trip:
//
//	for (i = 0; i < n; i++)          for (i = 0; i < n; i += 8) {
//	  x = xs[i];                       m = i + (0, ..., 7) < n;  x = load(xs + i, m);
//	  while (x < 1) x = x * 2;         for (k = m; any(k &= x < 1);) x = k ? x * 2 : x;
//	  ys[i] = x;                       store(ys + i, x, m);
//	                                 }
//
// What is uniform or consecutive (shapes.go) stays scalar code, which gives the
// first lane's value. A mask says which lanes are at a statement, and no load or
// store is reached by an empty one.

// lanes is how many trips run at once. A mask, and a varying bool, is an int8.
const lanes = 8

// context says which lanes are in a region.
type context struct {
	mask string
	// leave is the statement to run once the mask is empty.
	leave string
	// looping is the mask of the innermost loop, or "" if its lanes leave together.
	looping string
}

// vectorLoop writes a loop by its plan.
func (p *plan) vectorLoop(loop *imp.For) {
	t := p.vars[loop.Var].Type
	counter, to := p.vars[loop.Var].name, p.temporary(p.typeName(t), p.expr(loop.To))
	unsigned := p.typeName(max(t.Unsigned(), prim.U32))
	for _, name := range p.order {
		if v := &p.vars[name]; p.ownedByLane(name) {
			p.line("__private %s %s[%d];", p.typeName(v.Type), p.blockName(name), lanes*v.Count.(*imp.Const).Value.Int())
		}
	}
	p.block(fmt.Sprintf("for (%s = %s; %s < %s;)", p.target(loop.Var, loop), p.expr(loop.From), counter, to), func() {
		width := p.temporary("int", fmt.Sprintf("(%[1]s)%[2]s - (%[1]s)%[3]s < %[4]d ? %[2]s - %[3]s : %[4]d", unsigned, to, counter, lanes))
		present := p.newMask(fmt.Sprintf("%s < %s", p.laneNumbers(prim.I32), width))
		outer := p.declareVectors()
		c := context{mask: p.newMask(present), leave: "break;"}
		c.looping = c.mask
		if !p.body.breaks {
			p.region(p.body, c)
		} else {
			p.block("do", func() { p.region(p.body, c) })
			p.line("while (0);")
		}
		p.mergeLanes(outer, present, c.mask)
		p.line("%s += %s;", counter, width)
	})
}

// declareVectors returns the variables that have a value outside the loop too.
func (p *plan) declareVectors() (outer []imp.Name) {
	for _, name := range p.order {
		if v := p.facts[name]; v.shape == varying {
			t, start := p.vars[name].Type, "0"
			if v.home == nil {
				outer, start = append(outer, name), p.splat(t, p.vars[name].name)
			}
			p.line("%s %s = %s;", p.vectorType(t), p.vectorName(name), start)
		}
	}
	return outer
}

// mergeLanes takes the outer variables from the first lane that broke out of the
// loop, or else from the first that changed any.
func (p *plan) mergeLanes(outer []imp.Name, present, remaining string) {
	take := func(mask, then string) {
		p.block(fmt.Sprintf("if (%s)", p.anyOf(mask)), func() {
			p.line("int lane = __builtin_ctz(%s(%s));", p.maskBits(), mask)
			for _, name := range outer {
				p.line("%s = %s[lane];", p.vars[name].name, p.vectorName(name))
			}
			p.line("%s", then)
		})
	}
	if p.body.breaks {
		take(p.newMask(present+" & ~"+remaining), "break;")
	}
	changed := ""
	for _, name := range outer {
		t := p.vars[name].Type
		changed += fmt.Sprintf(" | %s", p.resized(fmt.Sprintf("%s != %s", p.vectorName(name), p.splat(t, p.vars[name].name)), t, prim.Bool))
	}
	if changed != "" {
		take(p.newMask(changed[len(" | "):]), ";")
	}
}

func (p *plan) newMask(value string) string { return p.temporary(p.vectorType(prim.Bool), value) }

func (p *plan) region(r *region, c context) {
	for _, st := range r.steps {
		switch s := st.stmt.(type) {
		case *imp.Assign:
			p.assignLanes(s, r, c)
		case *imp.Store:
			p.storeLanes(s, c.mask)
		case *imp.Atomic:
			p.atomicLanes(s, c.mask)
		case *imp.If:
			p.branchLanes(s, st.inner, c)
		case *imp.For:
			p.countedLoopLanes(s, st.inner[0], c)
		case *imp.Loop:
			inside := p.enterLoop(st.inner[0], c)
			p.block("for (;;)", func() { p.region(st.inner[0], inside) })
		case *imp.Break:
			if c.looping == "" {
				p.line("break;")
			} else {
				p.line("%s &= ~%s;", c.looping, c.mask)
				p.line("%s", c.leave)
			}
		default:
			panic(fmt.Sprintf("clc: a vectorised loop holds a %T", s))
		}
	}
}

func (p *plan) assignLanes(s *imp.Assign, at *region, c context) {
	if p.facts[s.Var].shape != varying {
		p.stmt(s)
		return
	}
	name, value := p.vectorName(s.Var), p.vector(s.Value, c.mask)
	if p.partial(s.Var, at) {
		value = p.blend(p.vars[s.Var].Type, c.mask, value, name)
	}
	p.line("%s = %s;", name, value)
}

func (p *plan) branchLanes(s *imp.If, arms []*region, c context) {
	if !arms[0].divergent {
		p.block(fmt.Sprintf("if (%s)", p.expr(s.Cond)), func() { p.region(arms[0], c) })
		if len(s.Else) > 0 {
			p.block("else", func() { p.region(arms[1], c) })
		}
		return
	}
	cond := p.vector(s.Cond, c.mask)
	masks := []string{p.newMask(c.mask + " & " + cond), p.newMask(c.mask + " & ~" + cond)}
	for i, arm := range arms {
		if len(arm.steps) == 0 {
			continue
		}
		head, label := fmt.Sprintf("if (%s)", p.anyOf(masks[i])), "after_"+masks[i]
		if isSlight(arm) {
			head = "/* always */"
		}
		p.block(head, func() {
			p.region(arm, context{mask: masks[i], leave: "goto " + label + ";", looping: c.looping})
			if arm.breaks {
				p.line("%s: %s &= %s;", label, c.mask, c.looping)
				p.line("if (!%s) %s", p.anyOf(c.mask), c.leave)
			}
		})
	}
}

// isSlight reports whether an arm costs less than a mispredicted test to skip it.
func isSlight(arm *region) bool {
	size := 0
	w := imp.Walker{
		OnStmt: func(s imp.Stmt) bool {
			if _, assigns := s.(*imp.Assign); !assigns {
				size += 100
			}
			return size < 100
		},
		OnLoad:  func(*imp.Load) bool { size += 100; return false },
		OnApply: func(e *imp.Apply) bool { one, _ := costsOfOp(e.Op, e.Type); size += int(one); return true },
	}
	for _, st := range arm.steps {
		w.Stmt(st.stmt)
	}
	return size <= 8
}

func (p *plan) enterLoop(body *region, c context) context {
	if !body.divergent {
		return context{mask: c.mask}
	}
	mask := p.newMask(c.mask)
	return context{mask: mask, leave: "break;", looping: mask}
}

func (p *plan) countedLoopLanes(s *imp.For, body *region, c context) {
	inside, t := p.enterLoop(body, c), p.vars[s.Var].Type
	var head string
	switch name := p.vars[s.Var].name; {
	case p.facts[s.Var].shape == uniform && p.shapeOf(s.To) == uniform:
		p.block(p.loopHead(s), func() { p.region(body, inside) })
		return
	case p.facts[s.Var].shape == varying:
		name = p.vectorName(s.Var)
		head = fmt.Sprintf("for (%s = %s;; %s += %s)", name, p.vector(s.From, c.mask), name, p.vector(s.Step, c.mask))
	default:
		head = fmt.Sprintf("for (%s = %s;; %s = %s)", p.target(s.Var, s), p.expr(s.From), name, p.expr(imp.Op(prim.Add, t, imp.Var(s.Var), s.Step)))
	}
	to := p.vector(s.To, c.mask)
	p.block(head, func() {
		p.line("%s &= %s;", inside.mask, p.resized(p.vector(imp.Var(s.Var), inside.mask)+" < "+to, t, prim.Bool))
		p.line("if (!%s) break;", p.anyOf(inside.mask))
		p.region(body, inside)
	})
}

// atomicLanes has the lanes take turns, with their operands in scalar variables.
func (p *plan) atomicLanes(s *imp.Atomic, mask string) {
	one := *s
	operands := []*imp.Expr{&one.At.Index, &one.Value, &one.Expected}
	for _, operand := range operands {
		if *operand != nil {
			*operand = p.laneOf(p.vector(*operand, mask))
		}
	}
	p.inTurn(mask, func() {
		if s.Old == 0 {
			p.line("%s;", p.atomicCall(&one))
		} else {
			p.line("%s[lane] = %s;", p.vectorName(s.Old), p.atomicCall(&one))
		}
	})
}
