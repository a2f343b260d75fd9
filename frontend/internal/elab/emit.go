package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// function is an IR function in the making.
type function struct {
	*program
	context
	b     *ir.Builder
	facts ir.Table[fact] // by local name
	// last is the latest statement's position, which the next often shares.
	last         callSite
	steps        int // expressions evaluated so far, and more for each kernel; see kernelSteps
	callsKernels bool
}

// context is what an expression inherits from those that are being evaluated
// around it, across calls too.
type context struct {
	at       diag.Span
	caller   *callSite
	scope    *scope
	certs    []ir.Name // for every statement of the current body
	attrs    []string  // for the outermost loops and parallel statements
	unsafe   bool
	watched  bool // under #[warn(safety_checks)]
	noinline bool
	repeated bool // in an expensive call that can have no instance
	stream   *stream
	// paddedRows are the leaves of the result that applyPadded is waiting for.
	paddedRows []leafShape
}

// callSite is a link of the chain of calls that are being evaluated in place.
type callSite struct {
	at     diag.Span
	caller *callSite
	pos    source.Pos // made when the first statement needs it
}

// scope stands for an IR body.
type scope struct {
	parent *scope
	proofs map[ir.Name][]ir.Name // the certificates by which a size is not negative
	// closures has the results of expensive calls that return functions.
	closures map[string]value
}

// fact is what is known about a name wherever it is in scope.
type fact struct {
	binder  *ir.Param      // if it has no hint yet
	natural bool           // not negative
	size    ir.Atom        // what keepSizeChecks made it of
	below   ir.Atom        // an index is less than this
	iota    bool           // an i64 array whose elements are their positions
	literal *ir.ArrayConst // an array's definition
}

func (p *program) newFunction() *function {
	return &function{program: p, b: ir.NewBuilder(p.globals), context: context{scope: &scope{}}}
}

func (f *function) restore(c context) { f.context = c }

func position(at diag.Span, caller *callSite) source.Pos {
	var outer source.Pos
	if caller != nil {
		if !caller.pos.Known() {
			caller.pos = position(caller.at, caller.caller)
		}
		outer = caller.pos
	}
	if at.File == nil {
		return outer
	}
	line, column := at.File.LineColumn(at.Start)
	return source.Location{File: at.File.Name, Line: line, Column: column}.CalledFrom(outer)
}

// fact returns a place for the facts about a.
func (f *function) fact(a ir.Atom) *fact {
	if a.Name <= 0 {
		return &fact{natural: f.naturalGlobals[a.Name]}
	}
	return f.facts.At(a.Name)
}

// sizeParam makes a binder for a size of an array that will exist.
func (f *function) sizeParam() ir.Param {
	p := f.b.Param("", ir.Scalar(prim.I64))
	f.fact(p.Atom()).natural = true
	return p
}

// indexParam makes a binder that counts from zero while below bound.
func (f *function) indexParam(hint string, bound ir.Atom) ir.Param {
	p := f.b.Param(hint, ir.Scalar(f.elem(bound)))
	*f.fact(p.Atom()) = fact{natural: true, below: bound}
	return p
}

// certify makes a depend on certs.
func (f *function) certify(a ir.Atom, certs []ir.Name) ir.Atom {
	if len(certs) == 0 {
		return a
	}
	return f.let(f.b.TypeOf(a), &ir.Identity{Value: a}, certs...)
}

func (f *function) dims(a ir.Atom) []ir.Atom { return f.b.TypeOf(a).Shape }
func (f *function) elem(a ir.Atom) prim.Type { return f.b.TypeOf(a).Elem }

// length is the outer size of an array value.
func (f *function) length(v value) ir.Atom { return f.dims(firstAtom(v))[0] }

// emit adds a statement, and returns its results.
func (f *function) emit(results []ir.Param, e ir.Exp, certs ...ir.Name) []ir.Atom {
	if f.repeated {
		f.countRepeated()
	}
	if f.last.at != f.at || f.last.caller != f.caller {
		f.last = callSite{f.at, f.caller, position(f.at, f.caller)}
	}
	stm := &ir.Stm{Exp: e, Results: results, Pos: f.last.pos}
	if len(certs)+len(f.certs) > 0 {
		stm.Certs = slices.Concat(f.certs, certs)
		slices.Sort(stm.Certs)
		stm.Certs = slices.Compact(stm.Certs)
	}
	switch e.(type) { // partial
	case *ir.Sweep, *ir.Scatter, *ir.For, *ir.While:
		stm.Attrs = f.attrs
	case *ir.Assert:
		if f.watched {
			stm.Attrs = []string{watchedCheck}
		}
	case *ir.Call:
		if f.noinline {
			stm.Attrs = []string{"noinline"}
		} else if slices.Contains(f.attrs, "inline") {
			stm.Attrs = []string{"inline"}
		}
	}
	f.steps += ir.Weight(stm) * kernelSteps
	f.b.Emit(stm)
	for i := range results {
		f.fact(results[i].Atom()).binder = &results[i]
	}
	return ir.Atoms(results)
}

func (f *function) let(t ir.Type, e ir.Exp, certs ...ir.Name) ir.Atom {
	return f.emit([]ir.Param{{Name: f.b.Fresh(), Type: t}}, e, certs...)[0]
}

// make is let for a fresh array, which relies on its sizes not being negative.
func (f *function) make(elem prim.Type, dims []ir.Atom, e ir.Exp, certs ...ir.Name) ir.Atom {
	return f.let(ir.Type{Elem: elem, Shape: dims}, e, append(f.proof(dims...), certs...)...)
}

// conform gives a the sizes dims, which the caller knows to be the ones it has.
func (f *function) conform(a ir.Atom, dims []ir.Atom, certs ...ir.Name) ir.Atom {
	t := f.b.TypeOf(a)
	if slices.Equal(t.Shape, dims) {
		return a
	}
	return f.let(ir.Type{Elem: t.Elem, Shape: dims}, &ir.Reshape{Array: a.Name}, certs...)
}

// conformAll gives each atom the sizes of the parameter that receives it.
func (f *function) conformAll(list []ir.Atom, params []ir.Param) []ir.Atom {
	for i, a := range list {
		list[i] = f.conform(a, params[i].Type.Shape)
	}
	return list
}

// check asserts cond, and returns the certificate if there has to be one.
func (f *function) check(cond ir.Atom, message string, values ...ir.Atom) []ir.Name {
	if f.unsafe || cond == ir.Bool(true) {
		return nil
	}
	return []ir.Name{f.let(ir.Scalar(prim.Unit), &ir.Assert{Cond: cond, Message: message, Values: values}).Name}
}

// block is an IR body that has been evaluated but not closed, since what it
// must yield depends on other bodies.
type block struct {
	scope  *scope
	stms   []*ir.Stm
	result value
}

func (f *function) block(eval func() value) *block {
	b := &block{scope: &scope{parent: f.scope}}
	f.extend(b, func() { b.result = eval() })
	return b
}

func (f *function) extend(b *block, emit func()) {
	defer f.restore(f.context)
	f.scope, f.certs = b.scope, nil
	b.stms = append(b.stms, f.b.Collect(emit)...)
}

func (f *function) close(b *block, results func() []ir.Atom) *ir.Body {
	body := &ir.Body{}
	f.extend(b, func() { body.Results = results() })
	body.Stms = b.stms
	return body
}

func (f *function) body(results func() []ir.Atom) *ir.Body {
	return f.close(&block{scope: &scope{parent: f.scope}}, results)
}

// mark returns a name such that all the names made so far are at most it.
func (f *function) mark() ir.Name { return ir.Name(f.b.Names()) }

// finish wraps up the IR function, and adds it to the program.
func (f *function) finish(fun *ir.Fun, body *ir.Body) {
	fun.Body, fun.Names = body, f.b.Names()
	f.out.Funs = append(f.out.Funs, fun)
}
