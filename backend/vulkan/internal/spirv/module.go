package spirv

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/list"
)

// ID names a type, a constant, a value, a label or a function.
type ID = uint32

// section is a run of instructions.
type section []uint32

func (s *section) add(op Op, operands ...uint32) {
	*s = append(append(list.Roomy(*s, len(operands)+1), firstWord(op, operands)), operands...)
}

func firstWord(op Op, operands []uint32) uint32 { return uint32(len(operands)+1)<<16 | uint32(op) }

// literal encodes a string: zero-terminated, and padded to whole words.
func literal(text string) []uint32 {
	words := make([]uint32, len(text)/4+1)
	for i := range len(text) {
		words[i/4] |= uint32(text[i]) << (8 * (i % 4))
	}
	return words
}

// Module is a module under construction.
type Module struct {
	last         ID
	capabilities []capability
	glsl         ID
	floatWidths  []int
	// globals are all in the entry point's interface, as SPIR-V 1.4 requires.
	globals []ID

	names, decorations, declarations section
	// code has the parts of the finished functions.
	code []section

	interned map[declaration]ID
	tails    map[string]uint32
	builtIns map[BuiltIn]ID
	cells    map[cell]ID
}

// NewModule returns an empty module.
func NewModule() *Module {
	const usualDeclarations = 56
	return &Module{interned: make(map[declaration]ID, usualDeclarations), tails: map[string]uint32{}, builtIns: map[BuiltIn]ID{}, cells: map[cell]ID{}}
}

func (m *Module) fresh() ID {
	m.last++
	return m.last
}

func (m *Module) require(c capability) { m.capabilities = list.AppendNew(m.capabilities, c) }

// Name attaches a name for disassemblers.
func (m *Module) Name(id ID, name string) {
	const longest = 200
	if name != "" {
		m.names.add(opName, append([]uint32{id}, literal(strings.ToValidUTF8(name[:min(len(name), longest)], ""))...)...)
	}
}

// FloatControls says how the floats of one width are to behave. The device must
// support what is asked for.
type FloatControls struct {
	// KeepSpecials stops the driver from assuming that there are no NaNs,
	// infinities and negative zeros.
	KeepSpecials  bool
	KeepDenormals bool
	// RoundToEven rules out rounding towards zero, which Vulkan otherwise allows.
	RoundToEven bool
}

// EntryPoint describes the module's one entry point, which is called "main".
type EntryPoint struct {
	Function         ID
	GroupSize        uint32
	Float32, Float64 FloatControls
}

// Assemble returns the words of the finished module.
func (m *Module) Assemble(entry EntryPoint) []uint32 {
	var modes section
	modes.add(opExecutionMode, entry.Function, modeLocalSize, entry.GroupSize, 1, 1)
	for _, width := range m.floatWidths {
		controls := entry.Float32
		if width == 64 {
			controls = entry.Float64
		}
		ask := func(wanted bool, needed capability, mode uint32) {
			if wanted {
				m.require(needed)
				modes.add(opExecutionMode, entry.Function, mode, uint32(width))
			}
		}
		ask(controls.KeepSpecials, canSignedZeroInfNanPreserve, modeSignedZeroInfNanPreserve)
		ask(controls.KeepDenormals, canDenormPreserve, modeDenormPreserve)
		ask(controls.RoundToEven, canRoundingModeRTE, modeRoundingModeRTE)
	}
	m.require(canShader)
	m.require(canBufferAddresses)
	slices.Sort(m.capabilities)

	head := section{magic, version, 0, m.last + 1, 0}
	for _, c := range m.capabilities {
		head.add(opCapability, uint32(c))
	}
	if slices.Contains(m.capabilities, canSharedLayout) {
		head.add(opExtension, literal("SPV_KHR_workgroup_memory_explicit_layout")...)
	}
	if slices.Contains(m.capabilities, canAtomicFloat32Add) || slices.Contains(m.capabilities, canAtomicFloat64Add) {
		head.add(opExtension, literal("SPV_EXT_shader_atomic_float_add")...)
	}
	if m.glsl != 0 {
		head.add(opExtInstImport, append([]uint32{m.glsl}, literal("GLSL.std.450")...)...)
	}
	head.add(opMemoryModel, addressingPhysicalStorageBuffer64, memoryModelGLSL450)
	head.add(opEntryPoint, slices.Concat([]uint32{modelGLCompute, entry.Function}, literal("main"), m.globals)...)
	return slices.Concat(append([]section{head, modes, m.names, m.decorations, m.declarations}, m.code...)...)
}

// Bytes returns words as the contents of a .spv file.
func Bytes(words []uint32) []byte {
	data := make([]byte, 0, 4*len(words))
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}
