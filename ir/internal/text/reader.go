package text

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// maxDepth bounds the nesting of brackets, and so the parser's stack. A level of the source
// takes a few, and a source at its own limit must read back.
const maxDepth = 100_000

// Reader yields the tokens of a text: words, quoted strings and single
// punctuation marks. Its methods panic with an *Error, which Read returns.
type Reader struct {
	text       string
	start, end int // of the next token
	previous   int // where the token before it starts
	depth      int
	plain      map[string]int32 // the names written without a number
	lastPlain  int32
}

// Error is a mistake in a text.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Read parses the whole of text.
func Read[T any](text string, parse func(*Reader) T) (result T, err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case *Error:
			err = caught
		default:
			panic(caught)
		}
	}()
	r := &Reader{text: text}
	r.Next()
	parsed := parse(r)
	if r.Peek() != "" {
		return result, r.Unexpected("the end")
	}
	return parsed, nil
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '\''
}

func isWordByte(c byte) bool { return isNameByte(c) || c == '.' || c == '-' || c == '+' || c == '@' }

// Peek returns the next token, which is empty at the end.
func (r *Reader) Peek() string { return r.text[r.start:r.end] }

// PeekKind returns the next token if it starts a struct.
func (r *Reader) PeekKind() string {
	if strings.HasPrefix(r.text[r.end:], "{") {
		return r.Peek()
	}
	return ""
}

// Next returns the next token and moves past it.
func (r *Reader) Next() string {
	token := r.Peek()
	switch token {
	case "{", "[", "(":
		if r.depth++; r.depth > maxDepth {
			panic(r.errorAt(r.start, "the text nests more than %d deep", maxDepth))
		}
	case "}", "]", ")":
		r.depth--
	}
	r.previous, r.start = r.start, r.skipBlanks(r.end)
	r.end = r.start
	switch {
	case r.end == len(r.text):
	case r.text[r.end] == '"':
		quoted, err := strconv.QuotedPrefix(r.text[r.end:])
		if err != nil {
			panic(r.errorAt(r.start, "malformed string"))
		}
		r.end += len(quoted)
	case isWordByte(r.text[r.end]):
		for r.end < len(r.text) && isWordByte(r.text[r.end]) {
			r.end++
		}
	default:
		r.end++
	}
	return token
}

func (r *Reader) skipBlanks(at int) int {
	for at < len(r.text) {
		switch c := r.text[at]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			at++
		case strings.HasPrefix(r.text[at:], "--"):
			comment, _, _ := strings.Cut(r.text[at:], "\n")
			at += len(comment)
		default:
			return at
		}
	}
	return at
}

func (r *Reader) errorAt(offset int, format string, args ...any) *Error {
	before := r.text[:offset]
	return &Error{strings.Count(before, "\n") + 1, offset - strings.LastIndexByte(before, '\n'), fmt.Sprintf(format, args...)}
}

// Unexpected describes the next token, where something else was wanted.
func (r *Reader) Unexpected(wanted string) *Error {
	if r.Peek() == "" {
		return r.errorAt(r.start, "expected %s, but the text ends", wanted)
	}
	return r.errorAt(r.start, "expected %s, found %.40q", wanted, r.Peek())
}

// UnknownField describes a field that a struct does not have.
func (r *Reader) UnknownField(kind, field string) *Error {
	return r.errorAt(r.previous, "%s has no field %.40q", kind, field)
}

// MissingField describes a field that the struct just read must have.
func (r *Reader) MissingField(kind, field string) *Error {
	return r.errorAt(r.previous, "%s lacks the field %q", kind, field)
}

// Accept moves past the next token if it is this one.
func (r *Reader) Accept(token string) bool {
	if r.Peek() != token {
		return false
	}
	r.Next()
	return true
}

// Expect moves past the next token, which must be this one.
func (r *Reader) Expect(token string) {
	if !r.Accept(token) {
		panic(r.Unexpected(strconv.Quote(token)))
	}
}

// OneOf reads one of the words, and returns its index.
func (r *Reader) OneOf(words []string) int {
	i := slices.Index(words, r.Peek())
	if i < 0 {
		panic(r.Unexpected("one of " + strings.Join(words, ", ")))
	}
	r.Next()
	return i
}

// Items yields before each of the comma-separated items between two brackets.
func (r *Reader) Items(opening, closing string) func(func() bool) {
	return func(yield func() bool) {
		r.Expect(opening)
		for r.Peek() != closing && yield() && r.Accept(",") {
		}
		r.Expect(closing)
	}
}

// List yields before each element of a list.
func (r *Reader) List() func(func() bool) { return r.Items("[", "]") }

// Fields yields the name of each field of a struct, before its value.
func (r *Reader) Fields(kind string) iter.Seq[string] {
	return func(yield func(string) bool) {
		r.Expect(kind)
		for range r.Items("{", "}") {
			field := r.Next()
			r.Expect(":")
			if !yield(field) {
				return
			}
		}
	}
}
