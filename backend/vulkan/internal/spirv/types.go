package spirv

import (
	"cmp"
	"slices"

	"github.com/futhgo/futhgo/ir/list"
)

// declaration identifies a type or a constant by the first word of its instruction, and three
// operands. If there are more, the last stands for all the rest, by their number in Module.tails.
type declaration [4]uint32

// intern returns the ID of a type or constant, and declares it the first time. The ID
// goes before the operand at a position.
func (m *Module) intern(op Op, position int, operands []uint32) ID {
	key := declaration{firstWord(op, operands)}
	if copy(key[1:], operands) < len(operands) {
		tail := string(Bytes(operands[2:]))
		m.tails[tail] = cmp.Or(m.tails[tail], uint32(len(m.tails))+1)
		key[3] = m.tails[tail]
	}
	id, known := m.interned[key]
	if !known {
		id = m.fresh()
		m.interned[key] = id
		m.declarations.add(op, slices.Concat(operands[:position], []ID{id}, operands[position:])...)
	}
	return id
}

func (m *Module) declareType(op Op, operands ...uint32) ID { return m.intern(op, 0, operands) }

// declareConstant takes the constant's type and then its value.
func (m *Module) declareConstant(op Op, operands ...uint32) ID { return m.intern(op, 1, operands) }

// Void is the result type of a function without a result.
func (m *Module) Void() ID { return m.declareType(opTypeVoid) }

// Bool is the type of truth values.
func (m *Module) Bool() ID { return m.declareType(opTypeBool) }

// Int is the integer type of 8, 16, 32 or 64 bits.
func (m *Module) Int(width int) ID {
	switch width {
	case 8:
		m.require(canInt8)
	case 16:
		m.require(canInt16)
	case 64:
		m.require(canInt64)
	}
	return m.declareType(opTypeInt, uint32(width), 0)
}

// Float is the floating-point type of 32 or 64 bits.
func (m *Module) Float(width int) ID {
	if width == 64 {
		m.require(canFloat64)
	}
	m.floatWidths = list.AppendNew(m.floatWidths, width)
	return m.declareType(opTypeFloat, uint32(width))
}

// Array is the type of count elements.
func (m *Module) Array(element ID, count uint32) ID {
	return m.declareType(opTypeArray, element, m.Word(count))
}

// Struct is the type of a tuple that is never in memory with a layout.
func (m *Module) Struct(members ...ID) ID { return m.declareType(opTypeStruct, members...) }

func (m *Module) pointer(class Class, to ID) ID {
	return m.declareType(opTypePointer, uint32(class), to)
}

// Member is an integer of a block, at an offset in bytes.
type Member struct{ Offset, Width int }

// block declares a structure with a layout. It is not interned, since its
// decorations are part of it.
func (m *Module) block(members ...Member) ID {
	operands := []uint32{m.fresh()}
	m.decorations.add(opDecorate, operands[0], decorationBlock)
	for i, member := range members {
		operands = append(operands, m.Int(member.Width))
		m.decorations.add(opMemberDecorate, operands[0], uint32(i), decorationOffset, uint32(member.Offset))
	}
	m.declarations.add(opTypeStruct, operands...)
	return operands[0]
}

// Truth is true or false.
func (m *Module) Truth(value bool) ID {
	if value {
		return m.declareConstant(opConstantTrue, m.Bool())
	}
	return m.declareConstant(opConstantFalse, m.Bool())
}

// Number is the constant of a numeric type of the given width, from its
// zero-extended bits.
func (m *Module) Number(typ ID, width int, bits uint64) ID {
	if width == 64 {
		return m.declareConstant(opConstant, typ, uint32(bits), uint32(bits>>32))
	}
	return m.declareConstant(opConstant, typ, uint32(bits))
}

// Word is a 32-bit integer constant.
func (m *Module) Word(n uint32) ID { return m.Number(m.Int(32), 32, uint64(n)) }
