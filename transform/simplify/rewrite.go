package simplify

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/ranges"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// variable is what the rewriter knows of a name in scope.
type variable struct {
	param *ir.Param
	// def is the statement that binds it, as rewritten.
	def *ir.Stm
	// depth counts the bodies around its binder.
	depth int32
	// isPerPoint is set if it is bound in a parallel construct, or in a thread's function.
	isPerPoint bool
	// If it is forwarded, its users take value instead, and certs with it. If it
	// is also stillBound, it has a statement that a body can yield.
	forwarded, stillBound bool
	value                 ir.Atom
	certs                 []ir.Name
}

// rewriter applies the rules, in one walk down a function.
//
// A rule gets a statement whose operands are up to date. If it applies, it deals
// with all the results, by replace or forward, and returns true.
type rewriter struct {
	*function
	locals     ir.Table[variable]
	globalVars map[ir.Name]*variable
	depth      int32
	pos        source.Pos
	// visited counts statements, which measures those with bodies.
	visited int
	// kernels counts those around the open body.
	kernels int
	loops   loops
	// evaluating is set while cancelTerms writes out its result.
	evaluating bool

	// operands brings all but the bodies of an expression up to date, and
	// gathers in certs what the forwarded operands bring with them.
	operands ir.Mapper
	certs    []ir.Name
	// bodies rewrites those of the innermost parallel construct.
	bodies    ir.Mapper
	construct ir.Parallel

	available expressions
	ranges    *ranges.Facts
	// unprovable has the assertions that a later round need not try, unless they change.
	unprovable map[*ir.Stm]bool

	// See fork.go. A fork finds the names up to shared in its host's locals, and keeps later ones in its own.
	host   *rewriter
	shared ir.Name
	forks  map[*ir.Stm]*fork
	// lifting has the first result of each sweep that the host must not pass over.
	lifting map[ir.Name]bool
}

// loops has the depths of the bodies of two open loops. A depth is zero where there is no such loop.
type loops struct {
	innermost int32
	// aroundParallel is the innermost with an open parallel construct inside it.
	aroundParallel int32
}

func newRewriter(f *function, known *ranges.Facts) *rewriter {
	r := &rewriter{function: f, ranges: known, globalVars: map[ir.Name]*variable{}, unprovable: map[*ir.Stm]bool{}, lifting: map[ir.Name]bool{}}
	r.operands = ir.Mapper{
		OnAtom: r.operand,
		OnUse:  func(name ir.Name) ir.Name { return r.operand(ir.Var(name)).Name },
		OnBody: func(body *ir.Body) *ir.Body { return body },
	}
	r.bodies = ir.Mapper{OnOperator: r.operator, OnBody: r.parallelBody}
	return r
}

func (r *rewriter) run() *ir.Body {
	r.locals.Clear()
	r.forks, r.available = map[*ir.Stm]*fork{}, expressions{byHash: r.available.byHash}
	return r.joined(r.body(r.Body, r.Results, func() {
		r.bindAll(r.Params, nil)
		r.assumeArrays(r.Params)
	}))
}

func (r *rewriter) lookup(name ir.Name) *variable {
	switch {
	case name < 0:
	case r.host == nil:
		return r.locals.At(name)
	case name <= r.shared:
		return r.host.locals.At(name)
	default:
		return r.locals.At(name - r.shared)
	}
	v := r.globalVars[name]
	if v == nil {
		v = &variable{param: new(r.globals[name])}
		r.globalVars[name] = v
	}
	return v
}

func (r *rewriter) typeOf(a ir.Atom) ir.Type {
	if !a.IsVar() {
		return ir.Scalar(a.Const.Type)
	}
	return r.lookup(a.Name).param.Type
}

func (r *rewriter) shapeOf(array ir.Name) []ir.Atom { return r.lookup(array).param.Type.Shape }

// definition returns the statement that binds a name, if its expression is an E.
func definition[E ir.Exp](r *rewriter, name ir.Name) (exp E, def *ir.Stm) {
	if name > 0 {
		if def := r.lookup(name).def; def != nil {
			if exp, ok := def.Exp.(E); ok {
				return exp, def
			}
		}
	}
	return exp, nil
}

// inScope reports whether an atom from a body that was just left is usable here.
func (r *rewriter) inScope(a ir.Atom) bool { return a.Name <= 0 || r.lookup(a.Name).depth <= r.depth }

func (r *rewriter) isPerPoint() bool { return r.construct.Body != nil || r.PerThread }

// bindAll brings into scope the results of a statement, or parameters if that is nil.
func (r *rewriter) bindAll(params []ir.Param, def *ir.Stm) {
	for i := range params {
		*r.lookup(params[i].Name) = variable{param: &params[i], def: def, depth: r.depth, isPerPoint: r.isPerPoint()}
	}
	if def == nil {
		r.ranges.Bind(params, nil)
	} else {
		r.ranges.Bind(params, def.Exp)
	}
}

// bindIndex brings into scope an index that counts up to size.
func (r *rewriter) bindIndex(index *ir.Param, size ir.Atom) {
	*r.lookup(index.Name) = variable{param: index, depth: r.depth, isPerPoint: r.isPerPoint()}
	r.ranges.BindIndex(*index, size)
}

// assumeArrays is for arrays that the open scope has or is making.
func (r *rewriter) assumeArrays(arrays []ir.Param) {
	for _, p := range arrays {
		r.ranges.AssumeArray(p.Type.Elem, p.Type.Shape...)
	}
}

// resolved returns what stands for an atom, without its certificates.
func (r *rewriter) resolved(a ir.Atom) ir.Atom {
	if a.Name > 0 {
		if v := r.lookup(a.Name); v.forwarded {
			return v.value
		}
	}
	return a
}

func (r *rewriter) operand(a ir.Atom) ir.Atom {
	if a.Name > 0 {
		if v := r.lookup(a.Name); v.forwarded {
			r.certs = list.AppendNew(r.certs, v.certs...)
			return v.value
		}
	}
	return a
}

func union(certs, more []ir.Name) []ir.Name {
	if len(certs) == 0 {
		return more
	}
	return list.AppendNew(slices.Clip(certs), more...)
}

// without returns the certificates that the statement does not already have.
func without(certs []ir.Name, stm *ir.Stm) []ir.Name {
	if stm == nil || len(stm.Certs) == 0 || len(certs) == 0 {
		return certs
	}
	return list.Without(certs, stm.Certs...)
}

// upToDate replaces the forwarded names in a statement, outside its bodies.
func (r *rewriter) upToDate(stm *ir.Stm) *ir.Stm {
	if call, ok := stm.Exp.(*ir.Call); ok && r.keepsArgumentChecks {
		callee := r.funs[call.Fun]
		if args := r.yield(call.Args, slices.Concat(callee.Params, callee.Results)); !slices.Equal(args, call.Args) {
			stm = withExp(stm, &ir.Call{Fun: call.Fun, Args: args})
		}
	}
	r.certs = r.certs[:0]
	for _, cert := range stm.Certs {
		if a := r.operand(ir.Var(cert)); a.IsVar() {
			r.certs = list.AppendNew(r.certs, a.Name)
		}
	}
	exp, results := stm.Exp, r.operands.ParamList(stm.Results)
	if _, calls := exp.(*ir.Call); !calls || !r.keepsArgumentChecks {
		exp = r.operands.Exp(exp)
	}
	certs := stm.Certs
	if !slices.Equal(certs, r.certs) {
		certs = slices.Clone(r.certs)
	} else if exp == stm.Exp && (len(results) == 0 || &results[0] == &stm.Results[0]) {
		return stm
	}
	return &ir.Stm{Certs: certs, Exp: exp, Results: results, Attrs: stm.Attrs, Pos: stm.Pos}
}

// stm rewrites a statement, and appends what becomes of it to the open body.
func (r *rewriter) stm(stm *ir.Stm) {
	r.visited++
	r.pos = stm.Pos
	stm = r.upToDate(stm)
	if effects.HasBodies(stm.Exp) {
		r.compound(stm)
	} else if _, contributes := stm.Exp.(*ir.Contribute); contributes {
		r.keep(withExp(stm, r.bodies.Exp(stm.Exp)))
	} else if !r.applyRules(stm) {
		r.emit(stm)
	}
}

func (r *rewriter) applyRules(stm *ir.Stm) bool {
	switch e := stm.Exp.(type) { // partial
	case *ir.Identity:
		return r.propagateCopy(stm, e)
	case *ir.Apply:
		return r.passCertificatesOn(stm) || r.rewriteApply(stm, e)
	case *ir.Convert:
		return r.passCertificatesOn(stm) || r.foldCast(stm, e.Value, prim.Convert) || r.skipConversion(stm, e)
	case *ir.Bitcast:
		return r.passCertificatesOn(stm) || r.foldCast(stm, e.Value, prim.Bitcast)
	case *ir.Assert:
		return r.dropTrueAssertion(stm, e) || r.dropProvedConditions(stm, e) || !r.placed && r.checkOnlyFirstFailure(stm, e)
	}
	return !r.placed && r.applyArrayRules(stm)
}

func (r *rewriter) applyArrayRules(stm *ir.Stm) bool {
	switch e := stm.Exp.(type) { // partial
	case *ir.Index:
		return r.rewriteIndex(stm, e)
	case *ir.Update:
		return r.dropIdleUpdate(stm, e)
	case *ir.Rearrange:
		return r.dropIdleRearrange(stm, e) || r.joinRearranges(stm, e) || r.refillInNewShape(stm, e.Array)
	case *ir.Reshape:
		return r.dropIdleReshape(stm, e) || r.joinReshapes(stm, e) || r.refillInNewShape(stm, e.Array)
	case *ir.Manifest:
		return e.Order == nil && (r.dropCopy(stm, e) || r.remakeInsteadOfCopy(stm, e))
	case *ir.ArrayLit:
		return r.replicateEqualRows(stm, e) || r.packConstantRows(stm, e)
	case *ir.Replicate:
		return r.joinReplicates(stm, e)
	case *ir.Concat:
		return r.copyLoneOperand(stm, e) || r.flattenConcat(stm, e)
	}
	return false
}

func (r *rewriter) compound(stm *ir.Stm) {
	before := r.visited
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		stm = r.branch(stm, e)
	case *ir.For:
		stm = r.forLoop(stm, e)
	case *ir.While:
		stm = r.whileLoop(stm, e)
	default:
		stm = r.parallel(stm)
	}
	switch {
	case stm == nil:
	case r.visited-before <= maxSharedSize:
		r.emit(stm)
	default:
		r.keep(stm)
	}
}

// emit appends a statement that no rule applies to, unless it repeats another.
func (r *rewriter) emit(stm *ir.Stm) {
	if !r.shareRepeated(stm) {
		r.keep(stm)
	}
}

func (r *rewriter) keep(stm *ir.Stm) {
	r.bindAll(stm.Results, stm)
	r.out = append(r.out, stm)
}

// maxCertificates bounds what a forwarded name carries. More are joined into one,
// or a long chain of checked operations would take quadratic time and space.
const maxCertificates = 6

// forward makes the users of a result take another value, under certificates.
func (r *rewriter) forward(result *ir.Param, value ir.Atom, certs []ir.Name) bool {
	if value.Name > 0 && value.Name != result.Name {
		if v := r.lookup(value.Name); v.forwarded {
			value, certs = v.value, union(certs, v.certs)
		}
		if value.Name > 0 {
			certs = without(certs, r.lookup(value.Name).def)
		}
	}
	if len(certs) > maxCertificates {
		certs = []ir.Name{r.certified(ir.UnitAtom(), certs).Name}
	}
	v := r.lookup(result.Name)
	if value.Name != result.Name {
		*v = variable{param: result, depth: r.depth}
	}
	v.forwarded, v.value, v.certs = true, value, certs
	return true
}

// certified binds a new name to a value under certificates.
func (r *rewriter) certified(value ir.Atom, certs []ir.Name) ir.Atom {
	result := ir.Param{Name: r.fresh(), Type: r.typeOf(value)}
	if result.Type.IsArray() {
		result.Home = r.lookup(value.Name).param.Home
	}
	r.keep(&ir.Stm{Certs: certs, Exp: &ir.Identity{Value: value}, Results: []ir.Param{result}, Pos: r.pos})
	return result.Atom()
}

// become forwards the one result of a statement. It also inherits the
// certificates of the definitions that the rule looked through.
func (r *rewriter) become(stm *ir.Stm, value ir.Atom, through ...*ir.Stm) bool {
	return r.forward(&stm.Results[0], value, certsOf(stm, through))
}

// replace is like become, but gives the statement another expression.
func (r *rewriter) replace(stm *ir.Stm, exp ir.Exp, through ...*ir.Stm) bool {
	certs := certsOf(stm, through)
	if len(through) > 0 && len(certs) > maxCertificates {
		certs = []ir.Name{r.certified(ir.UnitAtom(), certs).Name}
	}
	r.stm(&ir.Stm{Certs: certs, Exp: exp, Results: stm.Results, Attrs: stm.Attrs, Pos: stm.Pos})
	return true
}

func certsOf(stm *ir.Stm, through []*ir.Stm) []ir.Name {
	certs := stm.Certs
	for _, def := range through {
		certs = union(certs, def.Certs)
	}
	return certs
}

// let adds a statement for a rule. The result may be forwarded at once, so it is
// only good as an operand of another new statement, or to be forwarded to.
func (r *rewriter) let(t ir.Type, exp ir.Exp, certs []ir.Name) ir.Atom {
	result := ir.Param{Name: r.fresh(), Type: t}
	r.stm(&ir.Stm{Certs: certs, Exp: exp, Results: []ir.Param{result}, Pos: r.pos})
	return result.Atom()
}

func (r *rewriter) apply(op prim.Op, t prim.Type, args ...ir.Atom) ir.Atom {
	return r.let(ir.Scalar(op.Result(t)), &ir.Apply{Op: op, Type: t, Args: args}, nil)
}

// propagateCopy forwards an Identity. One with certificates stays for the sake of
// bodies that yield it, and is dead code otherwise.
func (r *rewriter) propagateCopy(stm *ir.Stm, e *ir.Identity) bool {
	if len(stm.Certs) > maxCertificates && stm.Results[0].Type.Elem == prim.Unit && !e.Value.IsVar() {
		r.keep(stm)
		return true
	}
	r.become(stm, e.Value)
	if len(stm.Certs) > 0 {
		r.lookup(stm.Results[0].Name).stillBound = true
		r.out = append(r.out, stm)
	}
	return true
}

// passCertificatesOn moves the certificates of a total operation to its users.
func (r *rewriter) passCertificatesOn(stm *ir.Stm) bool {
	if len(stm.Certs) == 0 {
		return false
	}
	bare := &ir.Stm{Exp: stm.Exp, Results: stm.Results, Pos: stm.Pos}
	if !r.applyRules(bare) {
		r.emit(bare)
	}
	result := &stm.Results[0]
	if v := r.lookup(result.Name); v.forwarded {
		return r.forward(result, v.value, union(stm.Certs, v.certs))
	}
	return r.forward(result, result.Atom(), stm.Certs)
}

// body rewrites a body in a scope of its own, which enter sets up. Its results
// are for the receivers, where those have types that name each other.
func (r *rewriter) body(body *ir.Body, receivers []ir.Param, enter func()) *ir.Body {
	start, available, assumptions, pos := len(r.out), r.available.mark(), r.ranges.Mark(), r.pos
	r.depth++
	enter()
	for _, stm := range body.Stms {
		r.stm(stm)
	}
	results := r.yield(body.Results, receivers)
	r.depth--
	r.available.release(available)
	r.ranges.Release(assumptions)
	r.pos = pos
	return r.closeBody(body, start, results)
}

// yield brings a body's results up to date. Results have no certificates, so a
// value with some needs a statement. A size or a part of a place cannot have one, since
// it must stay the very atom that describes its array, and hands them to that array.
func (r *rewriter) yield(results []ir.Atom, receivers []ir.Param) []ir.Atom {
	if !slices.ContainsFunc(results, func(a ir.Atom) bool { return a.Name > 0 && r.lookup(a.Name).forwarded }) {
		return results
	}
	yielded := make([]ir.Atom, len(results))
	handed := map[int][]ir.Name{}
	for i, a := range results {
		v := *r.lookup(max(a.Name, 0))
		value, certs := r.resolved(a), v.certs
		if len(certs) > 0 && len(receivers) > 0 {
			for j := i + 1; j < len(receivers); j++ {
				if describes(receivers[i], receivers[j]) {
					handed[j], certs = union(handed[j], v.certs), nil
				}
			}
		}
		if len(handed[i]) > 0 {
			certs, v.stillBound = union(certs, without(handed[i], r.lookup(value.Name).def)), false
		}
		switch {
		case len(certs) == 0:
			yielded[i] = value
		case v.stillBound && (v.depth == r.depth || !v.param.IsArray() || v.param.Home != nil):
			yielded[i] = a
		default: // Under a name from outside, no pass would see that this arm passes on the array that another updates.
			yielded[i] = r.certified(value, certs)
		}
	}
	return yielded
}

func describes(part, array ir.Param) bool {
	return slices.Contains(array.Type.Shape, part.Atom()) || array.Home != nil && slices.Contains(ir.Free(array.Home), part.Name)
}

// splice rewrites the statements of a body into the open one, after certs.
func (r *rewriter) splice(body *ir.Body, certs []ir.Name) {
	for _, stm := range body.Stms {
		if len(certs) > 0 {
			stm = &ir.Stm{Certs: union(stm.Certs, certs), Exp: stm.Exp, Results: stm.Results, Attrs: stm.Attrs, Pos: stm.Pos}
		}
		r.stm(stm)
	}
}

func (r *rewriter) forwardAll(results []ir.Param, values []ir.Atom, certs []ir.Name) {
	for i := range results {
		r.forward(&results[i], values[i], certs)
	}
}
