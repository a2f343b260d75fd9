package pull

import (
	"maps"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/internal/distribute"
)

// table is a sweep whose arrays are being read without being made. What it computes once for a
// whole row is repeated for each element if that is cheap, and otherwise becomes one more result.
type table struct {
	b   *ir.Builder
	stm *ir.Stm
	// stored has the array for each such value, and added the new results of each sweep in the nest.
	stored map[ir.Name]ir.Atom
	added  map[*ir.Stm][]output
	// runs counts how often each statement of an element's code runs for that element.
	runs map[*ir.Stm]int
	// failed is set if some element cannot be had without its row.
	failed bool
}

type output struct {
	value  ir.Atom
	result ir.Param
}

func newTable(b *ir.Builder, stm *ir.Stm) *table {
	return &table{b: b, stm: stm, stored: map[ir.Name]ir.Atom{}, added: map[*ir.Stm][]output{}, runs: map[*ir.Stm]int{}}
}

// extended returns a sweep of the nest with its new results.
func (t *table) extended(stm *ir.Stm) *ir.Stm {
	if t.added[stm] == nil {
		return stm
	}
	sweep, results := *stm.Exp.(*ir.Sweep), slices.Clip(stm.Results)
	body := &ir.Body{Results: slices.Clip(sweep.Body.Results)}
	for _, inner := range sweep.Body.Stms {
		body.Stms = append(body.Stms, t.extended(inner))
	}
	for _, out := range t.added[stm] {
		body.Results, results = append(body.Results, out.value), append(results, out.result)
	}
	sweep.Body = body
	return stm.Binding(results, &sweep)
}

// countRemaining adds to runs the code that a sweep of the nest keeps for some of its results.
func (t *table) countRemaining(stm *ir.Stm, isUsed func(ir.Param) bool) {
	sweep, ok := stm.Exp.(*ir.Sweep)
	if t.runs[stm] > 0 || !ok {
		ir.Each(stm, func(inner *ir.Stm) {
			if t.runs[inner] > 0 {
				t.runs[inner]++
			}
		})
		return
	}
	var values []ir.Atom
	for i, result := range stm.Results {
		if isUsed(result) {
			values = append(values, sweep.Body.Results[i])
		}
	}
	uses.Prune(sweep.Body, values, func(inner *ir.Stm, used uses.Counts) *ir.Stm {
		t.countRemaining(inner, used.Has)
		return inner
	})
}

// scope is a body of the nest that a reader has entered.
type scope struct {
	body *ir.Body
	// around are the sweeps and branches that lead to it, outermost first.
	around []*ir.Stm
}

// reader emits the elements of a table's arrays at one place, which share their code.
type reader struct {
	*table
	// values has what stands for each name of the nest that has been computed.
	values map[ir.Name]ir.Atom
	defs   uses.Definitions
	scopes map[*ir.Stm]scope
	// gathers is set while an element reads a local array, which it may do many times over.
	gathers bool
}

func (t *table) reader() *reader {
	r := &reader{table: t, values: map[ir.Name]ir.Atom{}, defs: uses.Definitions{}, scopes: map[*ir.Stm]scope{}}
	r.defs.Add(t.stm)
	return r
}

// enter notes the statements of a body of owner.
func (r *reader) enter(owner *ir.Stm, body *ir.Body) {
	s := scope{body, append(slices.Clip(r.scopes[owner].around), owner)}
	for _, stm := range body.Stms {
		r.defs.Add(stm)
		r.scopes[stm] = s
	}
}

// element emits one element of an array.
func (r *reader) element(array ir.Name, indices []ir.Atom) ir.Atom {
	b, def := r.b, r.defs[array]
	if def == nil {
		return b.At(ir.Var(array), indices...)
	}
	defer b.Under(def.Pos, slices.Concat(b.Certs, ir.NamesOf(r.atoms(ir.Vars(def.Certs)))))()
	at := ir.Position(def.Results, array)
	switch e := def.Exp.(type) { // partial
	case *ir.Sweep:
		if at >= e.Folded() && len(def.Attrs) == 0 {
			return r.mapped(def, e.Body.Results[at], indices)
		}
	case *ir.If:
		return b.IfOne(r.atom(e.Cond), r.inArm(def, e.Then, at, indices), r.inArm(def, e.Else, at, indices))
	case *ir.Identity:
		return r.element(e.Value.Name, indices)
	case *ir.Rearrange:
		return r.element(e.Array, ir.Permuted(indices, ir.Inverse(e.Perm)))
	case *ir.Reshape:
		from := r.atoms(b.Lookup(e.Array).Type.Shape)
		if len(from) > 1 || len(indices) > 1 {
			indices = b.Unravel(b.Ravel(indices, r.atoms(def.Results[0].Type.Shape)), from)
		}
		return r.element(e.Array, indices)
	case *ir.Index:
		return r.element(e.Array, b.InSlice(r.slice(e.Slice), indices))
	case *ir.Iota, *ir.Replicate, *ir.Concat, *ir.Manifest:
		if r.atoms(ir.Vars(ir.Free(def))); !r.failed {
			return b.Alias(distribute.ElementOf(b, ir.Substitute(def, r.values))(indices))
		}
	}
	r.failed = true
	return b.Zeros(ir.Scalar(b.Lookup(array).Type.Elem))
}

func (r *reader) inArm(branch *ir.Stm, arm *ir.Body, result int, indices []ir.Atom) func() ir.Atom {
	return func() ir.Atom {
		defer func(outer map[ir.Name]ir.Atom) { r.values = outer }(r.values)
		r.values = maps.Clone(r.values)
		r.enter(branch, arm)
		return r.element(arm.Results[result].Name, indices)
	}
}

// mapped emits an element of the array that a sweep makes of a value.
func (r *reader) mapped(stm *ir.Stm, value ir.Atom, indices []ir.Atom) ir.Atom {
	sweep := stm.Exp.(*ir.Sweep)
	if earlier, entered := r.values[sweep.Axis.Index.Name]; entered && earlier != indices[0] {
		r.failed = true
	}
	r.values[sweep.Axis.Index.Name] = indices[0]
	r.enter(stm, sweep.Body)
	if len(indices) > 1 {
		return r.element(value.Name, indices[1:])
	}
	needed := sweep.Body.Stms // all, so that reads stay ahead of updates
	if !effects.Any(sweep.Body, effects.Consumes|effects.Calls) {
		needed = uses.NeededFor(sweep.Body, value)
	}
	for _, inner := range needed {
		if r.has(inner) {
			continue
		}
		if r.runs[inner]++; r.gathers {
			r.runs[inner]++
		}
		if read, ok := inner.Exp.(*ir.Index); ok && effects.IsLoad(inner) && r.defs[read.Array] != nil && !r.has(r.defs[read.Array]) {
			r.values[inner.Results[0].Name] = r.gather(inner, read)
		} else {
			r.emit(inner)
		}
	}
	return r.b.Alias(r.atom(value))
}

// gather emits an element of an array that is made for a whole row.
func (r *reader) gather(stm *ir.Stm, read *ir.Index) ir.Atom {
	defer func(outer bool) { r.gathers = outer }(r.gathers)
	defer r.b.Under(stm.Pos, slices.Concat(r.b.Certs, ir.NamesOf(r.atoms(ir.Vars(stm.Certs)))))()
	r.gathers = true
	return r.element(read.Array, ir.Starts(r.slice(read.Slice)))
}

func (r *reader) has(stm *ir.Stm) bool {
	_, has := r.values[stm.Results[0].Name]
	return has
}

// emit emits a copy of a statement, after what it needs from the rows around it.
func (r *reader) emit(stm *ir.Stm) {
	r.atoms(ir.Vars(ir.Free(stm)))
	r.b.Emit(ir.Renamed(r.b, stm, r.values).After(r.b.Certs))
}

func (r *reader) slice(slice []ir.DimIndex) []ir.DimIndex {
	own := make([]ir.DimIndex, len(slice))
	for d, dim := range slice {
		own[d] = ir.DimIndex{Fixed: dim.Fixed, Start: r.atom(dim.Start), Count: r.atom(dim.Count), Stride: r.atom(dim.Stride)}
	}
	return own
}

func (r *reader) atoms(atoms []ir.Atom) []ir.Atom {
	own := make([]ir.Atom, len(atoms))
	for i, a := range atoms {
		own[i] = r.atom(a)
	}
	return own
}

// atom returns what stands for a value, which it computes or loads if that belongs to a whole row.
func (r *reader) atom(a ir.Atom) ir.Atom {
	if value, known := r.values[a.Name]; known {
		return value
	}
	def := r.defs[a.Name]
	if def == nil {
		return a
	}
	s := r.scopes[def]
	code := &ir.Body{Stms: uses.NeededFor(s.body, a)}
	switch {
	case effects.Only(code, effects.Straight|effects.Slices) && cost.AtMost(cost.Of(code).Work, int64(prim.Library)-1):
		r.emit(def)
	case r.b.TypeOf(a).IsArray() || slices.ContainsFunc(s.around, ir.Is[*ir.If]):
		r.failed = true
		return a
	default:
		r.values[a.Name] = r.load(a, s.around)
	}
	return r.values[a.Name]
}

// load emits the read of a value that the sweeps around it store.
func (r *reader) load(value ir.Atom, around []*ir.Stm) ir.Atom {
	if _, stored := r.stored[value.Name]; !stored {
		array := value
		for _, stm := range slices.Backward(around) {
			size := stm.Exp.(*ir.Sweep).Axis.Size
			result := r.b.Param(r.b.Lookup(value.Name).Hint, ir.ArrayOf(r.b.TypeOf(array), size))
			r.added[stm], array = append(r.added[stm], output{array, result}), result.Atom()
			r.failed = r.failed || r.defs[size.Name] != nil || slices.ContainsFunc(around, func(outer *ir.Stm) bool { return indexOf(outer) == size })
		}
		r.stored[value.Name] = array
	}
	indices := make([]ir.Atom, len(around))
	for d, stm := range around {
		indices[d] = r.values[indexOf(stm).Name]
	}
	return r.b.At(r.stored[value.Name], indices...)
}

func indexOf(sweep *ir.Stm) ir.Atom { return sweep.Exp.(*ir.Sweep).Axis.Index.Atom() }
