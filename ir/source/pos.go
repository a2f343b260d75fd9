package source

import (
	"fmt"
	"iter"
	"strings"
	"unique"
)

// Location is a place in a file. Lines and columns count from one.
type Location struct {
	File         string
	Line, Column int
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

// InPrelude reports whether the location is in the built-in library.
func (l Location) InPrelude() bool { return strings.HasPrefix(l.File, "/prelude/") }

// Pos is a location and the call sites around it, innermost first. It is
// interned, so it is one word and == compares whole chains. The zero Pos is
// nowhere.
type Pos struct{ link unique.Handle[link] }

type link struct {
	at     Location
	caller Pos
}

// At returns a position without callers.
func At(file string, line, column int) Pos { return Location{file, line, column}.CalledFrom(Pos{}) }

// CalledFrom returns the position of l with the chain of call.
func (l Location) CalledFrom(call Pos) Pos { return Pos{unique.Make(link{l, call})} }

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
	l := p.link.Value()
	return Pos{unique.Make(link{l.at, l.caller.CalledFrom(call)})}
}

// Chain yields the location and then its call sites.
func (p Pos) Chain() iter.Seq[Location] {
	return func(yield func(Location) bool) {
		for q := p; q.Known() && yield(q.link.Value().at); q = q.link.Value().caller {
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
