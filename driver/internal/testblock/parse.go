package testblock

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/futhgo/futhgo/ir/source"
)

// Spec is what all the test blocks of a file ask for.
type Spec struct {
	Tags []string
	// Rejection, if set, must match the errors of the front end.
	Rejection *regexp.Regexp
	// Warnings must each match its warnings.
	Warnings []*regexp.Regexp
	Cases    []Case
}

// Case is one run of an entry point.
type Case struct {
	Line  int
	Name  string
	Entry string
	// Tags are the words before "input", such as "random" and "compiled". A case
	// that expects a failure also has the tag "error". A property is a case with the tag
	// "property" and nothing else.
	Tags  []string
	Input Values
	// At most one of these is set. With none, the run only has to succeed.
	Output     *Values
	AutoOutput bool
	Error      *regexp.Regexp
}

// Values stand in a block or, if File is set, in a file relative to the program.
type Values struct{ Text, File string }

// Has reports whether the case has a tag.
func (c Case) Has(tag string) bool { return slices.Contains(c.Tags, tag) }

// Parse reads every test block of a source file. Its errors start with the line.
func Parse(saved string) (*Spec, error) {
	text, err := source.Text(saved)
	if err != nil {
		return nil, err
	}
	spec := &Spec{}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		if comment, ok := strings.CutPrefix(lines[i], "--"); !ok || strings.TrimSpace(comment) != "==" {
			continue
		}
		p := parser{spec: spec, line: i + 2, entries: []string{"main"}}
		var block strings.Builder
		for i++; i < len(lines) && strings.HasPrefix(lines[i], "--"); i++ {
			block.WriteString(lines[i][2:] + "\n")
		}
		p.rest = block.String()
		if p.block(); p.err != nil {
			return nil, p.err
		}
	}
	return spec, nil
}

// A parser reads one block. After an error it sees the end of the text.
type parser struct {
	spec    *Spec
	rest    string
	line    int
	entries []string
	err     error
}

func (p *parser) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("line %d: %s", p.line, fmt.Sprintf(format, args...))
	}
	p.rest = ""
}

func (p *parser) advance(bytes int) string {
	taken := p.rest[:bytes]
	p.rest, p.line = p.rest[bytes:], p.line+strings.Count(taken, "\n")
	return taken
}

func (p *parser) while(admits func(rune) bool) string {
	return p.advance(len(p.rest) - len(strings.TrimLeftFunc(p.rest, admits)))
}

func (p *parser) more() bool {
	p.while(unicode.IsSpace)
	return p.rest != ""
}

func isWordRune(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c == '-'
}

// take consumes a keyword or a mark if it comes next.
func (p *parser) take(token string) bool {
	p.more()
	after, found := strings.CutPrefix(p.rest, token)
	if !found || isWordRune(rune(token[len(token)-1])) && after != "" && isWordRune(rune(after[0])) {
		return false
	}
	p.advance(len(token))
	return true
}

func (p *parser) restOfLine() string {
	return strings.TrimSpace(p.while(func(c rune) bool { return c != '\n' }))
}

func (p *parser) pattern() *regexp.Regexp {
	pattern, err := regexp.Compile("(?s)" + p.restOfLine())
	if err != nil {
		p.failf("%v", err)
	}
	return pattern
}

// Pattern returns an expected message as it was written.
func Pattern(pattern *regexp.Regexp) string { return strings.TrimPrefix(pattern.String(), "(?s)") }

func (p *parser) braces() string {
	if !p.take("{") {
		p.failf(`expected "{"`)
	}
	depth := 1
	// A comment may have a lone quote.
	for i, inComment := 0, false; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '-':
			inComment = inComment || strings.HasPrefix(p.rest[i:], "--")
		case '\n':
			inComment = false
		case '"':
			if !inComment {
				length := source.QuotedLength(p.rest[i:])
				if length == 0 {
					p.failf("a string has no closing quote")
					return ""
				}
				i += length - 1
			}
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return p.advance(i + 1)[:i]
		}
	}
	p.failf(`"{" is not closed`)
	return ""
}

func (p *parser) block() {
	for p.more() {
		switch {
		case p.take("tags"):
			p.spec.Tags = append(p.spec.Tags, strings.Fields(p.braces())...)
		case p.take("entry:"):
			p.entries = strings.Fields(p.restOfLine())
		case p.take("error:"):
			p.spec.Rejection = p.pattern()
		case p.take("warning:"):
			p.spec.Warnings = append(p.spec.Warnings, p.pattern())
		case p.take("structure"): // counts the nodes of the reference compiler's IR
			p.while(func(c rune) bool { return c != '{' })
			p.braces()
		case p.take("property:"):
			for _, entry := range strings.Fields(p.restOfLine()) {
				p.spec.Cases = append(p.spec.Cases, Case{Line: p.line, Entry: entry, Tags: []string{"property"}})
			}
		case p.take("--"):
			p.restOfLine()
		default:
			p.testCase()
		}
	}
}

func (p *parser) testCase() {
	c := Case{Line: p.line}
	if p.take(`"`) {
		c.Name = p.while(func(r rune) bool { return r != '"' })
		p.take(`"`)
	}
	for !p.take("input") {
		tag := p.while(isWordRune)
		if tag == "" {
			p.line = c.Line
			p.failf(`expected a test case, as in "input { 1 } output { 2 }"`)
			return
		}
		c.Tags = append(c.Tags, tag)
	}
	c.Input = p.values()
	switch {
	case p.take("output"):
		output := p.values()
		c.Output = &output
	case p.take("auto"):
		if c.AutoOutput = p.take("output"); !c.AutoOutput {
			p.failf(`expected "output" after "auto"`)
		}
	case p.take("error:"):
		c.Error, c.Tags = p.pattern(), append(c.Tags, "error")
	}
	for _, c.Entry = range p.entries {
		p.spec.Cases = append(p.spec.Cases, c)
	}
}

func (p *parser) values() Values {
	if p.take("@") && p.more() {
		return Values{File: p.while(func(c rune) bool { return !unicode.IsSpace(c) })}
	}
	return Values{Text: p.braces()}
}
