package text

import (
	"math"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// Writer builds a text.
type Writer struct {
	out    []byte
	indent int
	// opened is set until the first field of a struct is written.
	opened bool
	hints  map[int32]string
}

// Restart drops the text but keeps its memory, for one that will be put so many levels deep.
func (w *Writer) Restart(indent int) {
	*w = Writer{out: w.out[:0], indent: indent}
}

// Text returns what has been written.
func (w *Writer) Text() string { return string(w.out) }

// Bytes is Text without a copy, and lasts until Restart.
func (w *Writer) Bytes() []byte { return w.out }

// Word writes s as it is.
func (w *Writer) Word(s string) { w.out = append(w.out, s...) }

// maxIndent keeps the text of a long chain of branches linear in its length.
const maxIndent = 40

var deepestLine = "\n" + strings.Repeat("  ", maxIndent)

// Line starts a new line.
func (w *Writer) Line() {
	const usualLine = 256
	w.out = append(list.Roomy(w.out, usualLine), deepestLine[:1+2*min(w.indent, maxIndent)]...)
}

// Indented writes the lines of inner one level deeper, and starts the next.
func (w *Writer) Indented(inner func()) {
	w.indent++
	inner()
	w.indent--
	w.Line()
}

// Open starts a struct.
func (w *Writer) Open(kind string) {
	w.Word(kind)
	w.Word("{")
	w.opened = true
}

// Key starts a field.
func (w *Writer) Key(name string) {
	if !w.opened {
		w.Word(", ")
	}
	w.opened = false
	w.Word(name)
	w.Word(": ")
}

// Close ends a struct.
func (w *Writer) Close() {
	w.Word("}")
	w.opened = false
}

// Separated writes n items with a separator between them.
func (w *Writer) Separated(separator string, n int, item func(int)) {
	for i := range n {
		if i > 0 {
			w.Word(separator)
		}
		item(i)
	}
}

// List writes n items in brackets, on a line each or all on one.
func (w *Writer) List(n int, lines bool, item func(int)) {
	w.Word("[")
	if lines {
		w.Indented(func() { w.Separated(",", n, func(i int) { w.Line(); item(i) }) })
	} else {
		w.Separated(", ", n, item)
	}
	w.Word("]")
}

// Hint sets the word that a name is written with from now on.
func (w *Writer) Hint(name int32, hint string) {
	if w.hints == nil {
		w.hints = map[int32]string{}
	}
	w.hints[name] = strings.TrimLeft(strings.Map(func(r rune) rune {
		if r < 128 && isNameByte(byte(r)) {
			return r
		}
		return -1
	}, hint), "0123456789")
}

// Name writes a name.
func (w *Writer) Name(name int32) {
	number := name
	if name < 0 {
		w.Word("@")
		number = -name
	}
	w.Word(w.hints[name])
	w.Word("_")
	w.Int(int(number))
}

// The leaves.

func (w *Writer) Bool(b bool)          { w.Word(strconv.FormatBool(b)) }
func (w *Writer) Int(n int)            { w.Int64(int64(n)) }
func (w *Writer) Int64(n int64)        { w.out = strconv.AppendInt(w.out, n, 10) }
func (w *Writer) String(s string)      { w.out = strconv.AppendQuote(w.out, s) }
func (w *Writer) PrimType(t prim.Type) { w.Word(t.String()) }
func (w *Writer) PrimOp(op prim.Op)    { w.Word(op.String()) }

// PrimValue writes a scalar. An unusual NaN is followed by its bits.
func (w *Writer) PrimValue(v prim.Value) {
	w.Word(v.String())
	if v.Type.IsFloat() && math.IsNaN(v.Float()) && v != prim.FloatValue(v.Type, math.NaN()) {
		w.Word("." + strconv.FormatUint(v.Bits, 16))
	}
}

// TypedOp writes an operator and its type, as in add.i32.
func (w *Writer) TypedOp(op prim.Op, t prim.Type) {
	w.PrimOp(op)
	w.Word(".")
	w.PrimType(t)
}

// Pos writes "file":line:column, and each call site after a "<".
func (w *Writer) Pos(pos source.Pos) {
	separator := ""
	for at := range pos.Chain() {
		w.Word(separator)
		w.String(at.File)
		w.Word(":" + strconv.Itoa(at.Line) + ":" + strconv.Itoa(at.Column))
		separator = "<"
	}
}
