package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Style chooses between plain text and text for a colour terminal.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Colour
)

const (
	ansiBold   = "\x1b[1m"
	ansiRed    = "\x1b[1;31m"
	ansiYellow = "\x1b[1;33m"
	ansiCyan   = "\x1b[1;36m"
	ansiReset  = "\x1b[0m"
)

// excerptWidth is the most characters shown of a line; generated programs have lines of megabytes.
const excerptWidth = 160

// Render returns the sorted diagnostics as text, each with its source line and a marker.
func (l List) Render(style Style) string {
	r := renderer{style: style}
	for i, d := range l.Sorted() {
		if i > 0 {
			r.out.WriteByte('\n')
		}
		colour := ansiRed
		if d.Severity == Warning {
			colour = ansiYellow
		}
		r.message(d.Span, d.Severity.String(), colour, d.Message)
		for _, note := range d.Notes {
			if note.Span.File == nil {
				r.out.WriteString("  ")
			}
			r.message(note.Span, "note", ansiCyan, note.Message)
		}
		if d.Hint != "" {
			r.out.WriteString("  ")
			r.message(Span{}, "hint", ansiCyan, d.Hint)
		}
	}
	return r.out.String()
}

type renderer struct {
	style Style
	out   strings.Builder
}

func (r *renderer) paint(colour, text string) string {
	if r.style == Plain {
		return text
	}
	return colour + text + ansiReset
}

func (r *renderer) message(span Span, label, colour, text string) {
	if span.File != nil {
		r.out.WriteString(r.paint(ansiBold, span.Location()+":") + " ")
	}
	fmt.Fprintf(&r.out, "%s %s\n", r.paint(colour, label+":"), strings.ReplaceAll(text, "\n", "\n    "))
	if span.File != nil {
		r.excerpt(span, colour)
	}
}

// excerpt writes the first line of span with a marker under it.
func (r *renderer) excerpt(span Span, colour string) {
	const enoughBytes = excerptWidth * utf8.UTFMax
	line, _ := span.File.LineColumn(span.Start)
	before, after := span.File.around(line, span.Start)
	text := []rune(before[max(0, len(before)-enoughBytes):])
	start := len(text)
	text = append(text, []rune(after[:min(len(after), enoughBytes)])...)
	if len(text) > excerptWidth {
		from := max(0, start-excerptWidth/2)
		text = text[from:min(len(text), from+excerptWidth)]
		start -= from
	}
	for i, c := range text {
		if c != '\t' && unicode.IsControl(c) {
			text[i] = unicode.ReplacementChar
		}
	}
	// Keeping the tabs lines the marker up at any tab width.
	indent := strings.Map(func(c rune) rune {
		if c == '\t' {
			return c
		}
		return ' '
	}, string(text[:start]))
	marked := span.Source()
	width := max(1, min(utf8.RuneCountInString(marked[:min(len(marked), enoughBytes)]), len(text)-start))
	number := strconv.Itoa(line)
	fmt.Fprintf(&r.out, "  %s | %s\n", number, string(text))
	fmt.Fprintf(&r.out, "  %*s | %s%s\n", len(number), "", indent, r.paint(colour, strings.Repeat("^", width)))
}
