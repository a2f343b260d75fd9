package transform

import "github.com/futhgo/futhgo/ir/source"

// Topic says what a Note is about.
type Topic string

// The topics.
const (
	// Versions is for the versions of a nest, and why one does not exist.
	Versions Topic = "versions"
	// Access is for what is tiled or transposed.
	Access Topic = "access"
	// Memory is for where an array is placed, and what it shares memory with.
	Memory Topic = "memory"
	// Copies is for a copy that was removed, or why it stays.
	Copies Topic = "copies"
	// Calls is for what became of a function that a kernel calls.
	Calls Topic = "calls"
)

// Note is a decision of a pass, in the user's terms: source names, and no IR numbers.
type Note struct {
	Pos   source.Pos
	Topic Topic
	// Subject is the name that the note is about, if it has one.
	Subject string
	Text    string
	// IsGain is set if the note tells of a cost that the pass has removed.
	IsGain bool
	// Axes, unless zero, picks the kernels with so many from those at Pos.
	Axes int
}

// Explaining reports whether anyone listens to notes.
func (c *Context) Explaining() bool { return c.OnNote != nil }

// Note reports a decision.
func (c *Context) Note(note Note) {
	if c.Explaining() {
		c.OnNote(note)
	}
}
