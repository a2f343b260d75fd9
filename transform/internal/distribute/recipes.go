package distribute

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/ir"
)

// A Recipe is thread code for values that vary. An index has no statements.
type Recipe struct {
	Stms []*ir.Stm
	// pending marks code that is too dear to replay, and that no kernel has run yet.
	pending bool
	// local marks an array that the nest has made, and so may also consume.
	local bool
	free  []ir.Name
	// cost counts the statements that a replay takes, and order is that of definition.
	cost, order int
}

// Distributor holds the recipes of one function. A name without one is in scope on the host.
type Distributor struct {
	b       *ir.Builder
	funs    map[string]*ir.Fun
	recipes map[ir.Name]*Recipe
	clock   int
	// consumedLater is set while a statement is split off ahead of one that consumes an array.
	consumedLater bool
}

// New returns a distributor that emits through b, and looks callees up in funs.
func New(b *ir.Builder, funs map[string]*ir.Fun) *Distributor {
	return &Distributor{b: b, funs: funs, recipes: map[ir.Name]*Recipe{}}
}

// Varies reports whether a name differs between points.
func (d *Distributor) Varies(name ir.Name) bool { return d.recipes[name] != nil }

// AnyVaries reports whether one of the atoms does.
func (d *Distributor) AnyVaries(atoms ...ir.Atom) bool {
	return slices.ContainsFunc(atoms, func(a ir.Atom) bool { return d.Varies(a.Name) })
}

// RecipeOf returns the recipe of a name that varies, or nil.
func (d *Distributor) RecipeOf(name ir.Name) *Recipe { return d.recipes[name] }

// Renames returns the statement by which an array is another, perhaps in a new shape, or nil.
func (d *Distributor) Renames(array ir.Name) *ir.Stm {
	if r := d.recipes[array]; r != nil && !r.pending && len(r.Stms) == 1 && (ir.Is[*ir.Identity](r.Stms[0]) || ir.Is[*ir.Reshape](r.Stms[0])) {
		return r.Stms[0]
	}
	return nil
}

// Pin makes a name vary that needs no code, such as an index.
func (d *Distributor) Pin(name ir.Name) { d.recipes[name] = &Recipe{} }

// Forget says that the host has a name from now on.
func (d *Distributor) Forget(name ir.Name) { delete(d.recipes, name) }

// Shadow lets a name be defined anew, until the function that it returns is called.
func (d *Distributor) Shadow(name ir.Name) (restore func()) {
	old := d.recipes[name]
	return func() { d.recipes[name] = old }
}

// NewRecipe returns the recipe that build emits, for use in place of an index.
func (d *Distributor) NewRecipe(build func()) *Recipe { return d.recipe(d.b.Collect(build)...) }

func (d *Distributor) recipe(stms ...*ir.Stm) *Recipe {
	d.clock++
	return &Recipe{Stms: stms, free: ir.Free(&ir.Body{Stms: stms}), local: true, cost: 1, order: d.clock}
}

// Define says that every kernel gets p by running what build emits, whose last statement binds it.
func (d *Distributor) Define(p ir.Param, build func()) {
	r := d.NewRecipe(build)
	if old := d.recipes[p.Name]; old != nil {
		r.order = old.order
	}
	d.recipes[p.Name] = r
}

// Postpone says that the next kernel to need any of params gets them by running what build emits.
func (d *Distributor) Postpone(params []ir.Param, build func()) {
	r := d.NewRecipe(build)
	r.pending = true
	ir.Record(d.recipes, params, r)
}

// needed returns the recipes that these names depend on, each after those that it needs, and
// otherwise in the source's order. indices supplies any recipes for pinned names.
func (d *Distributor) needed(names []ir.Name, indices func(ir.Name) *Recipe) []*Recipe {
	var all []*Recipe
	seen := map[*Recipe]bool{}
	var visit func(r *Recipe)
	visitAll := func(names []ir.Name) {
		for _, name := range names {
			if r := d.recipes[name]; r != nil && r.Stms == nil && indices != nil {
				visit(indices(name))
			} else {
				visit(r)
			}
		}
	}
	visit = func(r *Recipe) {
		if r != nil && !seen[r] {
			seen[r] = true
			visitAll(r.free)
			all = append(all, r)
		}
	}
	visitAll(names)
	inSourceOrder := slices.SortedStableFunc(slices.Values(all), func(x, y *Recipe) int { return cmp.Compare(x.order, y.order) })
	all, seen = nil, map[*Recipe]bool{}
	for _, r := range inSourceOrder {
		visit(r)
	}
	return all
}

// IsPending reports whether a value needs code that no kernel has run yet.
func (d *Distributor) IsPending(value ir.Atom) bool {
	return slices.ContainsFunc(d.needed([]ir.Name{value.Name}, nil), func(r *Recipe) bool { return r.pending })
}

// Point returns body after the code that gets a thread the varying values which it uses.
// indices, which may be nil, supplies any recipes for pinned names. The thread takes a copy of
// each array that it has Borrowed, except for those that it owns.
func (d *Distributor) Point(body *ir.Body, indices func(ir.Name) *Recipe, owned ...ir.Name) *ir.Body {
	recipes := d.needed(ir.Free(body), indices)
	borrowed := slices.DeleteFunc(d.consumedFromOutside(recipes), func(array ir.Name) bool { return slices.Contains(owned, array) })
	point := &ir.Body{Results: body.Results}
	for _, r := range recipes {
		point.Stms = append(point.Stms, r.Stms...)
		if last := len(point.Stms) - 1; r.Stms != nil && slices.Contains(borrowed, point.Stms[last].Results[0].Name) {
			point.Stms = append(point.Stms[:last], d.withCopy(point.Stms[last])...)
		}
	}
	point.Stms = append(point.Stms, body.Stms...)
	return point
}

// Borrowed returns the arrays that the pending code for a body consumes but has not made.
func (d *Distributor) Borrowed(body *ir.Body) []ir.Name {
	return d.consumedFromOutside(d.needed(ir.Free(body), nil))
}

func (d *Distributor) consumedFromOutside(recipes []*Recipe) []ir.Name {
	var code ir.Body
	own := map[*Recipe]bool{}
	isOwnArray := func(name ir.Name) bool { return own[d.recipes[name]] && d.b.Lookup(name).Type.IsArray() }
	for _, r := range recipes {
		if own[r] = r.pending || slices.ContainsFunc(r.free, isOwnArray); own[r] {
			code.Stms = append(code.Stms, r.Stms...)
		}
	}
	return alias.Consumed(&code, d.funs)
}

// withCopy returns statements that bind the result of stm to a copy of its array.
func (d *Distributor) withCopy(stm *ir.Stm) []*ir.Stm {
	original := stm.Binding([]ir.Param{d.b.Param("", stm.Results[0].Type)}, stm.Exp)
	return []*ir.Stm{original, {Exp: &ir.Manifest{Array: original.Results[0].Name}, Results: stm.Results, Pos: stm.Pos}}
}
