package spirv

// The numbers in this file are those of the SPIR-V specification.

// Op is an opcode.
type Op uint32

// Opcodes that only the builder uses.
const (
	opName                   Op = 5
	opExtension              Op = 10
	opExtInstImport          Op = 11
	opExtInst                Op = 12
	opMemoryModel            Op = 14
	opEntryPoint             Op = 15
	opExecutionMode          Op = 16
	opCapability             Op = 17
	opTypeVoid               Op = 19
	opTypeBool               Op = 20
	opTypeInt                Op = 21
	opTypeFloat              Op = 22
	opTypeVector             Op = 23
	opTypeArray              Op = 28
	opTypeStruct             Op = 30
	opTypePointer            Op = 32
	opTypeFunction           Op = 33
	opConstantTrue           Op = 41
	opConstantFalse          Op = 42
	opConstant               Op = 43
	opFunction               Op = 54
	opFunctionParameter      Op = 55
	opFunctionEnd            Op = 56
	opFunctionCall           Op = 57
	opVariable               Op = 59
	opLoad                   Op = 61
	opStore                  Op = 62
	opAccessChain            Op = 65
	opDecorate               Op = 71
	opMemberDecorate         Op = 72
	opCompositeExtract       Op = 81
	opConvertUToPtr          Op = 120
	opControlBarrier         Op = 224
	opMemoryBarrier          Op = 225
	opAtomicStore            Op = 228
	opLoopMerge              Op = 246
	opSelectionMerge         Op = 247
	opLabel                  Op = 248
	opBranch                 Op = 249
	opBranchConditional      Op = 250
	opReturn                 Op = 253
	opReturnValue            Op = 254
	opGroupNonUniformShuffle Op = 345
	opAtomicFAdd             Op = 6035
)

// Opcodes for Function.Op.
const (
	CompositeConstruct   Op = 80
	ConvertFToS          Op = 110
	ConvertSToF          Op = 111
	ConvertUToF          Op = 112
	UConvert             Op = 113
	SConvert             Op = 114
	FConvert             Op = 115
	Bitcast              Op = 124
	SNegate              Op = 126
	FNegate              Op = 127
	IAdd                 Op = 128
	FAdd                 Op = 129
	ISub                 Op = 130
	FSub                 Op = 131
	IMul                 Op = 132
	FMul                 Op = 133
	UDiv                 Op = 134
	SDiv                 Op = 135
	FDiv                 Op = 136
	UMod                 Op = 137
	UMulExtended         Op = 151
	IsNan                Op = 156
	IsInf                Op = 157
	LogicalEqual         Op = 164
	LogicalNotEqual      Op = 165
	LogicalOr            Op = 166
	LogicalAnd           Op = 167
	LogicalNot           Op = 168
	Select               Op = 169
	IEqual               Op = 170
	INotEqual            Op = 171
	ULessThan            Op = 176
	SLessThan            Op = 177
	ULessThanEqual       Op = 178
	SLessThanEqual       Op = 179
	FOrdEqual            Op = 180
	FUnordNotEqual       Op = 183
	FOrdLessThan         Op = 184
	FOrdLessThanEqual    Op = 188
	ShiftRightLogical    Op = 194
	ShiftRightArithmetic Op = 195
	ShiftLeftLogical     Op = 196
	BitwiseOr            Op = 197
	BitwiseXor           Op = 198
	BitwiseAnd           Op = 199
	Not                  Op = 200
	BitCount             Op = 205
)

// Opcodes for Function.Atomic.
const (
	AtomicLoad            Op = 227
	AtomicExchange        Op = 229
	AtomicCompareExchange Op = 230
	AtomicIAdd            Op = 234
	AtomicSMin            Op = 236
	AtomicUMin            Op = 237
	AtomicSMax            Op = 238
	AtomicUMax            Op = 239
	AtomicAnd             Op = 240
	AtomicOr              Op = 241
	AtomicXor             Op = 242
)

// extended marks an Op that is the number of a GLSL.std.450 instruction.
const extended Op = 1 << 16

// Extended instructions, also for Function.Op.
const (
	RoundEven = extended | 2
	Trunc     = extended | 3
	FAbs      = extended | 4
	SAbs      = extended | 5
	Floor     = extended | 8
	Ceil      = extended | 9
	Sqrt      = extended | 31
	Fma       = extended | 50
	UMin      = extended | 38
	SMin      = extended | 39
	UMax      = extended | 41
	SMax      = extended | 42
	FindUMsb  = extended | 75
)

type capability uint32

// Capabilities.
const (
	canShader                   capability = 1
	canFloat64                  capability = 10
	canInt64                    capability = 11
	canInt64Atomics             capability = 12
	canInt16                    capability = 22
	canInt8                     capability = 39
	canGroupNonUniform          capability = 61
	canGroupNonUniformShuffle   capability = 65
	canSharedLayout             capability = 4428
	canSharedLayout8            capability = 4429
	canSharedLayout16           capability = 4430
	canStorage16                capability = 4433
	canStorage8                 capability = 4448
	canDenormPreserve           capability = 4464
	canSignedZeroInfNanPreserve capability = 4466
	canRoundingModeRTE          capability = 4467
	canBufferAddresses          capability = 5347
	canAtomicFloat32Add         capability = 6033
	canAtomicFloat64Add         capability = 6034
)

// Class is a storage class.
type Class uint32

// Storage classes.
const (
	input        Class = 1
	Workgroup    Class = 4
	Local        Class = 7
	PushConstant Class = 9
	Buffer       Class = 5349
)

// BuiltIn is an input that the device supplies.
type BuiltIn uint32

// The first two are vectors of three 32-bit integers, and those of subgroups one such integer.
const (
	WorkgroupID               BuiltIn = 26
	LocalInvocationID         BuiltIn = 27
	SubgroupSize              BuiltIn = 36
	SubgroupID                BuiltIn = 40
	SubgroupLocalInvocationID BuiltIn = 41
)

const (
	magic   = 0x07230203
	version = 0x00010500

	addressingPhysicalStorageBuffer64 = 5348
	memoryModelGLSL450                = 1
	modelGLCompute                    = 5

	modeLocalSize                = 17
	modeDenormPreserve           = 4459
	modeSignedZeroInfNanPreserve = 4461
	modeRoundingModeRTE          = 4462

	decorationBlock         = 2
	decorationArrayStride   = 6
	decorationBuiltIn       = 11
	decorationAliased       = 20
	decorationCoherent      = 23
	decorationOffset        = 35
	decorationNoContraction = 42

	accessAligned = 2

	scopeDevice    = 1
	scopeWorkgroup = 2
	scopeSubgroup  = 3

	semanticsRelaxed         = 0
	semanticsAcquireRelease  = 0x8
	semanticsBufferMemory    = 0x40
	semanticsWorkgroupMemory = 0x100
)
