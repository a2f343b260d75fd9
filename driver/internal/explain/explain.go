package explain

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
)

// Options say which call to explain, and on what device.
type Options struct {
	Compile pipeline.Options
	Target  machine.Target
	// Entry is nil only for a program that has none.
	Entry *imp.Signature
	// Input, if HasInput is set, holds the arguments of a real call.
	Input    []values.Value
	HasInput bool
	// Sizes has a number for a size or an integer parameter, or the shape of an array parameter.
	Sizes map[string][]int64
	// Check, if set, may refuse the compiled program.
	Check func(*imp.Program) error
}

// An Explanation is all that there is to say about a call, and about its program.
type Explanation struct {
	Path string
	// Call names the entry point, its sizes and the device. Remarks say what the figures rest on.
	Call    string
	Remarks []string
	// IsUnknown is set if the call cannot be followed without its data.
	IsUnknown bool
	// Time is zero unless it was measured.
	Time            time.Duration
	Launches, Waits int64
	// Findings, Work and Choices each have the dearest first.
	Findings []Finding
	Work     []Work
	Choices  []Choice
	// Files start with the one at Path.
	Files []File
	// Unused lists the names in Options.Sizes that no figure depends on.
	Unused []string
}

// A Cost is a part of a call's time, and the line that it belongs to.
type Cost struct {
	At    source.Location
	Share float64
	// Time is zero unless the call was measured.
	Time time.Duration
}

// A File holds all the lines of a source file about which there is something to say.
type File struct {
	Name  string
	Lines []Line
}

// A Line is a line of source and what became of it.
type Line struct {
	Number int
	Text   string
	// Share is that of the work which starts here.
	Share float64
	Facts []Fact
}

// Program compiles what the front end made of the file at path, and explains it.
func Program(path string, program *ir.Program, options Options) (_ *Explanation, err error) {
	device, err := options.Target.Open()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, device.Close()) }()
	s := &survey{device: device.Info(), names: namesIn(program), copies: copiesIn(program)}
	compile := options.Compile
	compile.Jobs = 1 // for the notes to come in order
	compile.OnNote = func(note transform.Note) { s.notes = append(s.notes, note) }
	compile.OnRename = func(names map[string]string) { s.params = names }
	if program, err = pipeline.Optimise(program, compile); err != nil {
		return nil, err
	}
	compile.Probes = s.findSites(program)
	compiled, err := pipeline.LowerOptimised(program, compile)
	if err == nil && options.Check != nil {
		err = options.Check(compiled)
	}
	if err != nil {
		return nil, err
	}
	s.nameKernels(compiled)

	e := &Explanation{Path: path, Call: "no entry point", IsUnknown: options.Entry == nil}
	c := &collector{survey: s, facts: map[lineKey][]Fact{}, sizes: map[string]int64{}, used: map[string]bool{}}
	for name, shape := range options.Sizes {
		c.sizes[name] = shape[0]
	}
	if options.Entry != nil {
		call, err := s.argumentsFor(program, options)
		if err != nil {
			return nil, err
		}
		maps.Copy(c.sizes, call.known)
		maps.Copy(c.used, call.used)
		if err := s.follow(e, compiled, device, call, options); err != nil {
			return nil, err
		}
		if !e.IsUnknown {
			e.Findings, e.Work, e.Choices = s.findings(), s.work(), s.choices()
		}
	}
	c.collect(program)
	e.readFiles(c.facts)
	e.Unused = list.Filter(slices.Sorted(maps.Keys(options.Sizes)), func(name string) bool { return !c.used[name] })
	return e, nil
}

func (e *Explanation) readFiles(facts map[lineKey][]Fact) {
	lastLines, shares := map[string]int{}, map[lineKey]float64{}
	mention := func(file string, line int) { lastLines[file] = max(lastLines[file], line) }
	for key := range facts {
		mention(key.file, key.number)
	}
	for _, work := range e.Work {
		mention(work.At.File, work.At.Line)
		shares[lineKey{work.At.File, work.At.Line}] += work.Share
	}
	for _, finding := range e.Findings {
		mention(finding.At.File, finding.At.Line)
	}
	for _, name := range append([]string{e.Path}, list.Without(slices.Sorted(maps.Keys(lastLines)), e.Path, "")...) {
		// The positions in a .ir file may name source that is gone. Its facts still stand.
		saved, _ := os.ReadFile(name)
		text, _ := source.Text(string(saved))
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		lines = append(lines, make([]string, max(0, lastLines[name]-len(lines)))...)
		file := File{Name: name}
		for i, line := range lines {
			file.Lines = append(file.Lines, Line{i + 1, line, shares[lineKey{name, i + 1}], facts[lineKey{name, i + 1}]})
		}
		e.Files = append(e.Files, file)
	}
}

// Source returns the text of a line, without its indentation.
func (e *Explanation) Source(at source.Location) string {
	for _, file := range e.Files {
		if file.Name == at.File && 0 < at.Line && at.Line <= len(file.Lines) {
			return strings.TrimSpace(file.Lines[at.Line-1].Text)
		}
	}
	return ""
}
