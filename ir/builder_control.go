package ir

// Splice emits the statements of a body, and returns its results.
func (b *Builder) Splice(body *Body) []Atom {
	for _, stm := range body.Stms {
		b.Emit(stm)
	}
	return body.Results
}

// Combine emits a copy of an operator's body, applied to these operands.
func (b *Builder) Combine(op *Operator, left, right []Atom) []Atom {
	operands := map[Name]Atom{}
	for i := range op.Left {
		operands[op.Left[i].Name], operands[op.Right[i].Name] = left[i], right[i]
	}
	body := Rename(op.Body, b.Fresh, operands)
	b.DeclareAll(body)
	return b.Splice(body)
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

// Loop emits a For whose state keeps its types, and returns the last state.
func (b *Builder) Loop(axis Axis, init []Atom, step func(state []Atom) []Atom) []Atom {
	state, results := b.Like(init), b.Like(init)
	certs := b.Certs
	b.Certs = nil
	body := b.Body(func() []Atom { return step(Atoms(state)) })
	b.Certs = certs
	b.Bind(results, &For{Init: init, Trips: axis.Size, Index: axis.Index, State: state, Body: body})
	return Atoms(results)
}

// When emits an If that yields what then returns, or else otherwise.
func (b *Builder) When(cond Atom, then func() []Atom, otherwise []Atom) []Atom {
	results := b.Like(otherwise)
	b.Bind(results, &If{Cond: cond, Then: b.Body(then), Else: &Body{Results: otherwise}})
	return Atoms(results)
}

// Tabulate emits a map.
func (b *Builder) Tabulate(size Atom, element func(i Atom) []Atom) []Atom {
	axis := b.Axis(size)
	body := b.Body(func() []Atom { return element(axis.Index.Atom()) })
	results := make([]Param, len(body.Results))
	for i, value := range body.Results {
		results[i] = b.Param("", ArrayOf(b.TypeOf(value), size))
	}
	b.Bind(results, &Sweep{Axis: axis, Body: body})
	return Atoms(results)
}
