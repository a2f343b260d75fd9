package alias

import "github.com/futhgo/futhgo/ir"

// Partition is a union-find of names. Each starts in a class of its own.
type Partition map[ir.Name]ir.Name

// Class returns the name that stands for the class of another.
func (p Partition) Class(name ir.Name) ir.Name {
	root := name
	for p[root] != 0 {
		root = p[root]
	}
	for name != root && p[name] != root {
		name, p[name] = p[name], root
	}
	return root
}

// Join merges the class of x into that of y.
func (p Partition) Join(x, y ir.Name) {
	if x, y = p.Class(x), p.Class(y); x != y {
		p[x] = y
	}
}

// Settle makes every path as short as can be. Until the next Join, questions then write
// nothing and may be asked at once.
func (p Partition) Settle() {
	for name := range p {
		p.Class(name)
	}
}
