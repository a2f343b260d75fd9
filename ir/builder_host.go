package ir

// HostBuilderFor is BuilderFor without the names that are bound inside kernels.
func HostBuilderFor(fun *Fun, globals map[Name]Param) *Builder {
	b := &Builder{Pos: fun.Pos, globals: globals, names: fun.Names}
	var w Walker
	w.OnParam = func(p Param) bool { b.Declare(p); return false }
	w.OnExp = IsControl
	w.Fun(fun)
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
// to a builder of its own. Those only read b, so each, which must call work with every
// number below n, may do so in any order and at once. They all number their new names from
// the same start, and those are then shifted apart.
func (b *Builder) Fork(fun *Fun, chosen func(Exp) bool, each func(n int, work func(int)), rewrite func(*Builder, *Stm)) *Fun {
	var stms []*Stm
	EachOnHost(fun.Body, func(stm *Stm) {
		if chosen(stm.Exp) {
			stms = append(stms, stm)
		}
	})
	if len(stms) == 0 {
		return fun
	}
	b.read()
	start, made, counts := b.names, make([][]*Stm, len(stms)), make([]int, len(stms))
	each(len(stms), func(i int) {
		fork := &Builder{Pos: stms[i].Pos, globals: b.globals, names: start, unread: stms[i], host: b}
		rewrite(fork, stms[i])
		made[i], counts[i] = fork.stms, fork.names-start
	})
	shifts := make([]int, len(stms))
	for i, count := range counts {
		shifts[i], b.names = b.names-start, b.names+count
	}
	each(len(stms), func(i int) {
		if counts[i] > 0 && shifts[i] > 0 {
			made[i] = Shifter(Name(start), shifts[i]).StmList(made[i])
		}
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

// Shifter returns a Mapper that adds a number to every name beyond last.
func Shifter(last Name, by int) *Mapper {
	shift := func(name Name) Name {
		if name > last {
			return name + Name(by)
		}
		return name
	}
	return &Mapper{OnDef: shift, OnUse: shift}
}
