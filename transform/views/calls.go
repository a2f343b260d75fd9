package views

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// A function that is passed views gets a version which takes their bases and scalars. One that
// returns views of its parameters or of globals returns their scalars:
//
//	f(s) = if ... then s else f(s[1:])   =>   f(n, base, at) = if ... then (n, at) else f(n-1, base, at+1)

// program makes the versions of functions, as calls ask for them.
type program struct {
	funs    map[string]*ir.Fun
	globals map[ir.Name]ir.Param
	graph   *calls.Graph
	// nestedSites counts the calls of each function that a parallel construct may reach.
	nestedSites map[string]int
	versions    map[string][]*version
	// named has the originals and all versions.
	named map[string]*ir.Fun
}

// version is a function for one kind of arguments. It takes each base with its sizes, and then
// what the junctions of its parameters pass.
type version struct {
	of, fun *ir.Fun
	key     string
	// bases are parameters, each array after its sizes.
	bases           []ir.Param
	params, results junctions
	// isStale is set when a call of the version by itself has changed a junction.
	isStale bool
}

// maxVersions bounds those of one function. Further calls get their arguments rebuilt.
const maxVersions = 8

func newProgram(prog *ir.Program, funs map[string]*ir.Fun, graph *calls.Graph) *program {
	return &program{
		funs: funs, globals: prog.Globals(), graph: graph,
		nestedSites: graph.NestedSites(), versions: map[string][]*version{}, named: maps.Clone(funs),
	}
}

// keepsSignature holds for a function that passes no array, that the run time calls, or that is in a cycle with others.
func (p *program) keepsSignature(fun *ir.Fun) bool {
	node := p.graph.Node(fun.Name)
	return node == nil || node.IsEntry || node.Constant != nil || !passesArrays(fun) ||
		slices.ContainsFunc(node.Callees, func(callee *calls.Node) bool { return callee != node && callee.Height == node.Height })
}

// isZeroOrOne holds for the scalars that are worth a version of a function.
func isZeroOrOne(a ir.Atom) bool { return a.Is(0) || a.Is(1) }

// versionFor returns the version for some arguments, of which those without views are passed
// whole. The base of a view is its position among bases, counted from one.
func (p *program) versionFor(fun *ir.Fun, args []choice, bases []ir.Type) *version {
	key := keyOf(args)
	if i := slices.IndexFunc(p.versions[fun.Name], func(v *version) bool { return v.key == key }); i >= 0 {
		return p.versions[fun.Name][i]
	}
	count := len(p.versions[fun.Name])
	if count >= maxVersions && key != "" {
		return p.versionFor(fun, make([]choice, len(args)), nil)
	}
	v := &version{of: fun, fun: fun, key: key, params: make(junctions, len(fun.Params)), results: make(junctions, len(fun.Results))}
	if count > 0 {
		v.fun = new(*fun)
		v.fun.Name = transform.UnusedName(fun.Name+strconv.Itoa(count), p.named)
		p.named[v.fun.Name] = fun
	}
	p.versions[fun.Name] = append(p.versions[fun.Name], v)
	if key != "" || mayHaveWork(fun.Body, p.funs) || !p.keepsSignature(fun) && ir.HasArray(fun.Results) {
		p.make(v, args, bases)
	}
	return v
}

func keyOf(args []choice) (key string) {
	for i, c := range args {
		for _, v := range c.views {
			key += fmt.Sprint(i, len(c.certs) > 0, v.withScalars(func(a ir.Atom) ir.Atom {
				if isZeroOrOne(a) {
					return a
				}
				return ir.Atom{}
			}))
		}
	}
	return key
}

// make rewrites the function's body until its calls of itself bring no new views.
func (p *program) make(v *version, args []choice, bases []ir.Type) {
	fun, b := v.of, ir.BuilderFor(v.of, p.globals)
	node, isFixed := p.graph.Node(fun.Name), p.keepsSignature(fun)
	r := newRewriter(b, fun, surveyOf(fun.Body, p.funs, !isFixed, isFixed || node.Recursive), p.funs)
	r.program, r.self, r.isRepeated, r.open = p, v, node != nil && len(node.Sites) > 0, fun.Body
	if p.nestedSites[fun.Name] > 0 {
		r.enter(fun.Body)
	}
	v.takeViews(b, args, bases)
	if !isFixed {
		r.sameSize = sameSizes(node)
		v.returnViews(r)
	}
	rewritten := *v.fun
	for v.isStale = true; v.isStale; {
		v.isStale, r.changed = false, v.key != ""
		params, given := r.receiveAll(v.params, fun.Params)
		rewritten.Params = slices.Concat(v.bases, params)
		rewritten.Body = b.Body(func() []ir.Atom {
			r.defineAll(v.params, fun.Params, given, nil)
			r.poolLiterals(fun.Body)
			r.statements(fun.Body)
			choices := r.describeAll(v.results, fun.Body.Results)
			changed := v.results.admit(choices)
			v.results.dropPointless()
			v.isStale = v.isStale || changed && node.Recursive
			return r.sendAll(v.results, fun.Body.Results, choices)
		})
	}
	if r.changed || v.results.any() {
		rewritten.Results, _ = r.receiveAll(v.results, fun.Results)
		whole := list.Filter(v.results, func(j *junction) bool { return j == nil })
		for i := len(whole); i < len(rewritten.Results); i++ {
			rewritten.Results[i].Unique = rewritten.Results[i].IsArray() // the own array of a junction
		}
		rewritten.Names = b.Names()
		v.fun = &rewritten
	}
}

// sameSizes finds the parameters that all calls give the value of an earlier one. Each array has
// sizes of its own in a signature, so that is how a reshape to another's is known to move nothing.
func sameSizes(node *calls.Node) map[ir.Atom]ir.Atom {
	same, params := map[ir.Atom]ir.Atom{}, node.Fun.Params
	for _, array := range params {
		for _, size := range array.Type.Shape {
			i := ir.Position(params, size.Name)
			for k := 0; k < i && !same[size].IsVar(); k++ {
				if list.All(node.Sites, func(site *ir.Stm) bool { args := site.Exp.(*ir.Call).Args; return args[k] == args[i] }) {
					same[size] = params[k].Atom()
				}
			}
		}
	}
	return same
}

// takeViews declares the bases, and gives a junction to each parameter that is passed views.
func (v *version) takeViews(b *ir.Builder, args []choice, bases []ir.Type) {
	for _, t := range bases {
		sizes := b.Like(slices.Repeat([]ir.Atom{ir.Int(0)}, t.Rank()))
		v.bases = append(append(v.bases, sizes...), b.Param("", ir.Type{Elem: t.Elem, Shape: ir.Atoms(sizes)}))
	}
	isLocal := func(array ir.Name) bool { return array > 0 && !ir.Binds(v.bases, array) }
	for i, c := range args {
		if len(c.views) > 0 {
			v.params[i] = &junction{elem: v.of.Params[i].Type.Elem, isLocal: isLocal, isFixed: isZeroOrOne}
			v.params.admitAt(i, v.withBases(c))
		}
	}
}

// withBases replaces the positions of bases by the version's parameters.
func (v *version) withBases(c choice) choice {
	arrays := list.Filter(v.bases, ir.Param.IsArray)
	return c.rebased(func(position ir.Name) ir.Name { return arrays[position-1].Name })
}

func (c choice) rebased(change func(ir.Name) ir.Name) choice {
	c.views = slices.Clone(c.views)
	for i, v := range c.views {
		if v.source == stored {
			c.views[i].base = change(v.base)
		}
	}
	return c
}

// returnViews gives a junction to each result that may be a view of what the caller can still name.
func (v *version) returnViews(r *rewriter) {
	isLocal := func(array ir.Name) bool {
		at := ir.Position(v.of.Params, array)
		return array > 0 && !ir.Binds(v.bases, array) && (at < 0 || v.of.Params[at].Unique || v.params[at] != nil)
	}
	for i, result := range v.of.Results {
		if value := v.of.Body.Results[i]; !result.Unique && value.IsVar() && r.selects(r.b.Lookup(value.Name)) {
			v.results[i] = &junction{elem: result.Type.Elem, isLocal: isLocal, isFixed: isZeroOrOne, isUnique: true}
			v.results[i].padding = r.paddingFor(r.b.Lookup(value.Name))
		}
	}
}

func (r *rewriter) call(stm *ir.Stm, e *ir.Call) {
	callee := r.funs[e.Fun]
	if r.program == nil || r.program.keepsSignature(callee) {
		r.keep(stm)
		r.defineAll(make(junctions, len(stm.Results)), stm.Results, nil, nil)
		return
	}
	v, bases := r.self, ir.Atoms(r.self.bases)
	var given []choice
	if callee == v.of {
		given = r.describeAll(v.params, e.Args)
		v.isStale = v.params.admit(given) || v.isStale
	} else {
		v, bases, given = r.chooseVersion(callee, e.Args)
	}
	args := append(bases, r.sendAll(v.params, e.Args, given)...)
	results, choices := r.receiveAll(v.results, stm.Results)
	if len(results) > 0 {
		r.b.Emit(stm.Binding(results, &ir.Call{Fun: v.fun.Name, Args: args}))
	}
	params, _ := r.receiveAll(v.params, callee.Params)
	params = slices.Concat(v.bases, params)
	for i, j := range v.results {
		if j == nil {
			continue
		}
		for k, a := range j.cases {
			if a.base > 0 {
				choices[i].views[k].base = args[ir.Position(params, a.base)].Name
			}
		}
		choices[i] = r.traced(choices[i], nowhere)
	}
	r.changed = r.changed || v.key != "" || v.fun.Name != e.Fun
	r.defineAll(v.results, stm.Results, choices, stm.Certs)
}

// chooseVersion returns a version of a function for some arguments, the values of its bases, and
// the choices that its junctions are to pass.
func (r *rewriter) chooseVersion(callee *ir.Fun, args []ir.Atom) (v *version, bases []ir.Atom, given []choice) {
	var arrays []ir.Name
	var types []ir.Type
	position := func(array ir.Name) ir.Name {
		if !slices.Contains(arrays, array) {
			arrays, types = append(arrays, array), append(types, r.b.Lookup(array).Type)
		}
		return ir.Name(1 + slices.Index(arrays, array))
	}
	given = make([]choice, len(args))
	for i, arg := range args {
		if r.passesViews(callee, i, arg.Name) {
			given[i] = r.describe(arg.Name, nowhere).rebased(position)
		}
	}
	if v = r.program.versionFor(callee, given, types); v.key == "" {
		return v, nil, nil
	}
	for i, array := range arrays {
		bases = append(append(bases, types[i].Shape...), ir.Var(array))
	}
	for i, c := range given {
		given[i] = v.withBases(c)
	}
	return v, bases, given
}

// passesViews reports whether an argument is better passed as views: if it would be copied
// otherwise, or the callee may pass parts of it to itself.
func (r *rewriter) passesViews(callee *ir.Fun, i int, arg ir.Name) bool {
	if p := callee.Params[i]; !p.IsArray() || p.Unique || p.Type.Elem == prim.Unit {
		return false
	}
	_, contiguous := r.isContiguous(arg)
	return !contiguous || r.program.passesItselfParts(callee, i)
}

// passesItselfParts reports whether a function calls itself with another array for parameter i.
func (p *program) passesItselfParts(fun *ir.Fun, i int) bool {
	return p.graph.Node(fun.Name).Recursive && ir.Any(fun.Body, func(stm *ir.Stm) bool {
		call, ok := stm.Exp.(*ir.Call)
		return ok && call.Fun == fun.Name && call.Args[i].Name != fun.Params[i].Name
	})
}
