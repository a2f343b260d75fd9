package explain

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/source"
)

//go:embed page.html
var pageTemplate string

// WriteHTML writes the summary, and the source with its facts and drawings, as a page that needs no
// other file and no script. The template escapes all that comes from the source.
func (e *Explanation) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"pieces":     pieces,
		"timeline":   drawTimeline,
		"graph":      drawGraph,
		"share":      sayShare,
		"time":       sayTime,
		"count":      func(n int64) string { return sayCount(float64(n)) },
		"many":       func(n int, noun string) string { return sayMany(int64(n), noun) },
		"noFindings": func() string { return noFindings },
		"topWork":    func() []Work { return first(e.Work, mostWork) },
		"topChoices": func() []Choice { return first(e.Choices, mostChoices) },
		"anchor":     e.anchor,
		"stretches":  e.stretches,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, e)
}

func (e *Explanation) anchor(at source.Location) string {
	return fmt.Sprintf("f%d-%d", slices.IndexFunc(e.Files, func(f File) bool { return f.Name == at.File }), at.Line)
}

const (
	// hotShare is the least of a line that is shown from the start, with linesAround on each side.
	hotShare    = 0.03
	linesAround = 2
	// shortestFold is the fewest lines that are worth folding.
	shortestFold = 4
)

// A stretch is some lines of a file, which are all shown or all folded away.
type stretch struct {
	Rows     []row
	IsFolded bool
}

func (s stretch) Last() row { return s.Rows[len(s.Rows)-1] }

// A row is a line on the page, with the numbers of its findings.
type row struct {
	Line
	Anchor   string
	Findings []int
}

func (r row) IsHot() bool { return r.Share >= hotShare || len(r.Findings) > 0 }

func (e *Explanation) stretches(file File) (all []stretch) {
	var rows []row
	for _, line := range file.Lines {
		r := row{Line: line, Anchor: e.anchor(source.Location{File: file.Name, Line: line.Number})}
		for i, f := range e.Findings {
			if f.At.File == file.Name && f.At.Line == line.Number {
				r.Findings = append(r.Findings, i+1)
			}
		}
		rows = append(rows, r)
	}
	for i, r := range rows {
		isFolded := !slices.ContainsFunc(rows[max(i-linesAround, 0):min(i+linesAround+1, len(rows))], row.IsHot)
		if len(all) == 0 || all[len(all)-1].IsFolded != isFolded {
			all = append(all, stretch{IsFolded: isFolded})
		}
		all[len(all)-1].Rows = append(all[len(all)-1].Rows, r)
	}
	for i, s := range all {
		all[i].IsFolded = s.IsFolded && len(s.Rows) >= shortestFold
	}
	return all
}

// A piece is prose, or code that stood in backquotes.
type piece struct {
	Text   string
	IsCode bool
}

func pieces(text string) (all []piece) {
	for i, part := range strings.Split(text, "`") {
		all = append(all, piece{part, i%2 == 1})
	}
	return all
}
