package sizes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/infer"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// sizer checks one top-level definition or type.
type sizer struct {
	*scope.Context
	facts *infer.Facts

	clock     int
	invented  int
	variables map[*typed.Binding]*variable
	lazies    []*lazy
	locals    []*typed.Binding // those whose types must be completed at the end
	sizeless  map[typed.Type]typed.Type

	hasUnknowns bool
	hasCaptures bool // some lazy variable stands for an existential type
	self        *recursion

	standIns    []*variable                 // the per-call sizes, once for each comparison
	params      *paramScope                 // of the functions around the present expression
	outside     map[*typed.Func]*paramScope // the same for the types of lambdas
	inParameter bool                        // the parameters of two function types are being unified

	guesses
	// These record whether other guesses would have made a difference.
	couldEquate, hasLoopSizes bool
}

func newSizer(c *scope.Context, facts *infer.Facts) *sizer {
	return &sizer{
		Context: c, facts: facts, variables: map[*typed.Binding]*variable{},
		sizeless: map[typed.Type]typed.Type{}, outside: map[*typed.Func]*paramScope{},
	}
}

func (s *sizer) tick() int {
	s.clock++
	return s.clock
}

type state uint8

const (
	named state = iota
	flexible
	unknown
)

// variable is what is known about a variable that this definition introduces.
type variable struct {
	binding *typed.Binding
	state   state
	time    int
	link    typed.Exp // the solution of a flexible size
	origin  string    // completes "`d` is ..."
	// bound is set for the parameters and existential sizes of two function types
	// that are being unified. They mean nothing outside of those types.
	bound bool
	// filledBy is set for a bound parameter that the expected type names, and for a
	// per-call size that has stood in for it. It is the actual function type.
	filledBy *typed.Func
	// incidental is set for a size of a local function that only its parameter's type calls
	// for, since the body never looks at it, and for the instances of such a size.
	incidental bool
	standsFor  typed.Exp // the meaning of a per-call size, while it is bound
	expanding  bool
}

func (s *sizer) invent(st state, name string, span diag.Span, origin string) *variable {
	kind := typed.SizeParam
	if st == unknown {
		kind, s.hasUnknowns = typed.Unknown, true
	}
	v := &variable{binding: s.binder(kind, name, span), state: st, time: s.tick(), origin: origin}
	s.variables[v.binding] = v
	return v
}

// binder makes a size variable whose name tells it apart in messages.
func (s *sizer) binder(kind typed.Kind, name string, span diag.Span) *typed.Binding {
	b := s.InventSize(kind, span)
	s.invented++
	name, _, _ = strings.Cut(name, "#")
	b.Name = name + "#" + strconv.Itoa(s.invented)
	return b
}

func (v *variable) size() typed.Exp { return subst.SizeOf(v.binding) }

// instances makes a new variable for each of the given ones.
func (s *sizer) instances(st state, of []*typed.Binding, span diag.Span, origin string) (bindings []*typed.Binding, sizes []typed.Exp) {
	for _, old := range of {
		v := s.invent(st, old.Name, span, origin)
		bindings, sizes = append(bindings, v.binding), append(sizes, v.size())
	}
	return bindings, sizes
}

// declare starts the scope of a name.
func (s *sizer) declare(b *typed.Binding) {
	s.variables[b] = &variable{binding: b, time: s.tick()}
	s.locals = append(s.locals, b)
}

// since returns a test for the variables in a state that came to be after a time.
func (s *sizer) since(time int, st state) func(*typed.Binding) bool {
	return func(b *typed.Binding) bool {
		v := s.variables[b]
		return v != nil && v.state == st && v.time > time
	}
}

// rigidSince returns a test for the names and unknown sizes that came to be after a time.
func (s *sizer) rigidSince(time int) func(*typed.Binding) bool {
	return func(b *typed.Binding) bool {
		v := s.variables[b]
		return v != nil && v.state != flexible && v.time > time
	}
}

// headSize follows links. It also returns the flexible variable that size is, if any.
func (s *sizer) headSize(size typed.Exp) (typed.Exp, *variable) {
	v := s.variables[subst.AsVariable(size)]
	switch {
	case v == nil || v.state != flexible:
		return size, nil
	case v.link == nil:
		return size, v
	}
	size, open := s.headSize(v.link)
	v.link = size
	return size, open
}

// lazy is a type with unknown sizes. In a type it appears as named, whose
// negative ID is its place in sizer.lazies.
type lazy struct {
	named    typed.Named
	name     typed.TypeName
	skeleton typed.Type // nil when even the structure is unknown
	link     typed.Result
	time     int
	span     diag.Span
	// captures allows it to stand for a type with existential sizes. Each
	// occurrence then has sizes of its own.
	captures bool
}

func (s *sizer) newLazy(skeleton typed.Type, span diag.Span, time int) *lazy {
	l := &lazy{skeleton: skeleton, time: time, span: span}
	s.lazies = append(s.lazies, l)
	l.name.ID = -len(s.lazies)
	l.named.Name = &l.name
	return l
}

// open turns a type from the first phase into one whose sizes are to be inferred.
func (s *sizer) open(t typed.Type, span diag.Span, captures bool) typed.Type {
	return s.openSkeleton(s.facts.Skeleton(t), span, s.tick(), captures)
}

func (s *sizer) openSkeleton(skeleton typed.Type, span diag.Span, time int, captures bool) typed.Type {
	if _, isPrim := skeleton.(typed.Prim); isPrim {
		return skeleton
	}
	complete, known := s.sizeless[skeleton]
	if !known {
		if isSizeless(skeleton) {
			complete = subst.WithUnique(skeleton, false)
		}
		s.sizeless[skeleton] = complete
	}
	if complete != nil {
		return complete
	}
	l := s.newLazy(skeleton, span, time)
	l.captures = captures
	return &l.named
}

func isSizeless(t typed.Type) bool {
	switch t := t.(type) { // partial
	case *typed.Array, *typed.Func:
		return false
	case *typed.Named:
		return len(t.Args) == 0
	default:
		all := true
		subst.EachPart(t, func(part typed.Type) { all = all && isSizeless(part) })
		return all
	}
}

func (s *sizer) lazyOf(t typed.Type) *lazy {
	if n, ok := t.(*typed.Named); ok && n.Name.ID < 0 {
		return s.lazies[-n.Name.ID-1]
	}
	return nil
}

// head follows links until t is a type constructor or an unsolved lazy variable.
func (s *sizer) head(t typed.Type) (typed.Type, *lazy) {
	l := s.lazyOf(t)
	if l == nil || l.link.Type == nil {
		return t, l
	}
	_, hidden := s.instances(unknown, l.link.Exists, l.span, "a size that differs from call to call")
	solved, open := s.head(subst.Sizes(l.link.Type, l.link.Exists, hidden))
	if t.(*typed.Named).Unique {
		solved = subst.WithUnique(solved, true)
	}
	return solved, open
}

// unfold returns t with a type constructor outermost.
func (s *sizer) unfold(t typed.Type) typed.Type {
	t, l := s.head(t)
	if l == nil {
		return t
	}
	part := func(skeleton typed.Type) typed.Type { return s.openSkeleton(skeleton, l.span, l.time, false) }
	size := func() typed.Exp {
		v := s.invent(flexible, "d", l.span, "a size in the type of this")
		v.time = l.time
		return v.size()
	}
	switch skeleton := l.skeleton.(type) {
	case nil:
		l.link.Type = &typed.Record{}
	case typed.Prim, *typed.Record, *typed.Sum:
		l.link.Type = subst.MapParts(skeleton, part)
	case *typed.Array:
		l.link.Type = &typed.Array{Size: size(), Elem: part(skeleton.Elem)}
	case *typed.Func:
		l.link.Type = &typed.Func{Param: part(skeleton.Param), Result: typed.Result{Type: part(skeleton.Result.Type)}}
	case *typed.Named:
		args := make([]typed.TypeArg, len(skeleton.Args))
		for i, arg := range skeleton.Args {
			if arg.Type != nil {
				args[i].Type = part(arg.Type)
			} else {
				args[i].Size = size()
			}
		}
		l.link.Type = &typed.Named{Name: skeleton.Name, Args: args}
	}
	t, _ = s.head(t)
	return t
}

// unfoldSince unfolds completely the lazy variables in t that came to be after a time.
func (s *sizer) unfoldSince(time int, t typed.Type) {
	if l := s.lazyOf(t); l != nil {
		if l.link.Type == nil && l.time > time {
			s.unfold(t)
		}
		if l.link.Type != nil {
			s.unfoldSince(time, l.link.Type)
		}
		return
	}
	subst.EachPart(t, func(part typed.Type) { s.unfoldSince(time, part) })
}

// solutions returns a Mapper that replaces solved variables by their solutions.
// Hide gives the sizes for one occurrence of a captured existential type.
func (s *sizer) solutions(hide func(m *subst.Mapper, old *typed.Binding) typed.Exp) *subst.Mapper {
	m := &subst.Mapper{}
	m.OnNamed = func(t *typed.Named) typed.Type {
		l := s.lazyOf(t)
		if l == nil || l.link.Type == nil {
			return nil
		}
		var hidden []typed.Exp
		for _, old := range l.link.Exists {
			hidden = append(hidden, hide(m, old))
		}
		return m.Type(subst.Sizes(l.link.Type, l.link.Exists, hidden))
	}
	m.OnExp = func(e typed.Exp) typed.Exp {
		use, ok := e.(*typed.Var)
		if !ok || !use.Binding.Invented {
			return nil
		}
		v := s.variables[use.Binding]
		if v == nil || v.link == nil {
			return nil
		}
		if v.expanding { // it occurs in the types inside its own solution, where values tell
			return subst.AnySize()
		}
		v.expanding = true
		solution := m.Size(v.link)
		v.expanding = false
		return solution
	}
	return m
}

func (s *sizer) floating(m *subst.Mapper, old *typed.Binding) typed.Exp {
	b := s.binder(typed.SizeParam, old.Name, old.Span)
	m.Floating = append(m.Floating, b)
	return subst.SizeOf(b)
}

func anySize(*subst.Mapper, *typed.Binding) typed.Exp { return subst.AnySize() }

// normal writes out what is known about t.
func (s *sizer) normal(t typed.Type) typed.Type {
	if _, isPrim := t.(typed.Prim); isPrim {
		return t
	}
	return s.solutions(s.floating).Type(t)
}

func (s *sizer) normalResult(r typed.Result) typed.Result { return s.solutions(s.floating).Result(r) }

func (s *sizer) normalSize(size typed.Exp) typed.Exp { return s.solutions(anySize).Size(size) }

// mapDimensions replaces the sizes of a normal type that are not under an arrow,
// and the function types at which that stops.
func mapDimensions(t typed.Type, onSize func(typed.Exp) typed.Exp, onFunc func(*typed.Func) typed.Type) typed.Type {
	recurse := func(part typed.Type) typed.Type { return mapDimensions(part, onSize, onFunc) }
	switch t := t.(type) {
	case *typed.Array:
		return &typed.Array{Size: onSize(t.Size), Elem: recurse(t.Elem), Unique: t.Unique}
	case *typed.Func:
		if onFunc != nil {
			return onFunc(t)
		}
	case *typed.Named:
		args := slices.Clone(t.Args)
		for i, arg := range args {
			if arg.Type != nil {
				args[i].Type = recurse(arg.Type)
			} else {
				args[i].Size = onSize(arg.Size)
			}
		}
		if len(args) > 0 {
			return &typed.Named{Name: t.Name, Args: args, Unique: t.Unique}
		}
	case typed.Prim, *typed.Record, *typed.Sum:
	}
	return subst.MapParts(t, recurse)
}
