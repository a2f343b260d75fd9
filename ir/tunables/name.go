package tunables

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/source"
)

// Builtin stands for the entry point in the names of the kernels that all of a program's
// copies and fills share.
const Builtin = "builtin"

// A Use is a place where host code reads a tuning parameter that has no public name yet.
type Use struct {
	// Tunable has the name that the source declares, the array IR's own name for a
	// threshold, or no name for a setting of a kernel.
	imp.Tunable
	// Entry is the entry point whose function has the use, if any.
	Entry string
	// Kernel is the kind and strategy of the kernel that a setting is for, as in "map_tiles".
	Kernel string
	// Role says what is set, as in "group_size" or "outer".
	Role string
	// Field is the part of the node that receives the public name.
	Field *string
}

// Declare names the uses, which are in program order. It returns the program's parameters,
// and the public name for each that had a name before.
func Declare(uses []Use) (declared []imp.Tunable, renamed map[string]string) {
	renamed = map[string]string{}
	namesakes := map[string][]imp.Tunable{}
	for _, use := range uses {
		if name, seen := renamed[use.Name]; seen {
			*use.Field = name
			continue
		}
		t, name := use.Tunable, use.publicName()
		index := slices.IndexFunc(namesakes[name], func(other imp.Tunable) bool { return canShare(t, other) })
		isNew := index < 0
		if isNew {
			index, namesakes[name] = len(namesakes[name]), append(namesakes[name], t)
		}
		if t.Name = name; index > 0 {
			t.Name = fmt.Sprint(name, "_", index+1)
		}
		if *use.Field = t.Name; isNew {
			declared = append(declared, t)
		}
		if use.Name != "" {
			renamed[use.Name] = t.Name
		}
	}
	return declared, renamed
}

// canShare keeps apart the thresholds that the run time treats differently: it pairs those of
// a nest by their position, and a needless one has another default.
func canShare(a, b imp.Tunable) bool {
	return a.Kind == b.Kind && (!a.IsThreshold() || a.Pos.Equal(b.Pos) && a.Needless == b.Needless)
}

func (use Use) publicName() string {
	if use.Kind == imp.UserSize {
		return use.Name
	}
	parts := slices.Concat([]string{plain(use.Entry)}, path(use.Pos), []string{use.Kernel, use.Role})
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

// path returns the places in the user's files, outermost first.
func path(pos source.Pos) (places []string) {
	for at := range pos.Chain() {
		if !at.InPrelude() {
			places = append(places, fmt.Sprintf("l%dc%d", at.Line, at.Column))
		}
	}
	slices.Reverse(places)
	return slices.Compact(places)
}

// plain makes an operator's name fit for a line of NAME=N.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\'' {
			return r
		}
		return '_'
	}, name)
}
