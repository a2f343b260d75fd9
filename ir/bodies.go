package ir

// Is reports whether a statement computes an E, as in Any(body, Is[*If]).
func Is[E Exp](stm *Stm) bool {
	_, is := stm.Exp.(E)
	return is
}

// Any reports whether test holds for a statement anywhere in n.
func Any(n Node, test func(*Stm) bool) (found bool) {
	w := Walker{
		OnParam: func(Param) bool { return false },
		OnStm: func(stm *Stm) bool {
			found = found || test(stm)
			return !found && !isLeaf(stm)
		},
	}
	w.Node(n)
	return found
}

// Exceeds reports whether n holds more than so many statements, and counts no further.
func Exceeds(n Node, statements int) bool {
	return Any(n, func(*Stm) bool { statements--; return statements < 0 })
}

// Each visits the statements anywhere in n, each before those within it.
func Each(n Node, visit func(*Stm)) { Any(n, func(stm *Stm) bool { visit(stm); return false }) }

// MapOnHost returns a body with every statement changed, other than its branches and
// loops, in which it does the same.
func MapOnHost(body *Body, change func(*Stm) *Stm) *Body {
	var m Mapper
	m.OnStm = func(stm *Stm) *Stm {
		if IsControl(stm.Exp) {
			return m.InStm(stm)
		}
		return change(stm)
	}
	return m.Body(body)
}

// EachOnHost visits the statements of a body, and of the branches and loops in it.
func EachOnHost(body *Body, visit func(*Stm)) {
	w := Walker{OnStm: func(stm *Stm) bool { visit(stm); return IsControl(stm.Exp) }}
	w.Body(body)
}

// WithoutAllocations takes from a body, at any depth, the allocations for which test holds.
// Their certificates go to the statements that make arrays in their blocks, so that the checks
// on their sizes stay alive where they were.
func WithoutAllocations(body *Body, test func(block Param) bool) (allocations []*Stm, rest *Body) {
	certs := map[Name][]Name{}
	m := Mapper{OnParam: func(p Param) Param { return p }}
	m.OnBody = func(body *Body) *Body {
		rest := &Body{Results: body.Results}
		for _, stm := range body.Stms {
			if Is[*Alloc](stm) && test(stm.Results[0]) {
				allocations, certs[stm.Results[0].Name] = append(allocations, &Stm{Exp: stm.Exp, Results: stm.Results, Pos: stm.Pos}), stm.Certs
				continue
			}
			for _, p := range stm.Results {
				if p.Home != nil && len(certs[p.Home.Block]) > 0 {
					stm = stm.After(certs[p.Home.Block])
				}
			}
			rest.Stms = append(rest.Stms, m.Stm(stm))
		}
		return rest
	}
	rest = m.Body(body)
	return allocations, rest
}

// Without returns a body without the statements, at any depth, for which test
// holds. It asks about them in program order.
func Without(body *Body, test func(*Stm) bool) *Body {
	var m Mapper
	m.OnParam = func(p Param) Param { return p }
	m.OnBody = func(body *Body) *Body {
		rest := &Body{Results: body.Results}
		for _, stm := range body.Stms {
			if !test(stm) {
				rest.Stms = append(rest.Stms, m.Stm(stm))
			}
		}
		return rest
	}
	return m.Body(body)
}

// FindOnHost returns the statements that EachOnHost visits and that pass a test.
func FindOnHost(body *Body, test func(*Stm) bool) (found []*Stm) {
	EachOnHost(body, func(stm *Stm) {
		if test(stm) {
			found = append(found, stm)
		}
	})
	return found
}

// EachParam visits every binder in a node.
func EachParam(n Node, visit func(Param)) {
	eachBinder(n, func(p *Param) { visit(*p) })
}

func eachBinder(n Node, visit func(*Param)) { eachBinderIn(n, nil, visit) }

// eachBinderIn enters only the expressions that pass a test, if there is one.
func eachBinderIn(n Node, enters func(Exp) bool, visit func(*Param)) {
	var w Walker
	w.OnExp, w.OnParam = enters, func(p Param) bool { visit(&p); return false }
	w.OnStm = func(stm *Stm) bool {
		if !isLeaf(stm) {
			w.Exp(stm.Exp)
		}
		for i := range stm.Results {
			visit(&stm.Results[i])
		}
		return false
	}
	w.Node(n)
}

// EachUse visits every use of a name in a node.
func EachUse(n Node, visit func(Name)) {
	w := Walker{OnUse: visit}
	w.Node(n)
}

// Mentions reports whether a node uses a name. It looks no further than the first use.
func Mentions(n Node, name Name) (found bool) {
	w := Walker{OnStm: func(*Stm) bool { return !found }, OnUse: func(used Name) { found = found || used == name }}
	w.Node(n)
	return found
}

// EachOutermost visits the statements in a node that are inside no other.
func EachOutermost(n Node, visit func(*Stm)) {
	w := Walker{OnStm: func(stm *Stm) bool { visit(stm); return false }}
	w.Node(n)
}

// EachCall visits the calls at any depth of a node.
func EachCall(n Node, visit func(*Stm, *Call)) {
	Each(n, func(stm *Stm) {
		if call, ok := stm.Exp.(*Call); ok {
			visit(stm, call)
		}
	})
}

// AllocatesIn reports whether a statement is an Alloc in a space.
func AllocatesIn(stm *Stm, space Space) bool {
	return Is[*Alloc](stm) && stm.Results[0].Type.Space == space
}

// BodyMapper returns a Mapper that changes the outermost bodies in a node, and looks at nothing else.
func BodyMapper(change func(*Body) *Body) *Mapper {
	m := &Mapper{OnBody: change, OnParam: func(p Param) Param { return p }}
	m.OnStm = func(stm *Stm) *Stm {
		if isLeaf(stm) {
			return stm
		}
		return m.InStm(stm)
	}
	return m
}

// isLeaf reports whether a statement is of one of the commonest kinds that hold no other.
func isLeaf(stm *Stm) bool {
	switch stm.Exp.(type) { // partial
	case *Apply, *Index, *Convert, *Assert:
		return true
	}
	return false
}
