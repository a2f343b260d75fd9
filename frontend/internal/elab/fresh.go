package elab

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// settleFreshness makes Unique on results the truth. A result that the source
// declares fresh is copied if it is not. Any other result of an instance is
// marked if it is fresh, since a call evaluated in place would have shown that
// too, and the source may consume the result of a function without annotations.
func (p *program) settleFreshness() {
	funs := p.out.FunsByName()
	declared := make([][]bool, len(p.out.Funs))
	called := map[*ir.Fun]bool{}
	for _, target := range p.instances {
		called[target.fun] = true
	}
	for n, fun := range p.out.Funs {
		for i, result := range fun.Results {
			declared[n] = append(declared[n], result.Unique)
			fun.Results[i].Unique = result.Unique || called[fun] && result.Type.IsArray()
		}
	}
	// Callees come first, so only recursion needs more than one round to settle.
	fresh := make([][]bool, len(p.out.Funs))
	for changed := true; changed; {
		changed = false
		for n, fun := range p.out.Funs {
			if !slices.ContainsFunc(fun.Results, func(r ir.Param) bool { return r.Unique }) {
				continue
			}
			fresh[n] = freshResults(fun, funs)
			for i, result := range fun.Results {
				if result.Unique && !fresh[n][i] && !declared[n][i] {
					fun.Results[i].Unique, changed = false, true
				}
			}
		}
	}
	for n, fun := range p.out.Funs {
		for i, result := range fun.Results {
			if result.Unique && !fresh[n][i] {
				copyResult(fun, i)
			}
		}
	}
}

func copyResult(fun *ir.Fun, i int) {
	body := fun.Body
	t := fun.Results[i].Type
	t.Shape = slices.Clone(t.Shape)
	for d, dim := range t.Shape {
		if at := slices.IndexFunc(fun.Results, func(r ir.Param) bool { return r.Name == dim.Name }); at >= 0 {
			t.Shape[d] = body.Results[at]
		}
	}
	fun.Names++
	copied := ir.Param{Name: ir.Name(fun.Names), Type: t}
	body.Stms = append(body.Stms, &ir.Stm{Exp: &ir.Manifest{Array: body.Results[i].Name}, Results: []ir.Param{copied}, Pos: fun.Pos})
	body.Results[i] = copied.Atom()
}

// foreign stands for all the memory that a function does not own.
const foreign ir.Name = 0

// origins tracks whose memory each array of a function may be in.
type origins struct {
	funs     map[string]*ir.Fun
	of       [][]ir.Name // by local name: the arrays that made the memory, sorted
	consumed []bool
}

func freshResults(fun *ir.Fun, funs map[string]*ir.Fun) []bool {
	o := &origins{funs, make([][]ir.Name, fun.Names+1), make([]bool, fun.Names+1)}
	for _, param := range fun.Params {
		if o.of[param.Name] = []ir.Name{foreign}; param.Unique {
			o.own(param)
		}
	}
	o.body(fun.Body)
	users := map[ir.Name]int{foreign: 1}
	for i, a := range fun.Body.Results {
		if fun.Results[i].Type.IsArray() {
			for _, origin := range o.get(a.Name) {
				users[origin]++
			}
		}
	}
	fresh := make([]bool, len(fun.Results))
	for i, a := range fun.Body.Results {
		fresh[i] = !slices.ContainsFunc(o.get(a.Name), func(origin ir.Name) bool { return users[origin] > 1 })
	}
	return fresh
}

func (o *origins) get(name ir.Name) []ir.Name {
	if name < 0 {
		return []ir.Name{foreign}
	}
	return o.of[name]
}

func (o *origins) own(params ...ir.Param) {
	for _, param := range params {
		o.of[param.Name] = []ir.Name{param.Name}
	}
}

func (o *origins) consume(names ...ir.Name) {
	for _, name := range names {
		for _, origin := range o.get(name) {
			o.consumed[origin] = true
		}
	}
}

func union(sets ...[]ir.Name) []ir.Name {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

func (o *origins) body(body *ir.Body) {
	for _, stm := range body.Stms {
		if slices.ContainsFunc(stm.Results, func(r ir.Param) bool { return r.Type.IsArray() }) {
			o.stm(stm)
		}
	}
}

func (o *origins) stm(stm *ir.Stm) {
	results := stm.Results
	view := func(of ir.Name) { o.of[results[0].Name] = o.get(of) }
	o.own(results...)
	switch e := stm.Exp.(type) {
	case *ir.Identity:
		view(e.Value.Name)
	case *ir.Opaque:
		view(e.Value.Name)
	case *ir.Trace:
		view(e.Value.Name)
	case *ir.Index:
		view(e.Array)
	case *ir.FlatIndex:
		view(e.Array)
	case *ir.Rearrange:
		view(e.Array)
	case *ir.Reshape:
		view(e.Array)
	case *ir.Update:
		o.consume(e.Array)
	case *ir.FlatUpdate:
		o.consume(e.Array)
	case *ir.Scatter:
		o.consume(e.Targets[0].Dests...)
	case *ir.If:
		o.body(e.Then)
		o.body(e.Else)
		for i, result := range results {
			o.of[result.Name] = union(o.get(e.Then.Results[i].Name), o.get(e.Else.Results[i].Name))
		}
	case *ir.For:
		o.loop(results, e.Init, e.State, e.Body)
	case *ir.While:
		o.loop(results, e.Init, e.State, e.Body)
	case *ir.Call:
		callee := o.funs[e.Fun]
		shared := []ir.Name{foreign}
		for i, param := range callee.Params {
			if param.Unique {
				o.consume(e.Args[i].Name)
			} else if param.Type.IsArray() {
				shared = union(shared, o.get(e.Args[i].Name))
			}
		}
		for i, result := range results {
			if !callee.Results[i].Unique {
				o.of[result.Name] = shared
			}
		}
	default: // everything else that the elaborator emits makes fresh arrays
	}
}

// loop gives each result the origins that can flow into its state variable. A
// variable that the body consumes shares memory with nothing.
func (o *origins) loop(results []ir.Param, init []ir.Atom, state []ir.Param, body *ir.Body) {
	o.own(state...)
	o.body(body)
	places := map[ir.Name]int{}
	for i, variable := range state {
		places[variable.Name] = i
	}
	for i, result := range results {
		if o.consumed[state[i].Name] {
			o.consume(init[i].Name)
			continue
		}
		if !result.Type.IsArray() {
			continue
		}
		var found []ir.Name
		for pending, next := []int{i}, 0; next < len(pending); next++ {
			from := pending[next]
			found = append(found, o.get(init[from].Name)...)
			for _, origin := range o.get(body.Results[from].Name) {
				if at, isState := places[origin]; !isState {
					found = append(found, origin)
				} else if !slices.Contains(pending, at) {
					pending = append(pending, at)
				}
			}
		}
		o.of[result.Name] = union(found)
	}
}
