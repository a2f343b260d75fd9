package simplify

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform"
)

// Dead code is dropped with its checks, so it must be dropped whether or not a function is
// inlined. Each call therefore goes to a version of its function that has only the results
// which that call uses, and only the parameters which those need:
//
//	f(a, b) = (a + 1, xs[b]);  x, _ = f(p, q)    =>    f(a) = a + 1;  x = f(p)
//
// The same goes for the globals of a constant.

// BeforeTrimming is like Fun, for a function whose calls [Trim] will see. The checks on an
// argument stay with that argument, so that they can go with it.
func BeforeTrimming(ctx *transform.Context, fun *ir.Fun, funs map[string]*ir.Fun, globals map[ir.Name]ir.Param, isCalled bool) *ir.Fun {
	f := &function{ctx: ctx, Fun: *fun, funs: funs, globals: globals, keepsArgumentChecks: true, precedesFusion: true, isCalled: isCalled, mayBeInlined: isCalled}
	// Dead code goes first, or a check in it could take the place of an equal one that never runs.
	f.Body = newCollector(f).run()
	f.isUntrimmed = effects.Any(f.Body, effects.Calls)
	return f.simplified(fun)
}

type trimmer struct {
	funs    map[string]*ir.Fun
	globals map[ir.Name]ir.Param
	// needs says, for each result of a function, which parameters it needs.
	needs map[string][][]bool
	// versions are those of each function, in order of first use.
	versions map[string][]*version
	pending  []*version
}

// version is a function with only some of its results and parameters.
type version struct {
	of              *ir.Fun
	results, params []bool
	fun             *ir.Fun
}

// Trim returns a program without unused results and parameters, and without the functions
// and constants that no entry point reaches.
func Trim(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	t := &trimmer{funs: prog.FunsByName(), globals: prog.Globals(), needs: map[string][][]bool{}, versions: map[string][]*version{}}
	t.summarise(calls.Of(prog))
	for _, entry := range prog.Entries {
		fun := t.funs[entry.Fun]
		t.add(fun, allKept(len(fun.Results)), allKept(len(fun.Params)))
	}
	out, read := &ir.Program{Stage: prog.Stage, Entries: prog.Entries}, map[ir.Name]bool{}
	reads := ir.Walker{OnUse: func(name ir.Name) { read[name] = name < 0 }}
	t.finish(&reads)
	for _, constant := range slices.Backward(prog.Constants) {
		keep := make([]bool, len(constant.Globals))
		for i, global := range slices.Backward(constant.Globals) {
			if keep[i] = read[global.Name]; keep[i] {
				reads.Param(global)
			}
		}
		if slices.Contains(keep, true) {
			out.Constants = append(out.Constants, &ir.Constant{Fun: t.versionFor(constant.Fun, keep).fun.Name, Globals: ir.Kept(constant.Globals, keep)})
			t.finish(&reads)
		}
	}
	slices.Reverse(out.Constants)
	for _, fun := range prog.Funs {
		for _, v := range t.versions[fun.Name] {
			out.Funs = append(out.Funs, v.fun)
		}
	}
	funs := out.FunsByName()
	return ctx.EachFun(out, func(fun *ir.Fun) (*ir.Fun, error) {
		if fun.Body == t.funs[fun.Name].Body {
			return fun, nil
		}
		return Fun(ctx, fun, funs, t.globals), nil
	})
}

// summarise fills in needs. A recursive function starts from needing nothing, so that a
// parameter which is only passed on to itself stays unused.
func (t *trimmer) summarise(graph *calls.Graph) {
	for _, node := range graph.BottomUp {
		t.needs[node.Fun.Name] = slices.Repeat([][]bool{make([]bool, len(node.Fun.Params))}, len(node.Fun.Results))
	}
	for again := true; again; {
		again = false
		for _, node := range graph.BottomUp {
			if len(node.Sites) == 0 {
				continue
			}
			c, needs := t.collectorFor(node.Fun), t.needs[node.Fun.Name]
			for i := range needs {
				now := c.paramsNeededFor(i)
				needs[i], again = now, again || node.Recursive && !slices.Equal(needs[i], now)
			}
		}
	}
}

func (t *trimmer) collectorFor(fun *ir.Fun) *collector {
	c := newCollector(&function{Fun: *fun, funs: t.funs, globals: t.globals})
	c.trimmer = t
	return c
}

func (c *collector) paramsNeededFor(result int) []bool {
	c.mark(append([]ir.Atom{c.Body.Results[result]}, c.Results[result].Type.Shape...)...)
	for _, param := range c.Params {
		if c.sites.At(param.Name).uses > 0 {
			c.needs.Type(param.Type)
		}
	}
	return c.used(c.Params)
}

// call returns a call that yields only some of its results.
func (t *trimmer) call(stm *ir.Stm, e *ir.Call, keep []bool) *ir.Stm {
	v := t.versionFor(e.Fun, keep)
	if v.fun.Name == e.Fun && !slices.Contains(keep, false) && !slices.Contains(v.params, false) {
		return stm
	}
	return stm.Binding(ir.Kept(stm.Results, keep), &ir.Call{Fun: v.fun.Name, Args: ir.Kept(e.Args, v.params)})
}

func (t *trimmer) versionFor(name string, results []bool) *version {
	if i := slices.IndexFunc(t.versions[name], func(v *version) bool { return slices.Equal(v.results, results) }); i >= 0 {
		return t.versions[name][i]
	}
	fun := t.funs[name]
	params := make([]bool, len(fun.Params))
	for _, needs := range ir.Kept(t.needs[name], results) {
		for i, needed := range needs {
			params[i] = params[i] || needed
		}
	}
	return t.add(fun, results, params)
}

// maxVersions bounds those of one function, which a chain of calls could double at each link.
const maxVersions = 1024

// add names a new version, and leaves its body to finish.
func (t *trimmer) add(fun *ir.Fun, results, params []bool) *version {
	v := &version{of: fun, results: results, params: params, fun: new(*fun)}
	switch count := len(t.versions[fun.Name]); {
	case count == maxVersions:
		panic(&transform.Unsupported{What: fmt.Sprintf("a function whose callers use its results in more than %d combinations", maxVersions), Pos: fun.Pos})
	case count > 0:
		v.fun.Name = transform.UnusedName(fun.Name+strconv.Itoa(count), t.funs)
		t.funs[v.fun.Name] = fun
	}
	t.versions[fun.Name], t.pending = append(t.versions[fun.Name], v), append(t.pending, v)
	return v
}

// finish trims the pending versions and all that they call, and shows each to a walker.
func (t *trimmer) finish(w *ir.Walker) {
	for len(t.pending) > 0 {
		v := t.pending[0]
		t.pending = t.pending[1:]
		v.fun.Params, v.fun.Results, v.fun.Body = ir.Kept(v.of.Params, v.params), ir.Kept(v.of.Results, v.results), v.of.Body.Keeping(v.results)
		// Any other function is as its simplification left it, without dead code.
		if v.fun.Body != v.of.Body || len(t.globals) > 0 || effects.Any(v.fun, effects.Calls) {
			v.fun.Body = t.collectorFor(v.fun).run()
			w.Fun(v.fun)
		}
	}
}
