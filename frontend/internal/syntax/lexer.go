package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/futhgo/futhgo/frontend/diag"
)

const docMarker = "-- |"

type lexer struct {
	file   *diag.File
	text   string
	offset int
	tokens []token
	docs   map[int][]Span // the documentation comments before the token with that index
	errors diag.List
}

// lex cuts a file into tokens, the last of which is tokEOF. It stops early in what is no source at all.
func lex(file *diag.File) *lexer {
	l := &lexer{file: file, text: file.Text, tokens: make([]token, 0, len(file.Text)/4+1), docs: map[int][]Span{}}
	for {
		next := token{hasDoc: l.skipBlanks(), start: int32(l.offset)}
		if l.offset < len(l.text) && len(l.errors) < maxErrors {
			next.kind, next.level = l.scan()
		}
		next.end = int32(l.offset)
		l.tokens = append(l.tokens, next)
		if next.kind == tokEOF {
			return l
		}
	}
}

// at returns the byte at an offset, or zero past the end.
func (l *lexer) at(offset int) byte {
	if offset < len(l.text) {
		return l.text[offset]
	}
	return 0
}

// skip returns the first offset, from the given one on, whose byte is not in a class.
func (l *lexer) skip(offset int, class func(byte) bool) int {
	for offset < len(l.text) && class(l.text[offset]) {
		offset++
	}
	return offset
}

func (l *lexer) from(start int) Span {
	return Span{File: l.file, Start: int32(start), End: int32(l.offset)}
}

func (l *lexer) invalid(d *diag.Diagnostic) kind {
	if len(l.errors) < maxErrors {
		l.errors.Add(d)
	}
	return tokInvalid
}

// skipBlanks skips space and comments, and reports whether any was documentation.
func (l *lexer) skipBlanks() (hasDoc bool) {
	newlines := 2 // since the last line of documentation; a blank line ends the comment
	for {
		switch l.at(l.offset) {
		case '\n':
			newlines++
			l.offset++
		case ' ', '\t', '\r', '\f', '\v':
			l.offset++
		case '-':
			if l.at(l.offset+1) != '-' {
				return hasDoc
			}
			start := l.offset
			line, _, _ := strings.Cut(l.text[start:], "\n")
			l.offset += len(line)
			index := len(l.tokens)
			if newlines < 2 {
				docs := l.docs[index]
				docs[len(docs)-1].End = int32(l.offset)
				newlines = 0
			} else if strings.HasPrefix(line, docMarker) {
				l.docs[index] = append(l.docs[index], l.from(start))
				hasDoc, newlines = true, 0
			}
		default:
			return hasDoc
		}
	}
}

// docText strips the comment markers from a documentation comment.
func docText(comment Span) string {
	var text strings.Builder
	for line := range strings.Lines("--" + comment.Source()[len(docMarker):]) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "--")
		text.WriteString(strings.TrimPrefix(line, " "))
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String())
}

func (l *lexer) scan() (kind, level) {
	start := l.offset
	switch c := l.text[start]; {
	case isNameStart(c):
		l.offset = l.skip(start, isNamePart)
		word := wordKind(l.text[start:l.offset])
		if word == tokName && !l.followsDot() {
			if symbol, ok := l.qualifiedSymbol(); ok {
				return tokSymbol, l.scanSymbol(symbol)
			}
		}
		return word, levelNone
	case isDigit(c):
		return l.scanNumber(), levelNone
	case isSymbolStart(c):
		level := l.scanSymbol(start)
		switch l.text[start:l.offset] {
		case "=":
			return tokEquals, levelNone
		case "->":
			return tokArrow, levelNone
		case "!":
			return tokBang, levelNone
		}
		return tokSymbol, level
	}
	return l.scanPunctuation(), levelNone
}

// followsDot reports whether the last token is a dot that touches the one being scanned.
func (l *lexer) followsDot() bool {
	if len(l.tokens) == 0 {
		return false
	}
	last := l.tokens[len(l.tokens)-1]
	return last.kind == tokDot && isNamePart(l.at(int(last.end)))
}

// qualifiedSymbol looks past a name for the rest of `a.b.+`, and returns where the symbol starts.
func (l *lexer) qualifiedSymbol() (start int, ok bool) {
	for offset := l.offset; l.at(offset) == '.'; offset = l.skip(offset+1, isNamePart) {
		if next := l.at(offset + 1); !isNameStart(next) {
			return offset + 1, isSymbolStart(next)
		}
	}
	return 0, false
}

func (l *lexer) scanSymbol(start int) level {
	l.offset = l.skip(start, func(c byte) bool { return isSymbolStart(c) || c == '.' })
	return symbolLevel(l.text[start:l.offset])
}

// longest takes the first of the candidates that the text continues with.
func (l *lexer) longest(candidates ...kind) kind {
	for _, k := range candidates {
		if strings.HasPrefix(l.text[l.offset:], spelling[k]) {
			l.offset += len(spelling[k])
			return k
		}
	}
	return l.strayCharacter()
}

func (l *lexer) scanPunctuation() kind {
	switch l.text[l.offset] {
	case '(', ')', ',':
		return l.longest(tokLParen, tokRParen, tokComma)
	case '[', ']', '{', '}':
		return l.longest(tokLBracket, tokRBracket, tokLBrace, tokRBrace)
	case ':':
		return l.longest(tokCoerce, tokColon)
	case '.':
		return l.longest(tokThrough, tokUpTo, tokDownTo, tokDotDot, tokDot)
	case '"':
		return l.scanString()
	case '\'':
		return l.scanQuote()
	case '#':
		if isNameStart(l.at(l.offset + 1)) {
			l.offset = l.skip(l.offset+1, isNamePart)
			return tokConstructor
		}
	}
	return l.longest(tokAttr, tokBackslash, tokBacktick, tokTilde, tokHole, tokQuestion)
}

func (l *lexer) strayCharacter() kind {
	start := l.offset
	c, size := utf8.DecodeRuneInString(l.text[start:])
	l.offset += size
	if c == utf8.RuneError && size == 1 {
		return l.invalid(diag.Errorf(l.from(start), "the byte 0x%02x is not valid UTF-8", l.text[start]))
	}
	problem := diag.Errorf(l.from(start), "unexpected character %q", c)
	switch {
	case c == '#':
		problem.Hintf("a constructor is `#name` with no space, and a comment starts with `--`")
	case c == ';':
		problem.Hintf("nothing ends a declaration or a `let`; remove the semicolon")
	case c >= utf8.RuneSelf:
		problem.Hintf("characters outside ASCII may appear only in comments and literals")
	}
	return l.invalid(problem)
}
