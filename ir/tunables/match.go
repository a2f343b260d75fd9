package tunables

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/imp"
)

// Match returns settings by the names that a program has, and in order the given names that
// have no effect. A name that the program lacks stands for the parameters of the same construct
// and role whose path is longer or shorter, unless those are set already.
func Match(program *imp.Program, given map[string]int64) (settings map[string]int64, unused []string) {
	if len(given) == 0 {
		return nil, nil
	}
	settings = make(map[string]int64, len(given))
	for _, t := range program.Tunables {
		if value, set := given[t.Name]; set {
			settings[t.Name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := settings[name]; known {
			continue
		}
		used := false
		for _, t := range program.Tunables {
			if isEndOf(name, t.Name) || isEndOf(t.Name, name) {
				if _, set := settings[t.Name]; !set {
					settings[t.Name] = given[name]
				}
				used = used || settings[t.Name] == given[name]
			}
		}
		if !used {
			unused = append(unused, name)
		}
	}
	return settings, unused
}

// Ignored is the warning for an unused name.
func Ignored(name string) string {
	return fmt.Sprintf("the program has no parameter %.200q, so its setting is ignored", name)
}

func isEndOf(short, long string) bool {
	before, ends := strings.CutSuffix(long, short)
	first, _, _ := strings.Cut(short, ".")
	return ends && strings.HasSuffix(before, ".") && isPlace(first)
}

// IsMadeUp reports whether a name has the form of those that a compiler gives. Another release
// may have had that parameter, so a program's lack of it is no mistake of the user's.
func IsMadeUp(name string) bool {
	parts := strings.Split(name, ".")
	return len(parts) > 1 && (parts[0] == Builtin || slices.ContainsFunc(parts, isPlace))
}

func isPlace(part string) bool {
	line, column, _ := strings.Cut(part, "c")
	line, marked := strings.CutPrefix(line, "l")
	return marked && isNumber(line) && isNumber(column)
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
