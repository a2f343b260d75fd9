package ir

import "slices"

// Parallel is what sweeps, folds, scatters and kernels have in common. The results are
// those of Ops and then the mapped values, or else the Dests of Targets.
type Parallel struct {
	Ops     []*Operator
	Targets []Target
	Workers *Workers
	Space   []Axis
	Scan    *Prefix
	Body    *Body
}

// ParallelOf returns that view of e. For another expression it has no Body.
func ParallelOf(e Exp) Parallel {
	switch e := e.(type) {
	case *Sweep:
		return Parallel{Ops: slices.Concat(e.Scans, e.Reduces), Space: []Axis{e.Axis}, Body: e.Body}
	case *Fold:
		return Parallel{Ops: e.Ops, Space: []Axis{e.Axis}, Body: e.Body}
	case *Scatter:
		return Parallel{Targets: e.Targets, Space: []Axis{e.Axis}, Body: e.Body}
	case *SegMap:
		return Parallel{Workers: e.Workers, Space: e.Space, Body: e.Body}
	case *SegReduce:
		return Parallel{Ops: e.Ops, Space: e.Space, Body: e.Body}
	case *SegScan:
		return Parallel{Ops: e.Ops, Space: e.Space, Body: e.Body}
	case *SegScatter:
		return Parallel{Targets: e.Targets, Workers: e.Workers, Space: e.Space, Scan: e.Scan, Body: e.Body}
	case *SegHist:
		return Parallel{Targets: e.Targets, Space: e.Space, Body: e.Body}
	case *OneThread:
		return Parallel{Body: e.Body}
	case *OneGroup:
		return Parallel{Body: e.Body}
	case *Apply, *Convert, *Bitcast, *Assert, *Tunable, *Identity, *Opaque, *Trace, *Index, *FlatIndex, *Rearrange, *Reshape, *Update,
		*FlatUpdate, *Manifest, *ArrayLit, *ArrayConst, *Iota, *Replicate, *Scratch, *Concat, *OpenAcc, *Contribute, *CloseAcc, *Receipt,
		*If, *For, *While, *Call, *Derivative, *CustomAdjoint, *Threshold, *Capacity, *Coalesces, *Limit, *SharedNeed, *Alloc,
		*Obtainable, *LayoutOf, *Arena, *Carve:
	}
	return Parallel{}
}

// Operators returns Ops, and then those of the targets.
func (p Parallel) Operators() []*Operator {
	ops := slices.Clip(p.Ops)
	for _, target := range p.Targets {
		if target.Combine != nil {
			ops = append(ops, target.Combine)
		}
	}
	return ops
}

// Writes cuts a target's share from what a body yields: the indices and then the values of each write.
func Writes[T any](t Target, yielded []T) (writes [][]T, rest []T) {
	for n := t.Rank + len(t.Dests); len(writes) <= t.More; yielded = yielded[n:] {
		writes = append(writes, yielded[:n:n])
	}
	return writes, yielded
}

// Component is what one result of a parallel construct is made of.
type Component struct {
	// Yields are the values of the body that go into it: the indices of each write, and then its own.
	Yields []Atom
	// Dest is the array that it takes over, if any, and Current the body's name for that.
	Dest, Current Name
	// It is component Index of Op, if that is not nil.
	Op    *Operator
	Index int
}

// Component describes result i. The view of another expression has none.
func (p Parallel) Component(i int) Component {
	if p.Body == nil {
		return Component{}
	}
	yields := p.Body.Results
	for _, target := range p.Targets {
		writes, rest := Writes(target, yields)
		if i < len(target.Dests) {
			own := Component{Dest: target.Dests[i], Op: target.Combine, Index: i}
			for _, write := range writes {
				own.Yields = append(append(own.Yields, write[:target.Rank]...), write[target.Rank+i])
			}
			if target.Current != nil {
				own.Current = target.Current[i].Name
			}
			return own
		}
		i, yields = i-len(target.Dests), rest
	}
	own := Component{Yields: yields[i : i+1], Index: i}
	for _, op := range p.Ops {
		if own.Index < len(op.Neutral) {
			own.Op = op
			break
		}
		own.Index -= len(op.Neutral)
	}
	return own
}

// Binders returns what the construct binds for its body besides the indices.
func (p Parallel) Binders() (binders []Param) {
	if p.Workers != nil {
		binders = append(binders, p.Workers.ID)
	}
	if p.Scan != nil {
		binders = append(binders, p.Scan.Scanned...)
	}
	for _, target := range p.Targets {
		binders = append(binders, target.Current...)
	}
	return binders
}

// WithWorkers returns a SegMap or a SegScatter like e, with these workers and this body.
func WithWorkers(e Exp, workers *Workers, body *Body) Exp {
	if kernel, ok := e.(*SegMap); ok {
		kernel = new(*kernel)
		kernel.Workers, kernel.Body = workers, body
		return kernel
	}
	kernel := new(*e.(*SegScatter))
	kernel.Workers, kernel.Body = workers, body
	return kernel
}

// WithBody returns a kernel like e, with another body.
func (e *OneGroup) WithBody(body *Body) *OneGroup {
	kernel := *e
	kernel.Body = body
	return &kernel
}

// IsSOAC reports whether e is a parallel construct of the soacs stage.
func IsSOAC(e Exp) bool {
	switch e.(type) { // partial
	case *Sweep, *Scatter:
		return true
	default:
		return false
	}
}

// IsKernel reports whether e is a kernel or, inside a group, parallel work of that group.
func IsKernel(e Exp) bool {
	switch e.(type) { // partial
	case *SegMap, *SegScatter, *SegReduce, *SegScan, *SegHist, *OneThread, *OneGroup:
		return true
	default:
		return false
	}
}

// GroupOf returns the Group of a kernel that gives each of its points a workgroup, or nil.
func GroupOf(e Exp) *Group {
	if kernel, ok := e.(*SegMap); ok {
		return kernel.Group
	}
	return nil
}

// IsGroupKernel reports whether e gives each of its points a workgroup.
func IsGroupKernel(e Exp) bool { return GroupOf(e) != nil }

// HasGroupBody reports whether all the threads of a workgroup run the body of e together.
func HasGroupBody(e Exp) bool {
	_, alone := e.(*OneGroup)
	return alone || IsGroupKernel(e)
}

// GroupKernels returns the kernels with a Group in host code, by the names of their groups. Of several with
// one name it has the first.
func GroupKernels(host *Body) map[string]*SegMap {
	kernels := map[string]*SegMap{}
	EachOnHost(host, func(stm *Stm) {
		if group := GroupOf(stm.Exp); group != nil && kernels[group.Name] == nil {
			kernels[group.Name] = stm.Exp.(*SegMap)
		}
	})
	return kernels
}

// SpaceOf returns the index space of a kernel, or nil for another expression.
func SpaceOf(e Exp) []Axis {
	if !IsKernel(e) {
		return nil
	}
	return ParallelOf(e).Space
}

// AxesOf returns the axes along which a kernel, sweep, scatter, fold or For runs its
// body, or nil for another expression.
func AxesOf(e Exp) []Axis {
	if loop, ok := e.(*For); ok {
		return []Axis{{Size: loop.Trips, Index: loop.Index}}
	}
	return ParallelOf(e).Space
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

// AxisAndBody returns those of a Sweep or a Scatter, and no body for anything else.
func AxisAndBody(e Exp) (Axis, *Body) {
	switch e := e.(type) { // partial
	case *Sweep:
		return e.Axis, e.Body
	case *Scatter:
		return e.Axis, e.Body
	}
	return Axis{}, nil
}

// IsMap reports whether e is a Sweep that neither scans nor reduces.
func IsMap(e Exp) bool {
	sweep, ok := e.(*Sweep)
	return ok && len(sweep.Scans)+len(sweep.Reduces) == 0
}

// IsReduction reports whether stm is a Sweep that only reduces.
func IsReduction(stm *Stm) bool {
	sweep, ok := stm.Exp.(*Sweep)
	return ok && OperandCount(sweep.Reduces) == len(stm.Results)
}

// Weight is about how many kernels a statement of the soacs stage makes that fusion cannot
// remove, apart from those in its bodies. A scan counts for its size. A loop over arrays, and
// a branch that decides a size, count for what they take in an irregular nest.
func Weight(stm *Stm) int {
	switch e := stm.Exp.(type) { // partial
	case *Sweep:
		return 3*min(len(e.Scans), 1) + min(len(e.Reduces), 1)
	case *Scatter:
		return 1
	case *For, *While:
		if HasArray(stm.Results) {
			return 3
		}
	case *If:
		if slices.ContainsFunc(stm.Results, func(p Param) bool { return p.Type.HasSizeIn(stm.Results) }) {
			return 3
		}
	}
	return 0
}
