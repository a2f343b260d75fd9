package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

// The topics that no pass has notes on.
const (
	kernels transform.Topic = "kernels"
	shared  transform.Topic = "shared"
)

// topics is the order of the facts on a line.
var topics = []transform.Topic{transform.Versions, kernels, transform.Access, shared, transform.Memory, transform.Copies, transform.Calls}

// A Fact is one sentence about a line.
type Fact struct {
	Topic transform.Topic
	// Version is "outer", "intra" or "flat" if the fact holds only there.
	Version string
	Text    string
	// Arena is set if there is one to draw.
	Arena *Arena
}

type lineKey struct {
	file   string
	number int
}

func lineOf(pos source.Pos) lineKey {
	at := pos.User()
	return lineKey{at.File, at.Line}
}

// isUsers reports whether a position leads to the user's own files.
func isUsers(pos source.Pos) bool { return pos.Known() && !pos.User().InPrelude() }

// A collector gathers the facts of all lines.
type collector struct {
	*survey
	facts map[lineKey][]Fact
	// sizes are those for arenas, and used holds the names among them that have been asked for.
	sizes map[string]int64
	used  map[string]bool
}

// add drops a fact that the line has already, as inlining repeats them.
func (c *collector) add(pos source.Pos, fact Fact) {
	key := lineOf(pos)
	same := func(f Fact) bool { return f.Text == fact.Text && f.Version == fact.Version }
	if isUsers(pos) && !slices.ContainsFunc(c.facts[key], same) {
		c.facts[key] = append(c.facts[key], fact)
	}
}

func (c *collector) collect(program *ir.Program) {
	for _, fun := range program.Funs {
		c.describe(fun)
	}
	for _, note := range c.notes {
		if note.Axes == 0 { // the others go with their kernels
			c.add(note.Pos, Fact{Topic: note.Topic, Text: sentence(note)})
		}
	}
	for _, facts := range c.facts {
		slices.SortStableFunc(facts, func(a, b Fact) int {
			return cmp.Compare(slices.Index(topics, a.Topic), slices.Index(topics, b.Topic))
		})
	}
}

func sentence(note transform.Note) string {
	if note.Subject == "" && !note.IsGain && note.Topic == transform.Copies {
		return "an array " + note.Text
	} else if note.Subject == "" {
		return note.Text
	}
	return "`" + strings.Trim(note.Subject, "`") + "`: " + note.Text
}
