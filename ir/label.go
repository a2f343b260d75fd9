package ir

import "strings"

// Label is what users see of a function's name, in those of its kernels and tuning
// parameters. The front end numbers the instances of a definition, and the first keeps no
// number unless it could then be taken for another: main_1 is main, but f_2_1 is not f_2.
func (f *Fun) Label() string {
	stem, first := strings.CutSuffix(f.Name, "_1")
	for _, word := range strings.Split(stem, "_")[1:] {
		first = first && (word == "" || word[0] < '0' || word[0] > '9')
	}
	if !first {
		return f.Name
	}
	return stem
}

// Spoken returns a variable's name in the source, quoted for a message, if it has one.
func (p Param) Spoken(otherwise string) string {
	if p.Hint == "" {
		return otherwise
	}
	return "`" + p.Hint + "`"
}
