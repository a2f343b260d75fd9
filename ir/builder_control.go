package ir

import "slices"

// Nested is Body for the body of a statement that is yet to be bound. That statement
// will have the current certificates, so those inside it start without any.
func (b *Builder) Nested(build func() []Atom) *Body {
	defer b.Under(b.Pos, nil)()
	return b.Body(build)
}

// Splice emits the statements of a body, and returns its results.
func (b *Builder) Splice(body *Body) []Atom {
	b.Emit(body.Stms...)
	return body.Results
}

// Inline is Splice for a copy of a body, with these values for some of its free names.
func (b *Builder) Inline(body *Body, values map[Name]Atom) []Atom {
	return b.Splice(Renamed(b, body, values))
}

// Rebuild returns a body in which rewrite has emitted what replaces each statement.
func (b *Builder) Rebuild(body *Body, rewrite func(*Stm)) *Body {
	return b.Body(func() []Atom {
		for _, stm := range body.Stms {
			rewrite(stm)
		}
		return body.Results
	})
}

// Rewrite is Rebuild at every depth. A statement stays, with its own bodies rewritten,
// unless replace reports that it has emitted others instead.
func (b *Builder) Rewrite(body *Body, replace func(*Stm) bool) *Body {
	var m Mapper
	m.OnBody = func(body *Body) *Body {
		return b.Rebuild(body, func(stm *Stm) {
			if !replace(stm) {
				b.Emit(m.Stm(stm))
			}
		})
	}
	return m.Body(body)
}

// RewriteOutwards is Rewrite from the inside out: replace sees a statement with its bodies
// rewritten. What it emits gets that statement's position and certificates.
func (b *Builder) RewriteOutwards(body *Body, replace func(*Stm) bool) *Body {
	var m Mapper
	m.OnBody = func(body *Body) *Body {
		return b.Rebuild(body, func(stm *Stm) {
			defer b.Under(b.Pos, nil)()
			stm = m.Stm(stm)
			if b.Pos, b.Certs = stm.Pos, stm.Certs; !replace(stm) {
				b.Emit(stm)
			}
		})
	}
	return m.Body(body)
}

// Just is the arm of a branch that only yields values.
func Just(values ...Atom) func() []Atom { return func() []Atom { return values } }

// If emits a branch whose arms yield the same types.
func (b *Builder) If(cond Atom, then, otherwise func() []Atom) []Atom {
	e := &If{Cond: cond, Then: b.Nested(then), Else: b.Nested(otherwise)}
	return b.LetAll(b.Like(e.Then.Results), e)
}

// When emits an If that yields what then returns, or else otherwise.
func (b *Builder) When(cond Atom, then func() []Atom, otherwise []Atom) []Atom {
	return b.LetAll(b.Like(otherwise), &If{Cond: cond, Then: b.Nested(then), Else: &Body{Results: otherwise}})
}

// Loop emits a For whose state keeps its types, and returns the last state.
func (b *Builder) Loop(axis Axis, init []Atom, step func(state []Atom) []Atom) []Atom {
	state, results := b.Like(init), b.Like(init)
	body := b.Nested(func() []Atom { return step(Atoms(state)) })
	return b.LetAll(results, &For{Init: init, Trips: axis.Size, Index: axis.Index, State: state, Body: body})
}

// While is like Loop, but runs as long as the first value of the state is true.
func (b *Builder) While(init []Atom, step func(state []Atom) []Atom) []Atom {
	state, results := b.Like(init), b.Like(init)
	body := b.Nested(func() []Atom { return step(Atoms(state)) })
	return b.LetAll(results, &While{Init: init, State: state, Body: body})
}

// Call emits a call with some attributes, and returns its results.
func (b *Builder) Call(callee *Fun, args []Atom, attrs ...string) []Atom {
	sizes := map[Name]Atom{}
	for i, p := range callee.Params {
		sizes[p.Name] = args[i]
	}
	results := b.Instances(callee.Results, sizes)
	b.Emit(&Stm{Certs: slices.Clip(b.Certs), Exp: &Call{Fun: callee.Name, Args: args}, Results: results, Attrs: attrs, Pos: b.Pos})
	return Atoms(results)
}

// IfOne is If for one value.
func (b *Builder) IfOne(cond Atom, then, otherwise func() Atom) Atom {
	return b.If(cond, func() []Atom { return []Atom{then()} }, func() []Atom { return []Atom{otherwise()} })[0]
}
