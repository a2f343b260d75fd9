package actualvariables

import (
	"github.com/futhgo/futhgo/analysis/lmad"
	"github.com/futhgo/futhgo/ir"
)

// Move returns the place that each variable gets if the array goes to this one, or
// why it cannot. All of them lie within the array's.
func (s *Set) Move(to *ir.Place) (map[ir.Name]*ir.Place, Pin) {
	if s.Pinned != "" {
		return nil, s.Pinned
	}
	places := make(map[ir.Name]*ir.Place, len(s.Vars))
	for _, v := range s.path {
		places[v.Name] = to
		if v.from == 0 {
			break
		}
		if to = s.undo(v, to); to == nil {
			return nil, NoSuchLayout
		}
	}
	for _, v := range s.Vars {
		switch {
		case places[v.Name] != nil:
		case v.from == 0:
			places[v.Name] = to
		case places[v.from] == nil:
			return nil, SharesBlock
		default:
			if places[v.Name] = s.follow(v, places[v.from]); places[v.Name] == nil {
				return nil, NoSuchLayout
			}
		}
	}
	for _, v := range s.Vars {
		if v.also != 0 && (places[v.also] == nil || !places[v.also].Same(places[v.Name])) {
			return nil, SharesBlock
		}
	}
	return places, ""
}

// follow returns the place of a variable, given that of the array that it is from.
func (s *Set) follow(v Var, from *ir.Place) *ir.Place {
	if ir.Is[*ir.Reshape](v.Stm) {
		return s.reshaped(from, v.from, v.Name)
	}
	return from.Through(v.Stm.Exp)
}

// undo is the inverse of follow, for a variable on the path.
func (s *Set) undo(v Var, place *ir.Place) *ir.Place {
	switch e := v.Stm.Exp.(type) { // partial
	case *ir.Rearrange:
		return place.Rearrange(ir.Inverse(e.Perm))
	case *ir.Reshape:
		return s.reshaped(place, v.Name, v.from)
	}
	return place
}

func (s *Set) reshaped(place *ir.Place, from, to ir.Name) *ir.Place {
	if place, ok := lmad.Reshaped(place, s.lookup(from).Type.Shape, s.lookup(to).Type.Shape); ok {
		return place
	}
	return nil
}
