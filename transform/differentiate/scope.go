package differentiate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// scope is a body of the return pass that is being made. Names grow with time, so a
// name is bound in the scope if it is above the mark.
type scope struct {
	parent *scope
	mark   ir.Name
	terms  map[ir.Name][]term
	// A sweep or loop runs count times, and index tells the runs apart.
	index ir.Name
	count ir.Atom

	// A branch or loop updates the adjoint of a free array in place, and so borrows it.
	// The arms of a branch share their loans, and those of a sweep are nil.
	loans    *loans
	borrowed map[ir.Name]bool
	// A sweep opens it as an accumulator instead.
	opened loans

	// restored has the latest name of each array whose updates have been undone.
	restored map[ir.Name]ir.Atom
	// before holds statements that belong in the parent, ahead of the scope.
	before  []*ir.Stm
	hoisted map[ir.Name]ir.Atom
}

// loans pairs free arrays with the names of their adjoints inside a scope.
type loans struct {
	arrays []ir.Name
	names  []ir.Param
}

func (r *puller) loan(l *loans, array ir.Name) ir.Atom {
	if !slices.Contains(l.arrays, array) {
		l.arrays, l.names = append(l.arrays, array), append(l.names, r.twin(r.Lookup(array)))
	}
	return l.names[slices.Index(l.arrays, array)].Atom()
}

// newScope makes that of a sweep if there are no loans.
func (r *puller) newScope(l *loans) *scope {
	return &scope{
		parent: r.scope, mark: ir.Name(r.Names()), loans: l, terms: map[ir.Name][]term{},
		borrowed: map[ir.Name]bool{}, restored: map[ir.Name]ir.Atom{}, hoisted: map[ir.Name]ir.Atom{},
	}
}

// within returns the statements that build emits in a scope.
func (r *puller) within(s *scope, build func()) []*ir.Stm {
	defer r.Under(r.Pos, nil)()
	r.scope = s
	defer func() { r.scope = s.parent }()
	return r.Collect(build)
}

// ahead emits statements before the scope at hand.
func (r *puller) ahead(build func()) {
	defer r.Under(r.Pos, nil)()
	r.scope.before = append(r.scope.before, r.Collect(build)...)
}

// original returns the name under which a variable's adjoint is kept.
func (r *puller) original(x ir.Atom) ir.Name { return cmp.Or(r.originals[x.Name], x.Name) }

// sharer returns the outermost sweep whose points all add to a variable, if any.
func (s *scope) sharer(name ir.Name) (outermost *scope) {
	for ; s.parent != nil && name <= s.mark; s = s.parent {
		if s.loans == nil {
			outermost = s
		}
	}
	return outermost
}

// free lists the variables from outside that have terms.
func (s *scope) free() []ir.Name {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.terms)), func(name ir.Name) bool { return name > s.mark })
}

// mergeWindow bounds the search for an earlier term of the same element.
const mergeWindow = 16

// accumulate adds a term to the adjoint of x, if x is active.
func (r *puller) accumulate(x ir.Atom, t term) {
	if !r.has(x) || !t.exists() {
		return
	}
	name, of, s := r.original(x), r.TypeOf(x), r.scope
	t.slice = ir.Trimmed(t.slice, of.Shape)
	t.shifted = r.isShifted(t.slice, of.Shape)
	terms := s.terms[name]
	if want := ir.SliceType(of, t.slice); want.IsArray() {
		t.value = r.Reshape(t.value, want.Shape)
	} else {
		for i := max(0, len(terms)-mergeWindow); i < len(terms); i++ {
			if old := &terms[i]; slices.Equal(old.slice, t.slice) {
				old.value, old.guarded = r.add(old.value, t.value), old.guarded && t.guarded
				return
			}
		}
	}
	s.terms[name] = append(terms, t)
}

// give adds a whole value that something else may need.
func (r *puller) give(x, value ir.Atom) { r.accumulate(x, term{value: value}) }

// hand adds a whole value that nothing else needs.
func (r *puller) hand(x, value ir.Atom) { r.accumulate(x, term{value: value, owned: true}) }

func (r *puller) takeTerms(x ir.Atom) []term {
	name := r.original(x)
	terms := r.scope.terms[name]
	delete(r.scope.terms, name)
	return terms
}

// take removes and sums the terms of x.
func (r *puller) take(x ir.Atom) term { return r.summed(r.TypeOf(x), r.takeTerms(x), false) }

// takeOwned is take for an adjoint that will be updated in place and handed back.
func (r *puller) takeOwned(x ir.Atom) ir.Atom {
	name, s := r.original(x), r.scope
	if s.parent != nil && name <= s.mark && r.TypeOf(x).IsArray() && s.sharer(name) == nil &&
		!slices.ContainsFunc(s.terms[name], func(t term) bool { return t.isWhole() && t.owned }) {
		r.borrow(name)
	}
	return r.summed(r.TypeOf(x), r.takeTerms(x), true).value
}

func (r *puller) borrow(array ir.Name) {
	if s := r.scope; !s.borrowed[array] {
		s.borrowed[array] = true
		r.hand(ir.Var(array), r.loan(s.loans, array))
	}
}

// own returns a seed as an array that may be consumed.
func (r *puller) own(seed term, t ir.Type) ir.Atom {
	if seed.exists() && !seed.owned {
		return r.Copy(seed.value)
	}
	return r.orZeros(seed.value, t)
}

// addEach adds each element of value to the element of x that place says.
func (r *puller) addEach(x, value ir.Atom, place func(indices []ir.Atom) []ir.Atom) {
	name, shape := r.original(x), r.TypeOf(value).Shape
	sweep := r.scope.sharer(name)
	if sweep == nil {
		r.hand(x, r.histogram(r.takeOwned(x), shape, func(i []ir.Atom) []ir.Atom { return append(place(i), r.At(value, i...)) }))
		return
	}
	open := r.loan(&sweep.opened, name)
	r.MapNest(shape, func(i []ir.Atom) []ir.Atom {
		r.Contribute([]ir.Atom{open}, place(i), []ir.Atom{r.At(value, i...)}, r.sum(ir.Scalar(r.TypeOf(x).Elem)))
		return nil
	})
}

// contribute adds a term to an array that a sweep shares.
func (r *puller) contribute(array ir.Name, t term) {
	r.addEach(ir.Var(array), t.value, func(i []ir.Atom) []ir.Atom { return r.InSlice(t.slice, i) })
}
