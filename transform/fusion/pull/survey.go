package pull

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
)

// span holds the numbers, in program order, of a statement and the last within it.
type span struct {
	stm        *ir.Stm
	start, end int
}

// producer is a map, a nest of them, or a sweep that maps beside its scans or reductions.
type producer struct {
	stm      *ir.Stm
	span     *span
	products []*product
	// bodies and levels count those around it.
	bodies, levels int
	onHost         bool
	// receives is set once something is pulled into it.
	receives bool
	// flatViews precede it, and flatViewFor has the one that serves a read in it.
	flatViews   []*ir.Stm
	flatViewFor map[*ir.Stm]ir.Name
}

// product is one of its arrays.
type product struct {
	name  ir.Name
	maker *producer
	sites []*site
	// escapes is set by any use that is not the read of an element.
	escapes bool
}

func (p *producer) isOnlyRead() bool {
	return slices.ContainsFunc(p.products, func(made *product) bool { return !made.escapes })
}

// folds reports whether it has other work than its products, which goes on if they are pulled.
func (p *producer) folds() bool { return len(p.products) < len(p.stm.Results) }

// access is a product, as seen through some reshapes and transposes.
type access struct {
	of    *product
	views []*ir.Stm
}

// site is the read of an element.
type site struct {
	access
	stm  *ir.Stm
	read *ir.Index
	body *ir.Body
	// around is what lies between the map and the read, and holder the statement
	// beside the map that holds it all.
	around []level
	holder *span
	code   *element
}

// isFlattened reports whether the row-major number of the element is at hand.
func (s *site) isFlattened() bool {
	return len(s.views) > 0 && ir.Is[*ir.Reshape](s.views[0])
}

// isBeside reports whether two sites read the same position in one body, as for the parts of a tuple.
func (s *site) isBeside(other *site) bool {
	return s.body == other.body && slices.Equal(s.read.Slice, other.read.Slice) && slices.EqualFunc(s.views, other.views, isSameView)
}

// certs returns all that guard the read.
func (s *site) certs() []ir.Name {
	certs := slices.Concat(s.stm.Certs, s.of.maker.stm.Certs)
	for _, view := range slices.Backward(s.views) {
		certs = append(certs, view.Certs...)
	}
	return certs
}

// level is a reason for code to run other than once.
type level struct {
	kind levelKind
	// index counts up to size, unless it is zero.
	index ir.Name
	size  ir.Atom
	owner *ir.Stm
}

type levelKind uint8

const (
	arm levelKind = iota
	axis
	sequential
)

// maxBetween bounds the levels and views between a map and a read.
const maxBetween = 16

// survey finds the maps of a function, and their uses.
type survey struct {
	maps      []*producer
	producers map[*ir.Stm]*producer
	accesses  map[ir.Name]access
	// bornAt has the number of the statement that binds each name.
	bornAt []int

	clock, axes int
	open        []*span
	levels      []level
	// entering are the levels of the bodies of the present statement.
	entering []level
	walker   ir.Walker
}

func surveyOf(fun *ir.Fun) *survey {
	s := &survey{producers: map[*ir.Stm]*producer{}, accesses: map[ir.Name]access{}, bornAt: make([]int, fun.Names+1)}
	s.walker = ir.Walker{
		OnDef:  func(name ir.Name) { s.bornAt[name] = s.clock },
		OnUse:  s.escape,
		OnBody: func(body *ir.Body) bool { s.body(body); return false },
		OnOperator: func(op *ir.Operator) bool {
			outer := s.entering
			s.entering = []level{{kind: axis}}
			s.walker.InOperator(op)
			s.entering = outer
			return false
		},
	}
	s.body(fun.Body)
	return s
}

func (s *survey) escape(name ir.Name) {
	if a, ok := s.accesses[name]; ok {
		a.of.escapes = true
	}
}

func (s *survey) body(body *ir.Body) {
	entering, levels, axes := s.entering, len(s.levels), s.axes
	s.levels, s.open = append(s.levels, entering...), append(s.open, nil)
	if len(entering) > 0 && entering[0].kind == axis {
		s.axes++
	}
	for _, stm := range body.Stms {
		s.clock++
		own := &span{stm: stm, start: s.clock}
		s.open[len(s.open)-1] = own
		s.stm(stm, body)
		own.end = s.clock
	}
	s.walker.AtomList(body.Results)
	s.entering, s.levels, s.axes, s.open = entering, s.levels[:levels], axes, s.open[:len(s.open)-1]
}

func (s *survey) stm(stm *ir.Stm, body *ir.Body) {
	s.walker.ParamList(stm.Results)
	switch e := stm.Exp.(type) { // partial
	case *ir.Apply, *ir.Convert:
		return
	case *ir.Index:
		if effects.IsLoad(stm) {
			s.noteRead(stm, e, body)
			return
		}
	case *ir.Reshape, *ir.Rearrange:
		s.noteView(stm, ir.SourceOf(e, 0))
		return
	}
	s.entering = levelsIn(stm)
	s.walker.Exp(stm.Exp)
	if mapped := mappedBy(stm); len(mapped) > 0 {
		made := &producer{stm: stm, span: s.open[len(s.open)-1], bodies: len(s.open), levels: len(s.levels), onHost: s.axes == 0}
		for _, result := range mapped {
			made.products = append(made.products, &product{name: result.Name, maker: made})
			s.accesses[result.Name] = access{of: made.products[len(made.products)-1]}
		}
		s.maps, s.producers[stm] = append(s.maps, made), made
	}
}

func (s *survey) noteView(stm *ir.Stm, array ir.Name) {
	if a, ok := s.accesses[array]; ok && len(a.views) < maxBetween {
		s.accesses[stm.Results[0].Name] = access{a.of, append(slices.Clip(a.views), stm)}
	} else {
		s.escape(array)
	}
}

func (s *survey) noteRead(stm *ir.Stm, read *ir.Index, body *ir.Body) {
	a, ok := s.accesses[read.Array]
	if !ok || len(s.levels)-a.of.maker.levels > maxBetween {
		s.escape(read.Array)
		return
	}
	maker := a.of.maker
	at := &site{access: a, stm: stm, read: read, body: body, around: slices.Clone(s.levels[maker.levels:]), holder: s.open[maker.bodies-1]}
	a.of.sites = append(a.of.sites, at)
}

func levelsIn(stm *ir.Stm) (levels []level) {
	does, axes := effects.Of(stm), ir.AxesOf(stm.Exp)
	switch {
	case does.Has(effects.Branches):
		return []level{{kind: arm}}
	case does.Has(effects.Loops) && axes == nil:
		return []level{{kind: sequential}}
	case does.Has(effects.Loops):
		return []level{{kind: sequential, index: axes[0].Index.Name, size: axes[0].Size}}
	}
	for _, a := range axes {
		if a.Size.Is(1) {
			a.Index.Name = 0
		}
		levels = append(levels, level{axis, a.Index.Name, a.Size, stm})
	}
	return levels
}

// mappedBy returns the results of a statement that might be pulled.
func mappedBy(stm *ir.Stm) []ir.Param {
	if _, body := asMap(stm); body != nil {
		return stm.Results
	}
	if e, ok := stm.Exp.(*ir.Sweep); ok && len(stm.Attrs) == 0 {
		return stm.Results[e.Folded():]
	}
	return nil
}

// asMap returns the parts of a sweep or a kernel that only maps, and was not told how.
func asMap(stm *ir.Stm) ([]ir.Axis, *ir.Body) {
	switch e := stm.Exp.(type) { // partial
	case *ir.Sweep:
		if len(e.Scans)+len(e.Reduces)+len(stm.Attrs) == 0 {
			return []ir.Axis{e.Axis}, e.Body
		}
	case *ir.SegMap:
		// One of a single point is there to keep its code off the host.
		if e.Group == nil && len(stm.Attrs) == 0 && slices.ContainsFunc(e.Space, func(a ir.Axis) bool { return !a.Size.Is(1) }) {
			return e.Space, e.Body
		}
	}
	return nil, nil
}
