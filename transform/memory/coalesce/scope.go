package coalesce

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// line is a statement of the body at work. Both may change.
type line struct {
	stm   *ir.Stm
	index int
}

// scope is a body whose copies are being removed.
type scope struct {
	lines []*line
	// end stands for what the body yields, and has no statement.
	end     *line
	yields  []ir.Atom
	binders map[ir.Name]*line
	// mentions lists the lines that name an array in each block, as it was at the
	// start. A block that has gained arrays since outlives the copies still to come.
	mentions map[ir.Name][]*line
}

func (c *coalescer) scopeOf(body *ir.Body) *scope {
	s := &scope{end: &line{index: len(body.Stms)}, yields: body.Results, binders: map[ir.Name]*line{}, mentions: map[ir.Name][]*line{}}
	var at *line
	mention := func(name ir.Name) {
		p := c.b.Lookup(name)
		block := name
		if p.Home != nil {
			block = p.Home.Block
		} else if !p.Type.IsBlock() {
			return
		}
		if list := s.mentions[block]; len(list) == 0 || list[len(list)-1] != at {
			s.mentions[block] = append(list, at)
		}
	}
	w := ir.Walker{
		OnUse:      mention,
		OnLayoutOf: func(*ir.LayoutOf) bool { return false },
		OnParam: func(p ir.Param) bool {
			if p.Type.IsArray() {
				mention(p.Name)
			}
			return false
		},
	}
	for i, stm := range body.Stms {
		at = &line{stm, i}
		s.lines = append(s.lines, at)
		ir.Record(s.binders, stm.Results, at)
		w.Stm(stm)
	}
	at = s.end
	w.AtomList(body.Results)
	return s
}

func (s *scope) statements(from, to int) []*ir.Stm {
	return list.Map(s.lines[from:to], func(l *line) *ir.Stm { return l.stm })
}

func (s *scope) usedAfter(block ir.Name, at *line) bool {
	return slices.ContainsFunc(s.mentions[block], func(l *line) bool { return l.index > at.index })
}

// raise moves some lines, in their order, to just before an earlier one.
func (s *scope) raise(lines map[*line]bool, before, limit *line) {
	start := before.index
	window := s.lines[start:limit.index]
	raised := list.Filter(window, func(l *line) bool { return lines[l] })
	rest := slices.DeleteFunc(slices.Clone(window), func(l *line) bool { return lines[l] })
	for i, l := range append(raised, rest...) {
		window[i], l.index = l, start+i
	}
}
