package spirv

// Function is a function under construction. Instructions go to the end of its
// current block; those after a Break or Return go to a block that nothing reaches.
type Function struct {
	ID     ID
	Params []ID

	module *Module
	// Variables must open the first block, so they are kept apart until End.
	head, variables, body section
	// open is false between a block's last instruction and the next label.
	open bool
	// exits are the merge blocks of the loops around the current block.
	exits []ID
}

// Function starts a function.
func (m *Module) Function(result ID, params ...ID) *Function {
	typ := m.declareType(opTypeFunction, append([]ID{result}, params...)...)
	f := &Function{ID: m.fresh(), module: m, open: true}
	f.head.add(opFunction, result, f.ID, 0, typ)
	for _, param := range params {
		f.Params = append(f.Params, m.fresh())
		f.head.add(opFunctionParameter, param, m.last)
	}
	f.head.add(opLabel, m.fresh())
	return f
}

// End adds the function, which must end with a Return, to the module.
func (f *Function) End() {
	if f.open {
		panic("spirv: a function ends without a return")
	}
	f.body.add(opFunctionEnd)
	f.module.code = append(f.module.code, f.head, f.variables, f.body)
}

// Jumped reports whether the current block has ended with a Break or Return.
func (f *Function) Jumped() bool { return !f.open }

func (f *Function) label(id ID) {
	f.body.add(opLabel, id)
	f.open = true
}

func (f *Function) add(op Op, operands ...uint32) {
	if !f.open {
		f.label(f.module.fresh())
	}
	f.body.add(op, operands...)
}

func (f *Function) terminate(op Op, operands ...uint32) {
	f.add(op, operands...)
	f.open = false
}

// fallTo ends the current block with a branch, unless it has ended.
func (f *Function) fallTo(label ID) {
	if f.open {
		f.terminate(opBranch, label)
	}
}

// Op computes a value of a type.
func (f *Function) Op(op Op, typ ID, operands ...ID) ID {
	m := f.module
	words := make([]uint32, 0, 8)
	id := m.fresh()
	words = append(words, typ, id)
	if op&extended != 0 {
		if m.glsl == 0 {
			m.glsl = m.fresh()
		}
		words = append(words, m.glsl, uint32(op&^extended))
		op = opExtInst
	}
	f.add(op, append(words, operands...)...)
	return id
}

// NoContraction marks the result of floating-point arithmetic, so that the driver neither fuses nor reorders it.
func (m *Module) NoContraction(result ID) {
	m.decorations.add(opDecorate, result, decorationNoContraction)
}

// Extract returns a member of a structure.
func (f *Function) Extract(typ, from ID, member int) ID {
	return f.Op(opCompositeExtract, typ, from, uint32(member))
}

// Call calls a function with this result type.
func (f *Function) Call(result, callee ID, args ...ID) ID {
	return f.Op(opFunctionCall, result, append([]ID{callee}, args...)...)
}

// Return leaves the function, with a value unless that is zero.
func (f *Function) Return(value ID) {
	if value == 0 {
		f.terminate(opReturn)
	} else {
		f.terminate(opReturnValue, value)
	}
}

// If emits a selection, whose arms the callbacks write. The second may be nil.
func (f *Function) If(cond ID, then, otherwise func()) {
	m := f.module
	first, merge := m.fresh(), m.fresh()
	second := merge
	if otherwise != nil {
		second = m.fresh()
	}
	f.add(opSelectionMerge, merge, 0)
	f.terminate(opBranchConditional, cond, first, second)
	f.label(first)
	then()
	f.fallTo(merge)
	if otherwise != nil {
		f.label(second)
		otherwise()
		f.fallTo(merge)
	}
	f.label(merge)
}

// Loop emits "for ; test(); step() { body() }". Test and step may be nil, and
// must not branch.
func (f *Function) Loop(test func() ID, body, step func()) {
	m := f.module
	header, start, next, merge := m.fresh(), m.fresh(), m.fresh(), m.fresh()
	f.terminate(opBranch, header)
	f.label(header)
	f.add(opLoopMerge, merge, next, 0)
	f.terminate(opBranch, start)
	f.label(start)
	if test != nil {
		inside := m.fresh()
		f.terminate(opBranchConditional, test(), inside, merge)
		f.label(inside)
	}
	f.exits = append(f.exits, merge)
	body()
	f.exits = f.exits[:len(f.exits)-1]
	f.fallTo(next)
	f.label(next)
	if step != nil {
		step()
	}
	f.terminate(opBranch, header)
	f.label(merge)
}

// Break leaves the innermost loop.
func (f *Function) Break() { f.terminate(opBranch, f.exits[len(f.exits)-1]) }
