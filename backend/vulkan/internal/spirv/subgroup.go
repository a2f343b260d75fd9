package spirv

// SubgroupBuiltIn returns one of the inputs that describe subgroups.
func (f *Function) SubgroupBuiltIn(which BuiltIn) ID {
	m := f.module
	m.require(canGroupNonUniform)
	return f.Load(Pointer{ID: m.builtIn(which, m.Int(32)), class: input, to: m.Int(32)})
}

// Shuffle returns the 32-bit integer that a lane of the subgroup has for value.
func (f *Function) Shuffle(value, lane ID) ID {
	m := f.module
	m.require(canGroupNonUniformShuffle)
	return f.Op(opGroupNonUniformShuffle, m.Int(32), m.Word(scopeSubgroup), value, lane)
}
