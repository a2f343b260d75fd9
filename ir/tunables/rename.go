package tunables

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/source"
)

// builtin starts the names of the kernels that all of a program's copies and fills share.
const builtin = "builtin"

// Rename changes, in place, the names of a program that has just been lowered. It returns the
// new name for each old one. Those that the source declares stay.
func Rename(program *imp.Program) (renamed map[string]string) {
	uses := usesIn(program)
	renamed = make(map[string]string, len(program.Tunables))
	namesakes := map[string][]imp.Tunable{}
	var kept []imp.Tunable
	for _, t := range program.Tunables {
		old := t.Name
		if t.Kind != imp.UserSize {
			t.Name = nameOf(t, uses[old].entry)
		}
		index := slices.IndexFunc(namesakes[t.Name], func(other imp.Tunable) bool { return canShare(t, other) })
		isNew := index < 0
		if isNew {
			index, namesakes[t.Name] = len(namesakes[t.Name]), append(namesakes[t.Name], t)
		}
		if index > 0 {
			t.Name = fmt.Sprint(t.Name, "_", index+1)
		}
		if renamed[old] = t.Name; isNew {
			kept = append(kept, t)
		}
		for _, name := range uses[old].names {
			*name = t.Name
		}
	}
	program.Tunables = kept
	return renamed
}

// canShare keeps apart the thresholds that the run time treats differently: it pairs those of
// a nest by their position, and a needless one has another default.
func canShare(a, b imp.Tunable) bool {
	isThreshold := a.Kind == imp.OuterThreshold || a.Kind == imp.IntraThreshold
	return a.Kind == b.Kind && (!isThreshold || a.Pos == b.Pos && a.Needless == b.Needless)
}

// A use is where host code names a parameter, and the entry point if it does so in one.
type use struct {
	entry string
	names []*string
}

func usesIn(program *imp.Program) map[string]use {
	entries := map[string]string{}
	for _, entry := range slices.Backward(program.Entries) {
		entries[entry.Fun] = entry.Signature.Name
	}
	uses := map[string]use{}
	for _, fun := range program.Funs {
		note := func(name *string) bool {
			uses[*name] = use{entries[fun.Name], append(uses[*name].names, name)}
			return true
		}
		walker := imp.Walker{
			OnSetting: func(e *imp.Setting) bool { return note(&e.Name) },
			OnEnough:  func(e *imp.Enough) bool { return note(&e.Threshold) },
		}
		walker.StmtList(fun.Body)
	}
	return uses
}

func nameOf(t imp.Tunable, entry string) string {
	dot := strings.LastIndexByte(t.Name, '.')
	owner, role := t.Name[:max(dot, 0)], t.Name[dot+1:]
	parts := path(t.Pos)
	if entry != "" {
		parts = slices.Insert(parts, 0, plain(entry))
	}
	if t.Kind == imp.OuterThreshold || t.Kind == imp.IntraThreshold {
		return strings.Join(append(parts, withoutCounts(strings.Split(role, "_"))), ".")
	}
	// A kernel is FUNCTION_KIND_NUMBER and then any strategy, or else built in.
	words := strings.Split(owner, "_")
	number := len(words) - 1
	for number > 0 && !isNumber(words[number]) {
		number--
	}
	if number == 0 && words[0] == builtin {
		parts, words = []string{builtin}, words[1:]
	}
	return strings.Join(append(parts, withoutCounts(words[max(number-1, 0):]), role), ".")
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

// withoutCounts drops words such as "7" and "32bit", and the number of "merge2".
func withoutCounts(words []string) string {
	var kept []string
	for _, word := range words {
		if digit := strings.IndexFunc(word, unicode.IsDigit); digit >= 0 {
			word = word[:digit]
		}
		if word != "" {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, "_")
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

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
