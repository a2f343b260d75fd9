// Package namespace keeps the names in generated code apart.
package namespace

import "strconv"

// A Scope hands out each name once.
type Scope map[string]bool

// With returns a scope in which some names are taken.
func With(reserved ...string) Scope {
	s := Scope{}
	for _, name := range reserved {
		s[name] = true
	}
	return s
}

// Claim returns name or, if that is taken, name_2, name_3 and so on.
func (s Scope) Claim(name string) string {
	free := name
	for n := 2; s[free]; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	s[free] = true
	return free
}
