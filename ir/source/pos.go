package source

import (
	"fmt"
	"iter"
	"strings"
)

// Location is a place in a file. Lines and columns count from one.
type Location struct {
	File         string
	Line, Column int
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

// InPrelude reports whether the location is in the built-in library.
func (l Location) InPrelude() bool { return strings.HasPrefix(l.File, "/prelude/") }

// Pos is a location and the call sites around it, innermost first. It is one word, and
// == only finds copies of one value; use Equal. The zero Pos is nowhere.
type Pos struct{ link *link }

type link struct {
	at     Location
	caller Pos
}

// At returns a position without callers.
func At(file string, line, column int) Pos { return Location{file, line, column}.CalledFrom(Pos{}) }

// CalledFrom returns the position of l with the chain of call.
func (l Location) CalledFrom(call Pos) Pos { return Pos{&link{l, call}} }

// Known reports whether p is somewhere.
func (p Pos) Known() bool { return p != Pos{} }

// CalledFrom returns p with the chain of call appended to its own.
func (p Pos) CalledFrom(call Pos) Pos {
	if !p.Known() {
		return call
	}
	if !call.Known() {
		return p
	}
	return p.link.at.CalledFrom(p.link.caller.CalledFrom(call))
}

// Equal reports whether two positions have the same location and call sites.
func (p Pos) Equal(q Pos) bool {
	return p == q || p.Known() && q.Known() && p.link.at == q.link.at && p.link.caller.Equal(q.link.caller)
}

// Chain yields the location and then its call sites.
func (p Pos) Chain() iter.Seq[Location] {
	return func(yield func(Location) bool) {
		for q := p; q.Known() && yield(q.link.at); q = q.link.caller {
		}
	}
}

// User returns the innermost location in the user's own files or, failing that,
// the outermost one.
func (p Pos) User() (found Location) {
	for found = range p.Chain() {
		if !found.InPrelude() {
			break
		}
	}
	return found
}

func (p Pos) String() string {
	if !p.Known() {
		return "unknown position"
	}
	return p.User().String()
}
