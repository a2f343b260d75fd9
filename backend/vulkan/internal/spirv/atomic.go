package spirv

// AtomicStore writes a 32-bit integer that other threads may be reading, without
// ordering other accesses.
func (f *Function) AtomicStore(at Pointer, value ID) {
	m := f.module
	f.add(opAtomicStore, at.ID, m.Word(at.scope()), m.Word(semanticsRelaxed), value)
}

// scope says which threads can reach a place.
func (p Pointer) scope() uint32 {
	if p.class == Workgroup {
		return scopeWorkgroup
	}
	return scopeDevice
}

// AtomicAddFloat adds to the float of the given width at a 64-bit device address,
// and returns the old value.
func (f *Function) AtomicAddFloat(address ID, width int, value ID) ID {
	m := f.module
	if width == 64 {
		m.require(canAtomicFloat64Add)
	} else {
		m.require(canAtomicFloat32Add)
	}
	at := f.Op(opConvertUToPtr, m.pointer(Buffer, m.Float(width)), address)
	return f.Op(opAtomicFAdd, m.Float(width), at, m.Word(scopeDevice), m.Word(semanticsRelaxed), value)
}
