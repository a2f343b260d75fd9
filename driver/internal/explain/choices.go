package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

// A Choice says which version of a nest or loop runs, and why no other does.
type Choice struct {
	Cost
	Text string
}

// A choice is a branch between a version, which a threshold guards, and the remaining ones.
type choice struct {
	*site
	guard       *ir.Threshold
	this, rest  *site
	parallelism *figure
	// need and room are bytes of shared memory. They stay zero for a version that needs none.
	need, room *figure
	// ofThis and ofRest estimate the arms.
	ofThis, ofRest *figure
}

func (s *site) searchChoice(branch *ir.If) {
	c := &choice{site: s, guard: s.clock.Threshold(branch), need: &figure{}, room: &figure{}}
	c.parallelism = s.count(ir.PolyOf(c.guard.Parallelism))
	c.ofThis, c.ofRest = s.measure(s.clock.Host(branch.Then)), s.measure(s.clock.Host(branch.Else))
	if both := s.clock.Apply(branch.Cond, prim.And); both != nil && c.guard.Version == ir.Intra {
		for _, operand := range both.Args {
			if fits := s.clock.Apply(operand, prim.Le); fits != nil {
				c.need, c.room = s.count(ir.PolyOf(fits.Args[0])), s.count(ir.PolyOf(fits.Args[1]))
			}
		}
	}
	c.this, c.rest = s.inner(branch.Then, encloses), s.inner(branch.Else, encloses)
	if c.this.version = c.guard.Version.String(); c.guard.Version != ir.Steps {
		c.rest.version = "flat"
	}
	s.nests = append(s.nests, c)
	c.this.search(branch.Then)
	c.rest.search(branch.Else)
}

func (c *choice) param() string { return c.params[c.guard.Name] }

func (c *choice) isWideEnough() bool { return c.parallelism.most >= float64(c.threshold(c.param())) }

func (c *choice) fits() bool { return c.need.most <= c.room.most }

// choices has one for each nest or loop that has run, and that has several versions or a reason for lacking one.
func (s *survey) choices() []Choice {
	var all []Choice
	var places []source.Pos
	add := func(at *site, pos source.Pos, sentence string) {
		i := slices.IndexFunc(places, pos.Equal)
		if i < 0 {
			i, all, places = len(all), append(all, Choice{Cost: at.costOf(s.timeOf(at.all))}), append(places, pos)
			all[i].At = pos.User()
		}
		if !strings.Contains(all[i].Text, sentence) {
			all[i].Text = strings.TrimSpace(all[i].Text + " " + sentence)
		}
	}
	for _, c := range s.nests {
		if c.this.runs > 0 {
			add(c.site, c.pos, c.sayTaken())
		}
		if c.rest.runs > 0 {
			add(c.site, c.pos, c.sayLeft())
		}
	}
	for _, note := range s.notes {
		if note.Topic == transform.Versions && isUsers(note.Pos) {
			if at := s.dearestFrom(note.Pos); at != nil {
				add(at, note.Pos, "It "+note.Text+".")
			}
		}
	}
	// Of the copies that inlining has made of a nest, the dearest speaks for all.
	seen := map[source.Location]bool{}
	return list.Filter(dearestFirst(all, func(c Choice) Cost { return c.Cost }), func(c Choice) bool {
		defer func() { seen[c.At] = true }()
		return !seen[c.At]
	})
}

// dearestFrom returns the site, of those that have run, that holds the most of the statement at a position.
func (s *survey) dearestFrom(pos source.Pos) (found *site) {
	for _, at := range s.sites {
		if at.runs > 0 && (found == nil || s.timeOf(at.all) > s.timeOf(found.all)) && at.comesFrom(pos) {
			found = at
		}
	}
	return found
}

func (s *site) comesFrom(pos source.Pos) bool {
	isThere := func(stm *ir.Stm) bool { return stm.Pos.Equal(pos) }
	return isThere(s.stm) || s.role == queues && ir.Any(s.stm, isThere)
}

func (c *choice) sayTaken() string {
	switch {
	case c.guard.Version == ir.Steps:
		return "The whole loop runs in one workgroup, since its steps are small."
	case c.guard.Version == ir.Outer:
		return "The outer version runs, with a thread for each point."
	case c.need.most > 0:
		return fmt.Sprintf("The intra-group version runs, with a workgroup and %s of shared memory for each point.", sayBytes(c.need.most))
	}
	return "The intra-group version runs, with a workgroup for each point."
}

func (c *choice) sayLeft() string {
	least := c.threshold(c.param())
	if c.guard.Version == ir.Steps && least != math.MaxInt64 {
		return fmt.Sprintf("The host takes each step, since they are too large for one workgroup (`%s`).", c.param())
	}
	reason := "the others are estimated to be quicker"
	switch {
	case least == math.MaxInt64 && c.guard.Version == ir.Steps:
		return "The host takes each step, as `--prefer` asks."
	case least == math.MaxInt64 && c.isForced:
		reason = "`--prefer` asks for another"
	case least == math.MaxInt64:
		reason = "one segmented kernel does as well"
	case !c.isWideEnough():
		reason = fmt.Sprintf("its parallelism is %s, and `%s` asks for %s", sayCount(c.parallelism.most), c.param(), sayCount(float64(least)))
	case !c.fits():
		reason = c.sayMisfit()
	}
	text := fmt.Sprintf("The %s version is left: %s.", map[ir.Version]string{ir.Outer: "outer", ir.Intra: "intra-group"}[c.guard.Version], reason)
	choosesAgain := func(other *choice) bool {
		return other.guard.Version != ir.Steps && slices.Contains(c.stm.Exp.(*ir.If).Else.Stms, other.stm)
	}
	if len(list.Filter(c.nests, choosesAgain)) == 0 {
		text += " The flat one runs."
	}
	return text
}

func (c *choice) sayMisfit() string {
	return fmt.Sprintf("it needs %s of shared memory, and the device has %s", sayBytes(c.need.most), sayBytes(c.room.most))
}
