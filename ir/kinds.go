package ir

// Is reports whether a statement computes an E, as in Any(body, Is[*If]).
func Is[E Exp](stm *Stm) bool {
	_, is := stm.Exp.(E)
	return is
}

// IsSOAC reports whether e is a parallel construct of the soacs stage.
func IsSOAC(e Exp) bool {
	switch e.(type) {
	case *Sweep, *Scatter:
		return true
	default:
		return false
	}
}

// IsControl reports whether e is a branch or a loop.
func IsControl(e Exp) bool {
	switch e.(type) {
	case *If, *For, *While:
		return true
	default:
		return false
	}
}

// IsGroupKernel reports whether e gives each of its points a workgroup.
func IsGroupKernel(e Exp) bool {
	kernel, ok := e.(*SegMap)
	return ok && kernel.Group != nil
}

// SpaceOf returns the index space of a kernel, or nil for another expression.
func SpaceOf(e Exp) []Axis {
	switch e := e.(type) {
	case *SegMap:
		return e.Space
	case *SegScatter:
		return e.Space
	case *SegReduce:
		return e.Space
	case *SegScan:
		return e.Space
	case *SegHist:
		return e.Space
	default:
		return nil
	}
}

// AxesOf returns the axes along which a kernel, sweep, scatter, fold or For runs its
// body, or nil for another expression.
func AxesOf(e Exp) []Axis {
	switch e := e.(type) {
	case *Sweep:
		return []Axis{e.Axis}
	case *Scatter:
		return []Axis{e.Axis}
	case *Fold:
		return []Axis{e.Axis}
	case *For:
		return []Axis{{Size: e.Trips, Index: e.Index}}
	default:
		return SpaceOf(e)
	}
}

// Indices returns the index of each axis.
func Indices(axes []Axis) []Atom {
	indices := make([]Atom, len(axes))
	for i, axis := range axes {
		indices[i] = axis.Index.Atom()
	}
	return indices
}

// Sizes returns the size of each axis.
func Sizes(axes []Axis) []Atom {
	sizes := make([]Atom, len(axes))
	for i, axis := range axes {
		sizes[i] = axis.Size
	}
	return sizes
}
