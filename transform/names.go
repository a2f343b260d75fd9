package transform

import "github.com/futhgo/futhgo/ir"

// UnusedName returns a name like this one that no function has.
func UnusedName(name string, funs map[string]*ir.Fun) string {
	for funs[name] != nil {
		name += "_"
	}
	return name
}
