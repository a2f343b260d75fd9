package spirv

// Pointer is a place that can be loaded and stored.
type Pointer struct {
	ID    ID
	class Class
	to    ID
	// alignment must go with every access to buffer memory, and is otherwise zero.
	alignment uint32
	// inBlock marks a block whose one member is what the pointer stands for.
	inBlock bool
}

func (m *Module) global(class Class, typ ID) Pointer {
	pointer := m.pointer(class, typ)
	id := m.fresh()
	m.declarations.add(opVariable, pointer, id, uint32(class))
	m.globals = append(m.globals, id)
	return Pointer{ID: id, class: class, to: typ}
}

// Shared declares a variable of the workgroup.
func (m *Module) Shared(typ ID) Pointer { return m.global(Workgroup, typ) }

// SharedAt declares an array of integers at an offset in the workgroup's memory,
// where others may lie too. A module cannot have both this and Shared.
func (m *Module) SharedAt(offset uint32, width int, count uint32) Pointer {
	m.require(canSharedLayout)
	switch width {
	case 8:
		m.require(canSharedLayout8)
	case 16:
		m.require(canSharedLayout16)
	}
	element, length := m.Int(width), m.Word(count)
	array, block := m.fresh(), m.fresh()
	m.declarations.add(opTypeArray, array, element, length)
	m.declarations.add(opTypeStruct, block, array)
	variable := m.global(Workgroup, block)
	m.decorations.add(opDecorate, array, decorationArrayStride, uint32(width/8))
	m.decorations.add(opDecorate, block, decorationBlock)
	m.decorations.add(opMemberDecorate, block, 0, decorationOffset, offset)
	m.decorations.add(opDecorate, variable.ID, decorationAliased)
	variable.inBlock = true
	return variable
}

// PushConstants declares the module's one block of push constants.
func (m *Module) PushConstants(members []Member) Pointer {
	return m.global(PushConstant, m.block(members...))
}

// Variable declares a variable of the function, wherever in it the code has got to.
func (f *Function) Variable(typ ID) Pointer {
	pointer := f.module.pointer(Local, typ)
	id := f.module.fresh()
	f.variables.add(opVariable, pointer, id, uint32(Local))
	return Pointer{ID: id, class: Local, to: typ}
}

// VariableType is the type of a parameter that is given a Variable of this type.
func (m *Module) VariableType(typ ID) ID { return m.pointer(Local, typ) }

// AsVariable is the place that such a parameter stands for.
func AsVariable(param, typ ID) Pointer { return Pointer{ID: param, class: Local, to: typ} }

// BuiltIn returns a component of an input vector.
func (f *Function) BuiltIn(which BuiltIn, component uint32) ID {
	m := f.module
	vector := Pointer{ID: m.builtIn(which, m.declareType(opTypeVector, m.Int(32), 3)), class: input}
	return f.Load(f.Element(vector, m.Int(32), m.Word(component)))
}

// builtIn returns the variable of an input.
func (m *Module) builtIn(which BuiltIn, typ ID) ID {
	if m.builtIns[which] == 0 {
		m.builtIns[which] = m.global(input, typ).ID
		m.decorations.add(opDecorate, m.builtIns[which], decorationBuiltIn, uint32(which))
	}
	return m.builtIns[which]
}

// Element points at the part of an array, a vector or a block that has this index
// and type.
func (f *Function) Element(of Pointer, typ, index ID) Pointer {
	path := []ID{of.ID, index}
	if of.inBlock {
		path = []ID{of.ID, f.module.Word(0), index}
	}
	return Pointer{ID: f.Op(opAccessChain, f.module.pointer(of.class, typ), path...), class: of.class, to: typ, alignment: of.alignment}
}

// cell identifies a block of one integer, through which buffer memory is reached:
// only the member of a block can be decorated as coherent.
type cell struct {
	width    int
	coherent bool
}

// At points at the integer of the given width at a 64-bit device address. Only
// coherent accesses are sure to see, after a barrier or a fence, what other
// threads of the launch wrote.
func (f *Function) At(address ID, width int, coherent bool) Pointer {
	m, key := f.module, cell{width, coherent}
	if m.cells[key] == 0 {
		m.cells[key] = m.block(Member{Width: width})
		if coherent {
			m.decorations.add(opMemberDecorate, m.cells[key], 0, decorationCoherent)
		}
		switch width {
		case 8:
			m.require(canStorage8)
		case 16:
			m.require(canStorage16)
		}
	}
	block := f.Op(opConvertUToPtr, m.pointer(Buffer, m.cells[key]), address)
	return f.Element(Pointer{ID: block, class: Buffer, alignment: uint32(width / 8)}, m.Int(width), m.Word(0))
}

// Load reads through a pointer.
func (f *Function) Load(from Pointer) ID {
	if from.alignment != 0 {
		return f.Op(opLoad, from.to, from.ID, accessAligned, from.alignment)
	}
	return f.Op(opLoad, from.to, from.ID)
}

// Store writes through a pointer.
func (f *Function) Store(to Pointer, value ID) {
	if to.alignment != 0 {
		f.add(opStore, to.ID, value, accessAligned, to.alignment)
	} else {
		f.add(opStore, to.ID, value)
	}
}

// Atomic reads or updates shared or buffer memory without ordering other accesses, and
// returns the old value. AtomicCompareExchange takes the new value and then the
// expected one.
func (f *Function) Atomic(op Op, at Pointer, values ...ID) ID {
	m := f.module
	if at.alignment == 8 {
		m.require(canInt64Atomics)
	}
	operands := []ID{at.ID, m.Word(at.scope()), m.Word(semanticsRelaxed)}
	if op == AtomicCompareExchange {
		operands = append(operands, m.Word(semanticsRelaxed))
	}
	return f.Op(op, at.to, append(operands, values...)...)
}

// Barrier waits for the workgroup, and orders its accesses to shared memory and,
// if asked, its coherent ones to buffers.
func (f *Function) Barrier(buffersToo bool) {
	m := f.module
	semantics := uint32(semanticsAcquireRelease | semanticsWorkgroupMemory)
	if buffersToo {
		semantics |= semanticsBufferMemory
	}
	f.add(opControlBarrier, m.Word(scopeWorkgroup), m.Word(scopeWorkgroup), m.Word(semantics))
}

// Fence orders the thread's accesses to shared memory, and its coherent ones to
// buffers, for the whole device.
func (f *Function) Fence() {
	m := f.module
	f.add(opMemoryBarrier, m.Word(scopeDevice), m.Word(semanticsAcquireRelease|semanticsBufferMemory|semanticsWorkgroupMemory))
}
