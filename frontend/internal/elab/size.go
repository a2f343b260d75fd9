package elab

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// size is a dimension of a shape: an expression that waits in its frame, or an
// atom, or neither if only a value can tell.
type size struct {
	exp  typed.Exp
	env  *frame
	atom ir.Atom
	// presence marks the dimension that says whether a sum has an array; see sum.go.
	presence bool
	// unchecked is set for the size of an array that may be absent. So that n/0 does not fail
	// then, it is computed without the checks of operators, which are total.
	unchecked bool
	// The size of a sum's array is the original, or zero where that is negative. Each
	// of the two knows the other.
	original, clamp *size
}

func (s *size) clamped() *size {
	if s.original != nil || s.presence {
		return s
	}
	if s.clamp == nil {
		s.clamp = &size{exp: s.exp, env: s.env, atom: s.atom, original: s}
	}
	return s.clamp
}

func (s *size) unclamped() *size { return cmp.Or(s.original, s) }

func sizeIn(e typed.Exp, env *frame) *size {
	if _, hidden := e.(*typed.AnySize); hidden || e == nil {
		return &size{}
	}
	if subst.AsVariable(e) != nil {
		e = subst.Bare(e)
	}
	return &size{exp: e, env: env}
}

// variable is the name that s consists of, if it does.
func (s *size) variable() *typed.Binding {
	if v, ok := s.exp.(*typed.Var); ok {
		return v.Binding
	}
	return nil
}

// peek finds the atom of s where that takes no statement.
func (f *function) peek(s *size) (ir.Atom, bool) {
	a, ok := f.lookUp(s)
	if !ok || (!a.IsVar() || s.original != nil) && !f.natural(a) {
		return ir.Atom{}, false // see fitForTypes and forceClamped
	}
	return a, true
}

func (f *function) lookUp(s *size) (ir.Atom, bool) {
	switch e := s.exp.(type) { // partial
	case nil:
		return s.atom, s.atom != ir.Atom{}
	case *typed.IntLit:
		return ir.Int(e.Value), true
	case *typed.Var:
		if isConstant(e.Binding.Def) && e.Binding.Kind == typed.Global {
			return atomOf(f.constant(e.Binding.Def).value), true
		}
		if v, ok := f.local(e.Binding, s.env).(leaf); ok {
			return ir.Atom(v), true
		}
		if e.Binding.Def == nil {
			return ir.Atom{}, false
		}
	}
	return s.env.knownSize(f.sizeKey(s.exp))
}

// force evaluates s, unless it is hidden or has a variable that is not bound yet.
func (f *function) force(s *size) (ir.Atom, bool) {
	if a, ok := f.peek(s); ok {
		return a, true
	}
	if s.original != nil {
		return f.forceClamped(*s.original)
	}
	if s.exp == nil || !f.closed(s.exp, s.env) {
		return ir.Atom{}, false
	}
	defer f.restore(f.context)
	f.attrs, f.noinline = nil, false
	f.unsafe = f.unsafe || s.unchecked && isArithmetic(s.exp, "+", "-", "*", "/", "%", "//", "%%", "**")
	env := s.env.child()
	env.evaluated = map[typed.Exp]value{}
	return f.fitForTypes(f.scalar(s.exp, env)), true
}

func (f *function) forceClamped(original size) (ir.Atom, bool) {
	original.unchecked = true
	a, ok := f.force(&original)
	if ok && !f.natural(a) {
		a = f.op(prim.Max, ir.Int(0), a)
		f.fact(a).natural = true
	}
	return a, ok
}

// forceAll evaluates the sizes of something without elements, for which any
// size that cannot be told is as good as zero.
func (f *function) forceAll(dims []*size) []ir.Atom {
	list := make([]ir.Atom, len(dims))
	for i, s := range dims {
		var ok bool
		if list[i], ok = f.force(s); !ok {
			list[i] = ir.Int(0)
		}
	}
	return list
}

// decided reports whether force would succeed.
func (f *function) decided(s *size) bool {
	_, ok := f.peek(s.unclamped())
	return ok || s.exp != nil && f.closed(s.exp, s.env)
}

// everyPart reports whether test holds for e and all its parts, which may be
// shared. test also says whether to look inside.
func everyPart(e typed.Exp, test func(typed.Exp) (ok, enter bool)) bool {
	var seen map[typed.Exp]bool
	all := true
	var visit func(typed.Exp)
	visit = func(e typed.Exp) {
		ok, enter := test(e)
		if all = all && ok; all && enter && isNew(&seen, e) {
			typed.EachChild(e, visit)
		}
	}
	visit(e)
	return all
}

// closed reports whether env binds all the variables of a size.
func (f *function) closed(size typed.Exp, env *frame) bool {
	return everyPart(size, func(e typed.Exp) (ok, enter bool) {
		switch e := e.(type) { // partial
		case *typed.AnySize:
			return false, false
		case *typed.Var:
			kind := e.Binding.Kind
			return kind == typed.Global || kind == typed.Intrinsic || f.local(e.Binding, env) != nil, false
		case *typed.Lambda, *typed.Let, *typed.LetFunc, *typed.Loop, *typed.Match:
			return true, false
		default:
			return true, true
		}
	})
}

// harmless reports whether a size is plain arithmetic, which is cheap and cannot
// fail, and so may be computed where the program would not have.
func harmless(size typed.Exp) bool { return isArithmetic(size, "+", "-", "*") }

// isArithmetic reports whether a size is made of numbers, variables and these operators.
func isArithmetic(size typed.Exp, operators ...string) bool {
	return everyPart(size, func(e typed.Exp) (ok, enter bool) {
		switch e := e.(type) { // partial
		case *typed.IntLit, *typed.Apply:
			return true, true
		case *typed.Var:
			name := e.Binding
			if name.Kind == typed.Intrinsic {
				return slices.Contains(operators, name.Name), false
			}
			return e.Type == typed.I64 && len(e.SizeArgs) == 0, false
		default:
			return false, false
		}
	})
}

// sizeKey is the same for two sizes only if they are the same expression.
func (p *program) sizeKey(e typed.Exp) string {
	key, ok := p.sizeKeys[e]
	if ok {
		return key
	}
	children := func(head string) string {
		typed.EachChild(e, func(child typed.Exp) { head += p.sizeKey(child) + " " })
		return "(" + head + ")"
	}
	switch e := e.(type) { // partial
	case *typed.IntLit:
		key = strconv.FormatInt(e.Value, 10)
	case *typed.Var:
		key = "v" + strconv.Itoa(number(p.bindings, e.Binding))
		if len(e.Binding.SizeParams) > 0 && !p.showsAllSizes(e.Binding.Def) {
			for _, arg := range e.SizeArgs {
				key += "[" + p.sizeKey(arg) + "]"
			}
		}
	case *typed.Apply:
		key = children(strconv.FormatBool(e.Infix))
	case *typed.Project:
		key = children("." + e.Field + " ")
	case *typed.Negate:
		key = children("-")
	case *typed.Ascribe:
		return p.sizeKey(e.Value)
	case *typed.Index:
		if !slices.ContainsFunc(e.Subscripts, func(s typed.Subscript) bool { return s.Index == nil }) {
			key = children("[")
		}
	}
	if key == "" {
		key = "#" + strconv.Itoa(len(p.sizeKeys))
	}
	// Numbering keeps keys short, even for a size that doubles with each let.
	key = strconv.Itoa(number(p.sizeForms, key))
	p.sizeKeys[e] = key
	return key
}

// number gives each key a number of its own, in order of first appearance.
func number[K comparable](numbers map[K]int, key K) int {
	n, ok := numbers[key]
	if !ok {
		n = len(numbers)
		numbers[key] = n
	}
	return n
}

// fit matches v against its type. A size that env does not know yet is read off
// v, and where env does, v is reshaped to use the same atom.
func (f *function) fit(t typed.Type, v value, env *frame) value {
	if !f.hasArray(v) {
		return v
	}
	switch t := t.(type) { // partial
	case *typed.Named:
		return v
	case *typed.Record:
		fields := slices.Clone(v.(tuple))
		for i, field := range t.Fields {
			fields[i] = f.fit(field.Type, fields[i], env)
		}
		return fields
	}
	s := f.resolve(t, env)
	if known, ok := v.(*variant); ok {
		for i, part := range t.(*typed.Sum).Cases[known.index].Payload {
			f.fit(part, known.payload[i], env)
		}
		return v
	}
	list := atoms(v)
	for i, l := range s.leaves() {
		dims := slices.Clone(f.dims(list[i]))
		for d, dim := range l.dims {
			if dim.env == env && dim.exp != nil {
				dims[d] = f.learn(dim, dims[d])
			}
		}
		list[i] = f.conform(list[i], dims)
	}
	return withAtoms(v, list)
}

// learn notes that s is actual, and returns the best atom to call it by.
func (f *function) learn(s *size, actual ir.Atom) ir.Atom {
	if a, ok := f.peek(s); ok {
		if !actual.IsVar() {
			return actual
		}
		return a
	}
	if s.original != nil && f.decided(s) {
		return actual // it may have been clamped, and so says nothing
	}
	if name := s.variable(); name != nil && (name.Def == nil || name.Kind == typed.Unknown) {
		s.env.bind(name, leaf(actual))
	} else {
		put(&s.env.known, f.sizeKey(s.exp), actual)
	}
	return actual
}

func (f *function) hasArray(v value) bool {
	switch v := v.(type) {
	case leaf:
		return len(f.dims(ir.Atom(v))) > 0
	case tuple:
		return slices.ContainsFunc(v, f.hasArray)
	case *variant:
		return v.index >= 0 && f.hasArray(v.payload)
	case *closure:
	}
	return false
}
