package generate

import "slices"

// Shrink replaces terms by smaller ones for as long as faulty stays true of the
// program. A replacement may leave a name unbound, and faulty must then say no.
func (p *Program) Shrink(faulty func() bool) {
	for before := ""; before != p.Source(); {
		before = p.Source()
		main := &p.definitions[len(p.definitions)-1]
		for i := 0; i < len(main.bodies) && len(main.bodies) > 1; i++ {
			all := main.bodies
			if main.bodies = slices.Delete(slices.Clone(all), i, i+1); !faulty() {
				main.bodies = all
			}
		}
		for _, d := range slices.Backward(p.definitions) {
			for _, body := range d.bodies {
				body.shrink(faulty)
			}
		}
	}
}

func (t *term) shrink(faulty func() bool) {
	if len(t.parts) == 0 {
		return
	}
	original := *t
	var candidates []*term
	if t.kind.elem != 0 { // a sum has no kind
		candidates = append([]*term{t.simplest()}, t.alike(t.kind)...)
	}
	if t.simpler != nil {
		candidates = append(candidates, t.simpler)
	}
	for _, smaller := range candidates {
		if *t = *smaller; faulty() {
			t.shrink(faulty)
			return
		}
	}
	*t = original
	for _, part := range t.parts {
		part.shrink(faulty)
	}
}

func (t *term) simplest() *term {
	if t.kind.elem.IsInt() || t.kind.elem.IsFloat() {
		return plain(t.kind, t.kind.filled(number(t.kind.elem, 1)))
	}
	return plain(t.kind, "true")
}

// alike returns the outermost terms inside t that have this type.
func (t *term) alike(k kind) (found []*term) {
	for _, part := range t.parts {
		if part.kind.same(k) {
			found = append(found, part)
		} else {
			found = append(found, part.alike(k)...)
		}
	}
	return found
}
