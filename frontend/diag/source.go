package diag

import (
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"
)

// A File is the text of one source file, as source.Text returns it. It is safe for
// concurrent use.
type File struct {
	Name string // as shown to the user
	Text string

	indexLines sync.Once
	lineStarts []int32
	// trailing has the offsets of the bytes that start no character, so that a column
	// needs no counting, however long a generated line is.
	trailing []int32
}

// NewFile returns the file with the given display name and text.
func NewFile(name, text string) *File { return &File{Name: name, Text: text} }

func (f *File) lines() []int32 {
	f.indexLines.Do(func() {
		f.lineStarts = []int32{0}
		for at := 0; at < len(f.Text); at++ {
			if c := f.Text[at]; c == '\n' {
				f.lineStarts = append(f.lineStarts, int32(at+1))
			} else if c >= utf8.RuneSelf {
				for _, size := utf8.DecodeRuneInString(f.Text[at:]); size > 1; size-- {
					at++
					f.trailing = append(f.trailing, int32(at))
				}
			}
		}
	})
	return f.lineStarts
}

// LineColumn converts a byte offset to a line and a column, both counted from 1.
// Columns count characters, and a tab is one character.
func (f *File) LineColumn(offset int32) (line, column int) {
	starts := f.lines()
	index, exact := slices.BinarySearch(starts, offset)
	if !exact {
		index--
	}
	first, _ := slices.BinarySearch(f.trailing, starts[index])
	last, _ := slices.BinarySearch(f.trailing, offset)
	return index + 1, int(offset-starts[index]) - (last - first) + 1
}

// around returns the parts of a line that are before and after an offset.
func (f *File) around(line int, offset int32) (before, after string) {
	starts, end := f.lines(), int32(len(f.Text))
	if line < len(starts) {
		end = starts[line] - 1
	}
	return f.Text[starts[line-1]:offset], f.Text[offset:end]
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
