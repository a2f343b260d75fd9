package ir

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// Builder makes the statements of one function, and knows the type of every
// name in it.
type Builder struct {
	// Pos and Certs are given to each statement that Bind makes.
	Pos   source.Pos
	Certs []Name

	globals map[Name]Param
	// binders points into the statements where it can, since those never change.
	binders Table[*Param]
	names   int
	// unread is code whose binders are recorded at the first need, since a pass
	// often finds nothing to do.
	unread Node
	// host knows the names around the kernel that this builder works on, if it is a fork.
	host  *Builder
	stms  []*Stm
	depth int
}

// NewBuilder starts a new function. It reads globals, and does not change them.
func NewBuilder(globals map[Name]Param) *Builder { return &Builder{globals: globals} }

// BuilderFor starts the rewriting of fun, whose names it knows and avoids.
func BuilderFor(fun *Fun, globals map[Name]Param) *Builder {
	return &Builder{Pos: fun.Pos, globals: globals, names: fun.Names, unread: fun}
}

// read records the binders of the unread code, except those that have been declared anew.
func (b *Builder) read() {
	if b.unread == nil {
		return
	}
	eachBinder(b.unread, func(p *Param) {
		if entry := b.binders.At(p.Name); *entry == nil {
			*entry = p
		}
	})
	b.unread = nil
}

// Fresh returns a new name.
func (b *Builder) Fresh() Name {
	b.names++
	return Name(b.names)
}

// Names is the largest name so far, for Fun.Names.
func (b *Builder) Names() int { return b.names }

// Param declares a new variable.
func (b *Builder) Param(hint string, t Type) Param {
	p := Param{Name: b.Fresh(), Type: t, Hint: hint}
	b.Declare(p)
	return p
}

// Declare records binders that were made elsewhere.
func (b *Builder) Declare(params ...Param) {
	for _, p := range params {
		b.record(&p)
	}
}

func (b *Builder) record(p *Param) { *b.binders.At(p.Name) = p }

// DeclareAll records every binder in a node.
func (b *Builder) DeclareAll(n Node) { eachBinder(n, b.record) }

// Copied returns a copy of n that can stand beside it in the builder's function.
func Copied[T Node](b *Builder, n T) T {
	var names Table[Name]
	m := Mapper{
		OnDef: func(old Name) Name { *names.At(old) = b.Fresh(); return Name(b.names) },
		OnUse: func(old Name) Name { return cmp.Or(names.Get(old), old) },
	}
	n = m.Node(n).(T)
	b.DeclareAll(n)
	return n
}

// Renamed is Copied with values for some free names. It adds the new names to them.
func Renamed[T Node](b *Builder, n T, values map[Name]Atom) T {
	n = Rename(n, b.Fresh, values)
	b.DeclareAll(n)
	return n
}

// Like declares a variable of the type of each atom.
func (b *Builder) Like(atoms []Atom) []Param {
	params := make([]Param, len(atoms))
	for i, a := range atoms {
		params[i] = b.Param("", b.TypeOf(a))
		if a.IsVar() {
			params[i].Hint = b.Lookup(a.Name).Hint
		}
	}
	return params
}

// Instances declares a variable for each of params, whose types may name earlier ones.
// Other sizes are replaced by their values, to which it adds the new names.
func (b *Builder) Instances(params []Param, values map[Name]Atom) []Param {
	instances := make([]Param, len(params))
	for i, p := range params {
		instances[i] = b.Param(p.Hint, Substitute(p.Type, values))
		values[p.Name] = instances[i].Atom()
	}
	return instances
}

// Lookup returns the binder of a name.
func (b *Builder) Lookup(name Name) Param {
	if name < 0 {
		if global, ok := b.globals[name]; ok {
			return global
		}
	}
	for known := b; known != nil; known = known.host {
		if p := known.binders.Get(name); p != nil {
			return *p
		}
	}
	if b.unread == nil {
		panic(fmt.Sprintf("name %d is not declared", name))
	}
	b.read()
	return b.Lookup(name)
}

// TypeOf returns the type of an atom.
func (b *Builder) TypeOf(a Atom) Type {
	if a.IsVar() {
		return b.Lookup(a.Name).Type
	}
	return Scalar(a.Const.Type)
}

// Under gives the statements that follow a position and certificates, until the
// function that it returns is called: defer b.Under(stm.Pos, stm.Certs)().
func (b *Builder) Under(pos source.Pos, certs []Name) (restore func()) {
	oldPos, oldCerts := b.Pos, b.Certs
	b.Pos, b.Certs = pos, certs
	return func() { b.Pos, b.Certs = oldPos, oldCerts }
}

// Emit appends statements as they are, and declares their results.
func (b *Builder) Emit(stms ...*Stm) {
	for _, s := range stms {
		for i := range s.Results {
			b.record(&s.Results[i])
		}
	}
	b.stms = append(b.stms, stms...)
}

// Bind appends a statement with these results.
func (b *Builder) Bind(results []Param, e Exp) {
	b.Emit(&Stm{Certs: slices.Clip(b.Certs), Exp: e, Results: results, Pos: b.Pos})
}

// Let appends a statement with one new result.
func (b *Builder) Let(hint string, t Type, e Exp) Atom {
	name := b.Fresh()
	b.Bind([]Param{{Name: name, Type: t, Hint: hint}}, e)
	return Var(name)
}

// LetAll is Bind, and returns the results as atoms.
func (b *Builder) LetAll(results []Param, e Exp) []Atom {
	b.Bind(results, e)
	return Atoms(results)
}

// Alias gives a value another name, which depends on the current certificates.
func (b *Builder) Alias(value Atom) Atom { return b.Let("", b.TypeOf(value), &Identity{Value: value}) }

// Define binds each result to its value.
func (b *Builder) Define(results []Param, values ...Atom) {
	for i, value := range values {
		b.Bind([]Param{results[i]}, &Identity{Value: value})
	}
}

// Finish returns a copy of the function being rewritten, with a new body.
func (b *Builder) Finish(fun *Fun, body *Body) *Fun {
	out := *fun
	out.Body, out.Names = body, b.Names()
	return &out
}

// Collect returns the statements that build appends, and keeps them out of the
// enclosing body.
func (b *Builder) Collect(build func()) []*Stm {
	outer := b.stms
	b.stms, b.depth = nil, b.depth+1
	defer func() { b.stms, b.depth = outer, b.depth-1 }()
	build()
	return b.stms
}

// Depth is the number of bodies that are being collected.
func (b *Builder) Depth() int { return b.depth }

// Body is like Collect, with the results that build returns.
func (b *Builder) Body(build func() []Atom) *Body {
	body := new(Body)
	body.Stms = b.Collect(func() { body.Results = build() })
	return body
}

// Apply applies a scalar operator.
func (b *Builder) Apply(op prim.Op, args ...Atom) Atom {
	on := args[0]
	if op == prim.Select {
		on = args[1]
	}
	t := b.TypeOf(on).Elem
	return b.Let("", Scalar(op.Result(t)), &Apply{Op: op, Type: t, Args: args})
}

// Convert converts a scalar, unless it has that type.
func (b *Builder) Convert(to prim.Type, a Atom) Atom {
	if b.TypeOf(a).Elem == to {
		return a
	}
	return b.Let("", Scalar(to), &Convert{Value: a})
}

// Index indexes or slices an array, unless the slice is empty.
func (b *Builder) Index(array Atom, slice ...DimIndex) Atom {
	if len(slice) == 0 {
		return array
	}
	return b.Let("", SliceType(b.TypeOf(array), slice), &Index{Array: array.Name, Slice: slice})
}

// Axis makes an axis with a new index.
func (b *Builder) Axis(size Atom) Axis {
	return Axis{Size: size, Index: b.Param("i", Scalar(prim.I64))}
}

// Reshape gives an array a shape, unless it has it.
func (b *Builder) Reshape(array Atom, shape []Atom) Atom {
	t := b.TypeOf(array)
	if slices.Equal(t.Shape, shape) {
		return array
	}
	return b.Let(b.Lookup(array.Name).Hint, Type{Elem: t.Elem, Shape: shape}, &Reshape{Array: array.Name})
}

// Rearrange permutes the dimensions of an array, unless they are in order.
func (b *Builder) Rearrange(array Atom, perm []int) Atom {
	if slices.IsSorted(perm) {
		return array
	}
	t := b.TypeOf(array)
	return b.Let("", Type{Elem: t.Elem, Shape: Permuted(t.Shape, perm)}, &Rearrange{Array: array.Name, Perm: perm})
}

// Copy returns a fresh copy of an array, or a scalar itself.
func (b *Builder) Copy(a Atom) Atom {
	t := b.TypeOf(a)
	if !t.IsArray() {
		return a
	}
	return b.Let(b.Lookup(a.Name).Hint, t, &Manifest{Array: a.Name})
}

// Poly computes a polynomial.
func (b *Builder) Poly(p Poly) Atom {
	combine := func(op prim.Op, neutral int64, x, y Atom) Atom {
		if x.Is(neutral) {
			return y
		}
		return b.Apply(op, x, y)
	}
	sum := Int(0)
	for _, t := range p.Terms {
		product := Int(t.Coeff)
		for _, f := range t.Factors {
			product = combine(prim.Mul, 1, product, f)
		}
		sum = combine(prim.Add, 0, sum, product)
	}
	return sum
}
