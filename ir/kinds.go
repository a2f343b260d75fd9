package ir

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
