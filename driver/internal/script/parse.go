package script

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/futhgo/futhgo/ir/source"
)

// An expression is parsed into the function that evaluates it.
type expression func(*scope) (value, error)

// After an error a parser sees the end of the text.
type parser struct {
	rest  string
	depth int
	// literals are all that have been read.
	literals []literal
	err      error
}

const maxDepth = 1000

func parse(text string) (expression, error) {
	p := parser{rest: text}
	e := p.expression()
	if p.peek() != 0 {
		p.expected("the end of the script")
	}
	return e, p.err
}

// Strings returns the string literals of a script, up to any error, without running it.
func Strings(script string) (found []string) {
	p := parser{rest: script}
	p.expression()
	for _, literal := range p.literals {
		if s, err := text(literal); err == nil {
			found = append(found, s)
		}
	}
	return found
}

func (p *parser) expected(what string) {
	found := "the end of the script"
	if p.peek() != 0 {
		found = fmt.Sprintf("%.20q", strings.Fields(p.rest)[0])
	}
	if p.rest = ""; p.err == nil {
		p.err = fmt.Errorf("expected %s, found %s", what, found)
	}
}

// peek skips blanks and comments, and returns the next byte or zero.
func (p *parser) peek() byte {
	for p.rest = strings.TrimSpace(p.rest); strings.HasPrefix(p.rest, "--"); p.rest = strings.TrimSpace(p.rest) {
		_, p.rest, _ = strings.Cut(p.rest, "\n")
	}
	if p.rest == "" {
		return 0
	}
	return max(p.rest[0], 1)
}

func (p *parser) take(mark byte) bool { return p.peek() == mark && p.adjoins(mark) }

// adjoins is take for a mark that must follow without a blank.
func (p *parser) adjoins(mark byte) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, string(mark))
	return found
}

func (p *parser) need(mark byte) {
	if !p.take(mark) {
		p.expected(strconv.Quote(string(mark)))
	}
}

func inName(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c == '\'' }

func (p *parser) nextWord() string {
	p.peek()
	return p.rest[:len(p.rest)-len(strings.TrimLeftFunc(p.rest, inName))]
}

func (p *parser) advance(bytes int) (taken string) {
	taken, p.rest = p.rest[:bytes], p.rest[bytes:]
	return taken
}

func (p *parser) name() string {
	word := p.nextWord()
	if word == "" {
		p.expected("a name")
	}
	return p.advance(len(word))
}

// list reads items with commas between them, and the closing mark.
func (p *parser) list(closing byte, item func()) {
	if p.take(closing) {
		return
	}
	for item(); p.take(','); {
		item()
	}
	p.need(closing)
}

func (p *parser) expressions(closing byte) (list []expression) {
	p.list(closing, func() { list = append(list, p.expression()) })
	return list
}

func (p *parser) expression() expression {
	if p.depth++; p.depth > maxDepth {
		p.expected("less nesting")
		return nil
	}
	defer func() { p.depth-- }()
	if p.nextWord() == "let" {
		return p.let()
	}
	start := *p
	head := p.atom()
	var args []expression
	for !strings.ContainsRune("\x00,)]}", rune(p.peek())) && p.nextWord() != "in" && p.nextWord() != "let" {
		args = append(args, p.atom())
	}
	if len(args) == 0 {
		return head
	}
	return call(start.function(), args)
}

func (p *parser) function() string {
	if p.take('$') {
		return "$" + p.nextWord()
	}
	return p.nextWord()
}

func (p *parser) let() expression {
	p.name()
	var names []string
	tuple := p.take('(')
	if tuple {
		p.list(')', func() { names = append(names, p.name()) })
	} else {
		names = []string{p.name()}
	}
	p.need('=')
	bound := p.expression()
	if word := p.nextWord(); word == "in" {
		p.name()
	} else if word != "let" {
		p.expected(`"in"`)
	}
	return let(names, bound, p.expression())
}

func (p *parser) atom() expression {
	e := p.primary()
	for {
		switch {
		case p.adjoins('.'):
			e = project(e, p.name())
		case p.adjoins('['):
			e = index(e, p.expressions(']'))
		default:
			return e
		}
	}
}

func (p *parser) primary() expression {
	if length := p.literalLength(); length > 0 {
		text := literal(p.advance(length))
		p.literals = append(p.literals, text)
		return func(*scope) (value, error) { return text, nil }
	}
	switch {
	case p.take('('):
		parts := p.expressions(')')
		if len(parts) == 1 {
			return parts[0]
		}
		return makeRecord(tupleNames(len(parts)), parts)
	case p.take('['):
		return makeArray(p.expressions(']'))
	case p.take('{'):
		var names []string
		var parts []expression
		p.list('}', func() {
			names = append(names, p.name())
			p.need('=')
			parts = append(parts, p.expression())
		})
		return makeRecord(names, parts)
	case p.take('$'):
		return call("$"+p.name(), nil)
	case p.nextWord() == "":
		p.expected("an expression")
	}
	return call(p.name(), nil)
}

// literalLength finds the end of a number, a string or an empty array, and leaves it to
// package values to judge them.
func (p *parser) literalLength() int {
	word, first := p.nextWord(), p.peek()
	switch {
	case word == "true" || word == "false":
		return len(word)
	case word == "empty" && strings.HasPrefix(p.rest, "empty("):
		return strings.IndexByte(p.rest, ')') + 1
	case first == '"':
		return source.QuotedLength(p.rest)
	case first == '-' || '0' <= first && first <= '9' || len(word) == 3 && first == 'f' && hasSpecial(p.rest[3:]):
		return len(p.rest) - len(strings.TrimLeftFunc(p.rest, func(c rune) bool { return inName(c) || strings.ContainsRune(".+-", c) }))
	default:
		return 0
	}
}

func hasSpecial(text string) bool {
	return strings.HasPrefix(text, ".inf") || strings.HasPrefix(text, ".nan")
}
