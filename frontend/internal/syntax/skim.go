package syntax

import "fmt"

// Unparsed is what Skim has left of a declaration or spec.
type Unparsed struct {
	parser     *parser
	start, end int // indices of tokens
	parse      func()
}

// Finish fills in the fields that follow the name, unless they are there already.
func (u *Unparsed) Finish() {
	p := u.parser
	if p == nil {
		return
	}
	u.parser, p.next = nil, u.start
	if !p.attempt(u.parse) || p.next != u.end {
		panic(fmt.Sprintf("syntax: %s cannot be skimmed at offset %d", p.file.Name, p.tokens[u.start].start))
	}
}

// rest parses the rest of an item, or skips it if the parser skims. It ends where the next one starts.
func (p *parser) rest(starts func(kind) bool, parse func()) Unparsed {
	if !p.skims {
		parse()
		return Unparsed{}
	}
	start := p.next
	for braces := 0; !p.is(tokEOF) && (braces > 0 || !p.is(tokRBrace) && !starts(p.token().kind)); p.next++ {
		if p.is(tokLBrace) {
			braces++
		} else if p.is(tokRBrace) {
			braces--
		}
	}
	return Unparsed{p, start, p.next, parse}
}
