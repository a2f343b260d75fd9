package actualvariables

import (
	"cmp"

	"github.com/futhgo/futhgo/ir"
)

// Pin is a reason why an array cannot move, as the end of a sentence about it. The
// empty Pin is none.
type Pin string

// The reasons.
const (
	DecidedByLoop Pin = "a loop decides which memory it is in"
	DecidedByCall Pin = "it is the result of a call"
	PassedOn      Pin = "its memory is handed to a branch, a loop or a call"
	PartOfLarger  Pin = "it is only a part of a larger array"
	ViewInside    Pin = "it is transposed or reshaped inside a branch or a loop"
	Accumulates   Pin = "it is an accumulator"
	UpdatedByRows Pin = "the threads of a kernel update it in place"
	SharesBlock   Pin = "its memory also holds another array"
	NoSuchLayout  Pin = "it is reshaped, and its rows would not be adjacent in the destination"
)

// Var is an array in the block.
type Var struct {
	Name ir.Name
	// Stm binds it, as a result or as loop state.
	Stm *ir.Stm
	// from is the array that it takes its place from, if any, and also another that
	// must be at the same place.
	from, also ir.Name
	nested     bool
}

// Set is the actual variables of an array.
type Set struct {
	// Vars are in order of definition. The first is the root, which is fresh or the
	// result of a branch that returns its own memory.
	Vars []Var
	// Views are the transposes and reshapes between the root and the array. Their
	// checks show that the two are of one size.
	Views  []*ir.Stm
	Pinned Pin

	lookup func(ir.Name) ir.Param
	block  ir.Name
	index  map[ir.Name]int
	// path leads from the array back to a fresh one.
	path []Var
}

// Of finds the actual variables of an array. The statements must hold every mention
// of the arrays in its block, up to where it is copied. Binders are read through
// lookup, so that the caller can keep track of what it has moved.
func Of(array ir.Name, stms []*ir.Stm, lookup func(ir.Name) ir.Param) *Set {
	s := &Set{lookup: lookup, block: lookup(array).Home.Block, index: map[ir.Name]int{}}
	depth := 0
	var w ir.Walker
	w.OnParam = func(ir.Param) bool { return false }
	w.OnUse = func(name ir.Name) {
		if name == s.block {
			s.pin(PassedOn)
		}
	}
	w.OnStm = func(stm *ir.Stm) bool {
		init, state, body := ir.LoopOf(stm.Exp)
		for i, p := range state {
			s.add(Var{Name: p.Name, Stm: stm, from: init[i].Name, also: body.Results[i].Name, nested: true})
		}
		depth++
		w.Exp(stm.Exp)
		depth--
		for i := range stm.Results {
			s.addResult(stm, i, depth > 0)
		}
		return false
	}
	w.StmList(stms)
	if s.Pinned == "" {
		s.findPath(array)
	}
	return s
}

func (s *Set) pin(reason Pin) { s.Pinned = cmp.Or(s.Pinned, reason) }

// Has reports whether an array is one of the set.
func (s *Set) Has(array ir.Name) bool {
	_, has := s.index[array]
	return has
}

func (s *Set) inBlock(name ir.Name) bool {
	home := s.lookup(name).Home
	return home != nil && home.Block == s.block
}

func (s *Set) add(v Var) {
	if s.inBlock(v.Name) {
		s.index[v.Name] = len(s.Vars)
		s.Vars = append(s.Vars, v)
	}
}

func (s *Set) addResult(stm *ir.Stm, i int, nested bool) {
	v := Var{Name: stm.Results[i].Name, Stm: stm, nested: nested}
	if !stm.Results[i].Type.IsArray() || !s.inBlock(v.Name) {
		return
	}
	ownMemory := ir.Binds(stm.Results[:i], s.block)
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		if !ownMemory {
			v.from, v.also = e.Then.Results[i].Name, e.Else.Results[i].Name
		}
	case *ir.OneThread, *ir.OneGroup:
		v.from = ir.ParallelOf(e).Body.Results[i].Name
	case *ir.For, *ir.While:
		_, state, _ := ir.LoopOf(e)
		if v.from = state[i].Name; ownMemory {
			s.pin(DecidedByLoop)
		}
	case *ir.OpenAcc:
		s.pin(Accumulates)
	case *ir.Call:
		s.pin(DecidedByCall)
	default:
		if v.from = ir.SourceOf(e, i); v.from != 0 && ir.ParallelOf(e).Component(i).Current != 0 {
			s.pin(UpdatedByRows)
		}
	}
	if v.from != 0 && !s.Has(v.from) || v.from == 0 && len(s.Vars) > 0 && !s.refills(v) {
		s.pin(SharesBlock)
	}
	s.add(v)
}

// refills reports whether a fresh array exactly replaces the root.
func (s *Set) refills(v Var) bool {
	root, p := s.lookup(s.Vars[0].Name), s.lookup(v.Name)
	return !ir.Is[*ir.If](v.Stm) && root.Home.Same(p.Home) && root.Type.Same(p.Type)
}

func (s *Set) findPath(array ir.Name) {
	for array != 0 {
		if !s.Has(array) {
			s.pin(SharesBlock)
			return
		}
		v := s.Vars[s.index[array]]
		switch v.Stm.Exp.(type) { // partial
		case *ir.Index, *ir.FlatIndex:
			s.pin(PartOfLarger)
		case *ir.Rearrange, *ir.Reshape:
			if s.Views = append(s.Views, v.Stm); v.nested {
				s.pin(ViewInside)
			}
		default:
			if v.from != 0 && !s.lookup(v.from).Type.Same(s.lookup(array).Type) {
				s.pin(PartOfLarger)
			}
		}
		s.path, array = append(s.path, v), v.from
	}
}
