package explain

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
)

//go:embed page.html
var pageTemplate string

// WriteHTML writes the whole source with its facts and drawings, as a page that needs no
// other file and no script. The template escapes all that comes from the source.
func (e *Explanation) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"pieces":   pieces,
		"timeline": drawTimeline,
		"graph":    drawGraph,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, e)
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
