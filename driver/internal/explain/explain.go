package explain

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

// MaxSize keeps byte counts from overflowing.
const MaxSize = 1 << 20

// Options say at what sizes, and for what device, byte counts are worked out.
type Options struct {
	Compile pipeline.Options
	Sizes   map[string]int64
	Device  backend.Info
}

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

// A Line is a line of source and what became of it.
type Line struct {
	Number int
	Text   string
	Facts  []Fact
}

// A File holds all the lines of a source file about which there is something to say.
type File struct {
	Name  string
	Lines []Line
}

// An Explanation is all that there is to say about a program.
type Explanation struct {
	Path string
	// Files start with the one at Path.
	Files []File
	// Unused lists the names in Options.Sizes that no figure depends on.
	Unused []string
}

type lineKey struct {
	file   string
	number int
}

type collector struct {
	options Options
	names   sourceNames
	facts   map[lineKey][]Fact
	// used holds the names in options.Sizes that have been asked for.
	used map[string]bool
	// params has what users call each tuning parameter.
	params map[string]string
}

// add drops a fact that the line has already, as inlining repeats them.
func (c *collector) add(pos source.Pos, fact Fact) {
	at := pos.User()
	key := lineKey{at.File, at.Line}
	same := func(f Fact) bool { return f.Text == fact.Text && f.Version == fact.Version }
	if pos.Known() && !at.InPrelude() && !slices.ContainsFunc(c.facts[key], same) {
		c.facts[key] = append(c.facts[key], fact)
	}
}

// Program compiles what the front end made of the file at path, and explains it.
func Program(path string, program *ir.Program, options Options) (*Explanation, error) {
	c := &collector{options: options, names: namesIn(program), facts: map[lineKey][]Fact{}, used: map[string]bool{}}
	var notes []transform.Note
	compile := options.Compile
	compile.Jobs = 1 // for the notes to come in order
	compile.OnNote = func(note transform.Note) { notes = append(notes, note) }
	compile.OnRename = func(names map[string]string) { c.params = names }
	program, err := pipeline.Optimise(program, compile)
	if err != nil {
		return nil, err
	}
	compiled, err := pipeline.LowerOptimised(program, compile)
	if err != nil {
		return nil, err
	}
	for _, fun := range program.Funs {
		c.describe(fun, program)
	}
	c.nameKernels(compiled)
	for _, note := range notes {
		c.add(note.Pos, Fact{Topic: note.Topic, Text: sentence(note)})
	}
	return c.explanation(path), nil
}

func sentence(note transform.Note) string {
	if note.Subject == "" {
		return note.Text
	}
	return "`" + strings.Trim(note.Subject, "`") + "`: " + note.Text
}

// nameKernels gives the names that -P, --report and --emit kernels use.
func (c *collector) nameKernels(compiled *imp.Program) {
	names := map[lineKey][]string{}
	for _, kernel := range compiled.Kernels {
		at := kernel.Pos.User()
		key := lineKey{at.File, at.Line}
		names[key] = append(names[key], kernel.Name)
	}
	for key, list := range names {
		if key.file != "" {
			c.add(source.At(key.file, key.number, 1), Fact{Topic: kernels, Text: "named " + strings.Join(list, ", ")})
		}
	}
}

func (c *collector) explanation(path string) *Explanation {
	lastLines := map[string]int{}
	for key, facts := range c.facts {
		lastLines[key.file] = max(lastLines[key.file], key.number)
		slices.SortStableFunc(facts, func(a, b Fact) int {
			return cmp.Compare(slices.Index(topics, a.Topic), slices.Index(topics, b.Topic))
		})
	}
	e := &Explanation{Path: path}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(lastLines)), func(name string) bool { return name == path })
	for _, name := range append([]string{path}, others...) {
		// The positions in a .ir file may name source that is gone. Its facts still stand.
		saved, _ := os.ReadFile(name)
		text, _ := source.Text(string(saved))
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		lines = append(lines, make([]string, max(0, lastLines[name]-len(lines)))...)
		file := File{Name: name}
		for i, line := range lines {
			file.Lines = append(file.Lines, Line{i + 1, line, c.facts[lineKey{name, i + 1}]})
		}
		e.Files = append(e.Files, file)
	}
	for _, name := range slices.Sorted(maps.Keys(c.options.Sizes)) {
		if !c.used[name] {
			e.Unused = append(e.Unused, name)
		}
	}
	return e
}

// Text lists the lines about which there is something to say.
func (e *Explanation) Text() string {
	var text strings.Builder
	for _, file := range e.Files {
		for _, line := range file.Lines {
			if len(line.Facts) == 0 {
				continue
			}
			if text.Len() > 0 {
				text.WriteByte('\n')
			}
			fmt.Fprintf(&text, "%s:%d: %.160s\n", file.Name, line.Number, strings.TrimSpace(line.Text))
			for _, fact := range line.Facts {
				fmt.Fprintf(&text, "  %-8s %-5s  %s\n", fact.Topic, fact.Version, fact.Text)
				if fact.Arena != nil {
					fact.Arena.writeTable(&text)
				}
			}
		}
	}
	if text.Len() == 0 {
		return e.Path + " has no kernels and no arrays.\n"
	}
	return text.String()
}
