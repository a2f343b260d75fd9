package values

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/futhgo/futhgo/ir/prim"
)

const byteOrderMark = "\xef\xbb\xbf"

// An Error is a fault in the input. Lines and columns count from one.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// A Reader takes values from input in which each is text or binary.
type Reader struct {
	// Wrap admits numbers that are too large for their type, as Futhark's test blocks
	// do: an integer wraps around, and a float becomes infinite.
	Wrap bool

	data []byte
	at   int
	// binary lists the ranges that held binary values, whose bytes are no lines.
	binary [][2]int
}

// NewReader returns a reader of data. Binary values share their memory with it.
func NewReader(data []byte) *Reader {
	return &Reader{data: bytes.TrimPrefix(data, []byte(byteOrderMark))}
}

// More reports whether anything but blanks and comments is left.
func (r *Reader) More() bool {
	r.skipBlanks()
	return r.at < len(r.data)
}

// End returns an error unless the input is used up.
func (r *Reader) End() error {
	if r.More() {
		return r.errorAt(r.at, "expected the end of the input, found %s", r.found())
	}
	return nil
}

// Read returns the next value, which must have the type want. Numbers without a
// suffix take its element type.
func (r *Reader) Read(want Type) (Value, error) {
	if !r.More() {
		return Value{}, r.errorAt(r.at, "expected %s, found the end of the input", want)
	}
	start := r.at
	v, err := r.next(want.Elem)
	if err == nil && v.Type() != want {
		err = r.errorAt(start, "expected %s, found %s", want, v.Describe())
	}
	return v, err
}

// ReadAny returns the next value, whose first element decides its type. Without a
// suffix that is i32 or f64.
func (r *Reader) ReadAny() (Value, error) {
	r.skipBlanks()
	return r.next(0)
}

func (r *Reader) next(elem prim.Type) (Value, error) {
	if r.atBinary() {
		return r.readBinary()
	}
	return r.readText(elem)
}

// peek returns the next byte, or zero at the end.
func (r *Reader) peek() byte {
	if r.at < len(r.data) {
		return r.data[r.at]
	}
	return 0
}

// take consumes c if it is the next thing after blanks.
func (r *Reader) take(c byte) bool {
	r.skipBlanks()
	if r.peek() != c {
		return false
	}
	r.at++
	return true
}

func (r *Reader) skipBlanks() {
	for r.at < len(r.data) {
		switch c := r.data[r.at]; {
		case c == ' ' || '\t' <= c && c <= '\r':
			r.at++
		case c == '-' && r.at+1 < len(r.data) && r.data[r.at+1] == '-':
			for r.at < len(r.data) && r.data[r.at] != '\n' && r.data[r.at] != '\r' {
				r.at++
			}
		case c == byteOrderMark[0] && bytes.HasPrefix(r.data[r.at:], []byte(byteOrderMark)): // of a file that was appended
			r.at += len(byteOrderMark)
		default:
			return
		}
	}
}

// found describes what stands at the reader's place.
func (r *Reader) found() string {
	switch {
	case r.at == len(r.data):
		return "the end of the input"
	case r.AtStored():
		return "a stored opaque value"
	case r.atBinary():
		return "a binary value"
	case bytes.HasPrefix(r.data, []byte("\xff\xfe")), bytes.HasPrefix(r.data, []byte("\xfe\xff")):
		return "UTF-16 text; save it as UTF-8"
	}
	_, width := utf8.DecodeRune(r.data[r.at:])
	return quote(r.data[r.at:max(r.wordEnd(), r.at+width)])
}

func quote(word []byte) string {
	const most = 40
	if len(word) > most {
		return fmt.Sprintf("%q...", word[:most])
	}
	return fmt.Sprintf("%q", word)
}

func (r *Reader) errorAt(offset int, format string, args ...any) error {
	e := &Error{Line: 1, Column: 1, Message: fmt.Sprintf(format, args...)}
	advance := func(text []byte) {
		if last := max(bytes.LastIndexByte(text, '\n'), bytes.LastIndexByte(text, '\r')); last >= 0 {
			e.Line += bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
			e.Column, text = 1, text[last+1:]
		}
		e.Column += utf8.RuneCount(text)
	}
	from := 0
	for _, span := range r.binary {
		if span[1] <= offset {
			advance(r.data[from:span[0]])
			e.Column += span[1] - span[0]
			from = span[1]
		}
	}
	advance(r.data[from:offset])
	return e
}
