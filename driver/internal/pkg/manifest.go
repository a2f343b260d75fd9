package pkg

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/source"
)

// ManifestFile is the name of a [Manifest], in a project and at the root of a package.
const ManifestFile = "futhark.pkg"

// A Manifest is a futhark.pkg, with its comments:
//
//	package github.com/user/mine
//
//	require {
//	  github.com/user/other 0.1.0 #d285563c25c5152b1ae80fc64de64ff2775fa733
//	}
type Manifest struct {
	// Package is the project's own, or empty if it only uses packages.
	Package  Path
	Requires []Requirement

	// These are the comments of the lines "package", "require {" and "}", and those that follow all.
	heading, opening, closing comments
	last                      []string
}

// A Requirement asks for a package in some version or a later one.
type Requirement struct {
	Path    Path
	Version Version
	// Hash is the commit that the version must be, if it is not empty.
	Hash string

	comments comments
}

func (r Requirement) String() string { return fmt.Sprintf("%s %s", r.Path, r.Version) }

// comments are those of one line.
type comments struct {
	above  []string
	beside string
}

// Require adds a requirement, or changes the one for its package, whose version it returns.
func (m *Manifest) Require(r Requirement) (old Version) {
	for i := range m.Requires {
		if present := &m.Requires[i]; present.Path == r.Path {
			old, present.Version, present.Hash = present.Version, r.Version, r.Hash
		}
	}
	if old == "" {
		m.Requires = append(m.Requires, r)
	}
	return old
}

// Remove drops the requirement for a package, and returns its version if there was one.
// The comments stay, since they may be about its neighbours too.
func (m *Manifest) Remove(path Path) (old Version) {
	for i := len(m.Requires) - 1; i >= 0; i-- {
		r, next := m.Requires[i], &m.closing
		if r.Path != path {
			continue
		}
		if i+1 < len(m.Requires) {
			next = &m.Requires[i+1].comments
		}
		if r.comments.beside != "" {
			r.comments.above = append(r.comments.above, r.comments.beside)
		}
		next.above = slices.Concat(r.comments.above, next.above)
		old, m.Requires = r.Version, slices.Delete(m.Requires, i, i+1)
	}
	return old
}

// Format returns the text of the manifest, in the usual layout.
func (m *Manifest) Format() []byte {
	var text []byte
	lines := func(indent string, lines ...string) {
		for _, line := range lines {
			text = fmt.Appendf(text, "%s%s\n", indent, strings.TrimSuffix(line, " "))
		}
	}
	if m.Package != "" {
		lines("", m.heading.above...)
		lines("", fmt.Sprintf("package %s %s", m.Package, m.heading.beside), "")
	}
	lines("", m.opening.above...)
	lines("", "require { "+m.opening.beside)
	for _, r := range m.Requires {
		line := r.String()
		if r.Hash != "" {
			line += " #" + r.Hash
		}
		lines("  ", r.comments.above...)
		lines("  ", line+" "+r.comments.beside)
	}
	lines("  ", m.closing.above...)
	lines("", "} "+m.closing.beside)
	lines("", m.last...)
	return text
}

// ParseManifest reads the text of a manifest. An error starts with name and the line.
func ParseManifest(name string, saved []byte) (*Manifest, error) {
	text, err := source.Text(string(saved))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p := parser{line: 1}
	word := regexp.MustCompile(`--.*|[{}]|#[^\s{}#]*|[^\s{}#]+`)
	for i, line := range strings.Split(text, "\n") {
		for _, text := range word.FindAllString(line, -1) {
			p.tokens = append(p.tokens, token{strings.TrimRight(text, " \t"), i + 1})
		}
	}
	m, err := p.manifest()
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, p.line, err)
	}
	return m, nil
}

type token struct {
	text string
	line int
}

func (t token) isComment() bool { return strings.HasPrefix(t.text, "--") }

type parser struct {
	tokens []token
	// line is that of the last token taken.
	line int
	// passed are the comments that no line has claimed yet.
	passed []string
}

// peek returns the next word, or "" at the end.
func (p *parser) peek() string {
	for _, t := range p.tokens {
		if !t.isComment() {
			return t.text
		}
	}
	return ""
}

// take is peek, and moves past the word.
func (p *parser) take() string {
	for len(p.tokens) > 0 {
		t := p.tokens[0]
		if p.tokens = p.tokens[1:]; !t.isComment() {
			p.line = t.line
			return t.text
		}
		p.passed = append(p.passed, t.text)
	}
	return ""
}

// endLine claims the comments of the words that were just taken.
func (p *parser) endLine() (c comments) {
	c.above, p.passed = p.passed, nil
	if len(p.tokens) > 0 && p.tokens[0].isComment() && p.tokens[0].line == p.line {
		c.beside, p.tokens = p.tokens[0].text, p.tokens[1:]
	}
	return c
}

func (p *parser) manifest() (m *Manifest, err error) {
	m = &Manifest{}
	expected := "`package` or `require`"
	if p.peek() == "package" {
		p.take()
		if m.Package, err = ParsePath(p.take()); err != nil {
			return nil, err
		}
		m.heading, expected = p.endLine(), "`require`"
	}
	if p.peek() == "require" {
		if err := p.requirements(m); err != nil {
			return nil, err
		}
		expected = "nothing after `}`"
	}
	if word := p.take(); word != "" {
		return nil, fmt.Errorf("expected %s, but found %.80q", expected, word)
	}
	m.last = p.passed
	return m, nil
}

func (p *parser) requirements(m *Manifest) error {
	p.take()
	if word := p.take(); word != "{" {
		return fmt.Errorf("expected `{` after `require`, but found %.80q", word)
	}
	m.opening = p.endLine()
	for p.peek() != "}" {
		if p.peek() == "" {
			return errors.New("the file ends before the `}` of `require`")
		}
		r, err := p.requirement()
		if err != nil {
			return err
		}
		m.Requires = append(m.Requires, r)
	}
	p.take()
	m.closing = p.endLine()
	return nil
}

func (p *parser) requirement() (r Requirement, err error) {
	if r.Path, err = ParsePath(p.take()); err != nil {
		return r, err
	}
	line := p.line
	if r.Version, err = ParseVersion(p.take()); err != nil {
		if p.line != line {
			p.line, err = line, fmt.Errorf("%s lacks its version", r.Path)
		}
		return r, err
	}
	if hash, found := strings.CutPrefix(p.peek(), "#"); found {
		if word := p.take(); !isHash(hash) {
			return r, fmt.Errorf("%.80q is not the hash of a commit; a comment starts with `--`", word)
		}
		r.Hash = hash
	}
	r.comments = p.endLine()
	return r, nil
}
