package diag

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// ByteOrderMark may start a source file. It takes up no column.
const ByteOrderMark = "\xef\xbb\xbf"

// A File is the text of one source file. It is safe for concurrent use.
type File struct {
	Name string // as shown to the user
	Text string

	indexLines sync.Once
	lineStarts []int32
	ascii      bool // columns need no counting, however long a generated line is
}

// NewFile returns the file with the given display name and text.
func NewFile(name, text string) *File { return &File{Name: name, Text: text} }

func (f *File) lines() []int32 {
	f.indexLines.Do(func() {
		f.ascii = utf8.RuneCountInString(f.Text) == len(f.Text)
		start := len(f.Text) - len(strings.TrimPrefix(f.Text, ByteOrderMark))
		for {
			f.lineStarts = append(f.lineStarts, int32(start))
			length := strings.IndexByte(f.Text[start:], '\n')
			if length < 0 {
				return
			}
			start += length + 1
		}
	})
	return f.lineStarts
}

// LineColumn converts a byte offset to a line and a column, both counted from 1.
// Columns count characters, and a tab is one character.
func (f *File) LineColumn(offset int32) (line, column int) {
	starts := f.lines()
	offset = max(offset, starts[0])
	index, exact := slices.BinarySearch(starts, offset)
	if !exact {
		index--
	}
	if f.ascii {
		return index + 1, int(offset-starts[index]) + 1
	}
	return index + 1, utf8.RuneCountInString(f.Text[starts[index]:offset]) + 1
}

// Line returns the text of a line, counted from 1, without its line ending.
func (f *File) Line(line int) string {
	text, _, _ := strings.Cut(f.Text[f.lines()[line-1]:], "\n")
	return strings.TrimSuffix(text, "\r")
}

// A Span is the bytes from Start up to End of a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int32
}

// Pos returns s. A node that embeds a Span thereby reports its position.
func (s Span) Pos() Span { return s }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.File, s.Start, max(s.End, last.End)} }

// Source returns the text that s covers.
func (s Span) Source() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Location returns the start of s as FILE:LINE:COLUMN, or "" for the zero Span.
func (s Span) Location() string {
	if s.File == nil {
		return ""
	}
	line, column := s.File.LineColumn(s.Start)
	return fmt.Sprintf("%s:%d:%d", s.File.Name, line, column)
}
