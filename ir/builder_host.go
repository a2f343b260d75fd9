package ir

// HostBuilderFor is BuilderFor without the names that are bound inside kernels.
func HostBuilderFor(fun *Fun, globals map[Name]Param) *Builder {
	b := &Builder{Pos: fun.Pos, globals: globals, names: fun.Names}
	eachBinderIn(fun, IsControl, b.record)
	return b
}

// OnHost returns a body in which each statement, other than the host's branches and loops,
// is replaced by what rewrite emits. It also shows rewrite the rest of that statement's body.
func (b *Builder) OnHost(body *Body, rewrite func(stm *Stm, rest []*Stm)) *Body {
	m := Mapper{OnParam: func(p Param) Param { return p }}
	m.OnBody = func(body *Body) *Body {
		rest := body.Stms
		return b.Rebuild(body, func(stm *Stm) {
			if b.Pos, rest = stm.Pos, rest[1:]; IsControl(stm.Exp) {
				b.Emit(m.Stm(stm))
			} else {
				rewrite(stm, rest)
			}
		})
	}
	return m.Body(body)
}

// Fork replaces some statements of a function's host code by what rewrite emits for each,
// to a builder of its own. Those only read b, so they can work at once.
func (b *Builder) Fork(fun *Fun, chosen func(Exp) bool, each Tasks, rewrite func(*Builder, *Stm)) *Fun {
	stms := FindOnHost(fun.Body, func(stm *Stm) bool { return chosen(stm.Exp) })
	if len(stms) == 0 {
		return fun
	}
	b.read()
	start := b.names
	made := Apart(&b.names, len(stms), each, func(i int) ([]*Stm, int) {
		fork := &Builder{Pos: stms[i].Pos, globals: b.globals, names: start, unread: stms[i], host: b}
		rewrite(fork, stms[i])
		return fork.stms, fork.names
	})
	return b.Finish(fun, b.OnHost(fun.Body, func(stm *Stm, _ []*Stm) {
		if chosen(stm.Exp) {
			b.Emit(made[0]...)
			made = made[1:]
		} else {
			b.Emit(stm)
		}
	}))
}

// Tasks calls work with every number below n, in any order and perhaps at once.
type Tasks func(n int, work func(i int))

// InParallel returns what f makes of each element.
func InParallel[T, U any](each Tasks, xs []T, f func(T) U) []U {
	ys := make([]U, len(xs))
	each(len(xs), func(i int) { ys[i] = f(xs[i]) })
	return ys
}

// Apart runs n tasks that each make statements, with new names from *names on up to the one that
// it returns. It shifts those apart in the order of the tasks, and adds them all to *names.
func Apart(names *int, n int, each Tasks, task func(i int) (stms []*Stm, last int)) [][]*Stm {
	start, made, lasts, shifts := *names, make([][]*Stm, n), make([]int, n), make([]int, n)
	each(n, func(i int) { made[i], lasts[i] = task(i) })
	for i, last := range lasts {
		shifts[i], *names = *names-start, *names+last-start
	}
	each(n, func(i int) {
		if lasts[i] > start && shifts[i] > 0 {
			made[i] = shifter(Name(start), shifts[i]).StmList(made[i])
		}
	})
	return made
}

// shifter adds a number to every name beyond last.
func shifter(last Name, by int) *Mapper {
	shift := func(name Name) Name {
		if name > last {
			return name + Name(by)
		}
		return name
	}
	return &Mapper{OnDef: shift, OnUse: shift}
}
