package values

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// wordEnd returns where the number or name at the reader's place ends.
func (r *Reader) wordEnd() int {
	end := r.at
	for ; end < len(r.data); end++ {
		switch c := r.data[end]; {
		case '0' <= c && c <= '9', 'a' <= c|' ' && c|' ' <= 'z', c == '.', c == '_', c == '+':
		case c == '-' && (end+1 == len(r.data) || r.data[end+1] != '-'):
		default:
			return end
		}
	}
	return end
}

func (r *Reader) word() []byte {
	r.skipBlanks()
	start := r.at
	r.at = r.wordEnd()
	return r.data[start:r.at]
}

// unknown is the size of a dimension until its first row ends.
const unknown = -1

// readText reads a value whose elements have the type elem, unless that is zero.
func (r *Reader) readText(elem prim.Type) (Value, error) {
	if r.atUnbracketed() {
		return r.readUnbracketed()
	}
	// The brackets before the first element give the rank. The first row to close at
	// each depth gives its size.
	v, start := Value{Elem: elem}, r.at
	for len(v.Shape) <= maxRank && r.take('[') {
		v.Shape = append(v.Shape, unknown)
	}
	if r.atUnbracketed() {
		row, err := r.readUnbracketed()
		if err != nil {
			return v, err
		}
		v.Shape = append(v.Shape, row.Shape...)
	}
	if len(v.Shape) > maxRank {
		return v, r.errorAt(start, "an array may have at most %d dimensions", maxRank)
	}
	r.at = start
	err := r.readRows(&v, 0)
	return v, err
}

func (r *Reader) readRows(v *Value, depth int) error {
	r.skipBlanks()
	if depth == len(v.Shape) {
		return r.readElement(v)
	}
	start := r.at
	if !r.take('[') {
		return r.readUnbracketedRow(v, depth)
	}
	var count int64
	for !r.take(']') {
		if err := r.readRows(v, depth+1); err != nil {
			return err
		}
		count++
		if !r.take(',') && r.peek() != ']' {
			return r.errorAt(r.at, `expected "," or "]", found %s`, r.found())
		}
	}
	if err := r.fitSize(v, depth, count, start); err != nil || count > 0 {
		return err
	}
	return r.errorAt(start, "an empty array is written with its shape and type, as in empty([0]%s)", orI32(v.Elem))
}

// fitSize takes note of a size of the row at start, which must be that of the first row.
func (r *Reader) fitSize(v *Value, depth int, size int64, start int) error {
	if first := v.Shape[depth]; first != unknown && first != size {
		return r.errorAt(start, "the array is ragged: this row has size %d, and the first has size %d", size, first)
	}
	v.Shape[depth] = size
	return nil
}

// atUnbracketed reports whether a string or an "empty" is next: an array without brackets around it.
func (r *Reader) atUnbracketed() bool {
	return r.peek() == '"' || string(r.data[r.at:r.wordEnd()]) == "empty"
}

func (r *Reader) readUnbracketed() (Value, error) {
	if r.peek() == '"' {
		return r.readString()
	}
	return r.readEmpty()
}

func (r *Reader) readUnbracketedRow(v *Value, depth int) error {
	start := r.at
	if !r.atUnbracketed() {
		return r.errorAt(start, "the array is ragged: expected a row, found %s", r.found())
	}
	row, err := r.readUnbracketed()
	if err != nil {
		return err
	}
	if want := (Type{cmp.Or(v.Elem, row.Elem), len(v.Shape) - depth}); row.Type() != want {
		return r.errorAt(start, "expected a row of type %s, found %s", want, row.Describe())
	}
	for d, size := range row.Shape {
		if err := r.fitSize(v, depth+d, size, start); err != nil {
			return err
		}
	}
	v.Elem, v.Data = row.Elem, append(v.Data, row.Data...)
	return nil
}

func orI32(t prim.Type) prim.Type {
	if t == 0 {
		return prim.I32
	}
	return t
}

func (r *Reader) readElement(v *Value) error {
	start := r.at
	word := r.word()
	switch {
	case len(word) == 0 && (r.peek() == '[' || r.peek() == '"'):
		return r.errorAt(start, "the array is ragged: expected an element, found a row")
	case len(word) == 0 && r.peek() == '(':
		return r.errorAt(start, `expected a value, found "("; a tuple is written as its components, without brackets or commas`)
	case len(word) == 0:
		return r.errorAt(start, "expected a value, found %s", r.found())
	}
	x, err := parseScalar(word, v.Elem, r.Wrap)
	if err != nil {
		return r.errorAt(start, "%v", err)
	}
	v.Elem = x.Type
	if cap(v.Data)-len(v.Data) < 8 {
		v.Data = slices.Grow(v.Data, max(8, len(v.Data))) // append grows too slowly for millions
	}
	v.Data = x.Append(v.Data)
	return nil
}

// readString takes the escapes of the language, and any other bytes as they are.
func (r *Reader) readString() (Value, error) {
	length := source.QuotedLength(r.data[r.at:])
	if length == 0 {
		return Value{}, r.errorAt(r.at, "the string has no closing quote")
	}
	text, data := string(r.data[r.at+1:r.at+length-1]), make([]byte, 0, length)
	for i := 0; i < len(text); {
		if text[i] != '\\' {
			data, i = append(data, text[i]), i+1
			continue
		}
		c, size := source.DecodeChar(text[i:])
		if size == 0 {
			return Value{}, r.errorAt(r.at+1+i, `unknown escape sequence; write \\ for a backslash`)
		}
		data, i = utf8.AppendRune(data, c), i+size
	}
	r.at += length
	return Value{prim.U8, []int64{int64(len(data))}, data}, nil
}

// readEmpty reads "empty([0][3]i32)".
func (r *Reader) readEmpty() (Value, error) {
	start := r.at
	malformed := r.errorLater(start, "expected an empty array, as in empty([0][3]i32)")
	r.word()
	if !r.take('(') {
		return Value{}, malformed()
	}
	var v Value
	for r.take('[') {
		size, err := strconv.ParseUint(string(r.word()), 10, 63)
		if err != nil || !r.take(']') || len(v.Shape) == maxRank {
			return v, malformed()
		}
		v.Shape = append(v.Shape, int64(size))
	}
	var known bool
	if v.Elem, known = elemNamed(string(r.word())); !known || !r.take(')') {
		return v, malformed()
	}
	if !slices.Contains(v.Shape, 0) {
		return v, r.errorAt(start, "%s is not empty: no dimension is zero", v.Describe())
	}
	return v, nil
}

// errorLater puts off finding the line, which takes a pass over the input.
func (r *Reader) errorLater(offset int, message string) func() error {
	return func() error { return r.errorAt(offset, "%s", message) }
}

// WriteText writes v so that it reads back exactly. A failure shows when w is flushed.
func WriteText(w *bufio.Writer, v Value) {
	if slices.Contains(v.Shape, 0) {
		_, _ = w.WriteString("empty(" + v.Describe() + ")")
		return
	}
	next := 0
	var write func(shape []int64)
	write = func(shape []int64) {
		if len(shape) == 0 {
			_, _ = w.WriteString(v.At(next).String())
			next++
			return
		}
		_ = w.WriteByte('[')
		for i := range shape[0] {
			if i > 0 {
				_, _ = w.WriteString(", ")
			}
			write(shape[1:])
		}
		_ = w.WriteByte(']')
	}
	write(v.Shape)
}

// String returns v in the text notation.
func (v Value) String() string {
	var text strings.Builder
	w := bufio.NewWriter(&text)
	WriteText(w, v)
	_ = w.Flush()
	return text.String()
}
