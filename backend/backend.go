package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/futhgo/futhgo/backend/internal/legalise"
	"github.com/futhgo/futhgo/backend/internal/narrow"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// API is Vulkan, OpenCL or the built-in backend. Making one loads no driver.
type API interface {
	// Name is "vulkan", "opencl" or "go".
	Name() string
	// Devices lists the devices, unusable ones included. Its error says what to
	// install.
	Devices() ([]Info, error)
	// Open opens the device with this index in Devices.
	Open(index int) (Device, error)
	// Generic describes a typical GPU, for emitting kernels without a driver.
	Generic() Info
	// Emit translates a kernel to a complete module, and names its file extension.
	Emit(kernel *Specialised) (code []byte, extension string)
}

// Info describes a device.
type Info struct {
	Name   string
	Driver string
	// Unusable, if not empty, says why the device cannot be opened and what to do.
	Unusable string
	// CPU marks a software driver.
	CPU bool
	// OtherStrategies asks for the kernels that suit a GPU on a CPU, and the reverse.
	OtherStrategies bool
	Workarounds
	// Lanes, unless zero, asks for loops of independent trips as vector code of up to this width, 8 or 16;
	// see Specialised.
	Lanes int64
	// WideAddresses says that nothing is gained by computing addresses in 32 bits.
	WideAddresses bool
	// ChecksAccesses says that one outside a block is an error, so no index may lose its high bits.
	ChecksAccesses bool

	MaxGroupSize   int64
	MaxSharedBytes int64
	MaxBufferBytes int64
	// Capacity is how many threads keep the device busy.
	Capacity int64
	// LockStep and SubgroupSize are the properties of those names. Zero means 1.
	LockStep, SubgroupSize int64

	Features Features
	// Native reports whether the backend translates an operator outside the core
	// (see Specialised), exactly as prim defines it or within a few ulp. It is not
	// asked about f16, shifts or integer division.
	Native func(op prim.Op, t prim.Type) bool
}

// Workarounds ask the specialiser for code that avoids the faults of a driver.
type Workarounds = legalise.Workarounds

// Widths says for which of f32 and f64 something holds.
type Widths = legalise.Widths

// The limits of Workarounds. Each is about what a driver builds in a second.
const (
	InlineLimitOnGPU = 50_000
	InlineLimitOnCPU = 12_000
	OutlineLimit     = 16_000
)

// Features are what a device may lack.
type Features struct {
	// Without Int8 or Int16, the specialiser makes those types of 32-bit ones.
	Int8, Int16, Int64, Float64, Atomics64 bool
	AtomicAddF32, AtomicAddF64             bool
	// SharedLayout says that the arena can be seen as elements of several sizes.
	SharedLayout bool
}

// Specialised is a kernel made ready for one device, group size and choice of
// statics. It holds no Query, no static, no GroupSize coordinate and no f16, and
// every Count is a positive i64 constant. Bool is not in memory of any space, is
// not a kernel parameter, and is not converted or ordered. In memory a bool has
// become a u8 and an f16 a u16, and as a kernel parameter either has become a u32.
//
// It has no 8- or 16-bit integer that the device lacks.
//
// An Index may also be a u32, which promises that the offset in bytes is one too.
//
// No variable points into the arena. An Address in it has the Block Arena, and an
// i32 Index from its start. ArenaBytes is nil if there is no such Address, and is
// otherwise a constant multiple of 8. Without SharedLayout, its elements have one size.
//
// Its operators are the device's native ones and this core:
//
//   - Add, Sub, Mul, Neg, Abs, And, Or, Xor, Not, Eq, Ne, Lt, Le and Select;
//   - on integers Min and Max, Shl and Shr by a count below the width, and Quot and
//     Rem by a divisor that is not zero and does not overflow;
//   - on 32-bit integers PopCount and Clz;
//   - on floats Div, Mad, Sqrt, Floor, Ceil, IsNaN and IsInf, and on f32 Trunc and Round.
//
// A float that is converted to an integer fits it, and that type is i32 or i64.
//
// Given Lanes it may hold vectors (see imp.Ramp), whose operators are those of the core
// without IsNaN, IsInf and the integer Abs, Min and Max, and the native float functions.
type Specialised struct {
	Kernel *imp.Kernel
	// Funs are the device functions that Kernel needs, callees first.
	Funs      []*imp.Fun
	GroupSize int64
	// Lanes is the width of its vectors.
	Lanes int64
	Needs legalise.Needs
	// ProductsHidden says that no compiler could fuse its products with its sums.
	ProductsHidden bool
	// Scalar, unless nil, is the same kernel without its vectors, for a driver that rejects them.
	Scalar *Specialised

	// guard is nil if any launch will do. The rest is room for Fit to work in.
	guard   *narrow.Guard
	scalars []uint64
	args    []Arg
}

// Buffer is device memory, of the device that allocated it.
type Buffer interface {
	Bytes() int64
}

// CheckRange fails unless a range lies inside a buffer. A driver need not notice one that
// strays into a neighbour.
func CheckRange(b Buffer, offset, bytes int64) error {
	if offset < 0 || bytes < 0 || bytes > b.Bytes()-offset {
		return fmt.Errorf("%d bytes at offset %d are outside a buffer of %d", bytes, offset, b.Bytes())
	}
	return nil
}

// Kernel is a kernel that a device has prepared.
type Kernel interface {
	// SharedBytes is the shared memory that the driver is asked for.
	SharedBytes() int64
}

// An Interruptible is a Kernel that can be stopped midway.
type Interruptible interface {
	// InterruptOn has the next launch fail with the context's error, should that end first.
	InterruptOn(context.Context)
}

// Arg is the argument for a kernel parameter: a buffer for a block, or else a
// scalar's bits. A block that the kernel does not touch may be nil.
type Arg struct {
	Buffer Buffer
	Bits   uint64
}

// ErrOutOfMemory is wrapped by the error of an allocation that did not fit.
var ErrOutOfMemory = errors.New(source.OutOfMemory)

// ErrDeviceLost is wrapped by the errors of a Device that can run nothing more.
var ErrDeviceLost = errors.New("the device was lost")

// GroupRefused is wrapped by the error of a launch whose kernel cannot have so many threads in a group, though
// other kernels can. It may need too many registers, which only the driver knows.
type GroupRefused struct {
	// Size was asked for, and Most is worth a try.
	Size, Most int64
}

func (r GroupRefused) Error() string {
	return fmt.Sprintf("the driver cannot run this kernel in groups of %d threads; it may in groups of %d", r.Size, r.Most)
}

// A Timer is a Device with a clock of its own.
type Timer interface {
	// TimeLaunch is Launch and Wait, on an idle device. It returns how long the kernel ran, or zero
	// if the driver does not tell.
	TimeLaunch(kernel Kernel, groups int64, args []Arg) (time.Duration, error)
}

// TimeLaunch is that of a Timer, for any device.
func TimeLaunch(device Device, kernel Kernel, groups int64, args []Arg) (time.Duration, error) {
	if timer, is := device.(Timer); is {
		return timer.TimeLaunch(kernel, groups, args)
	}
	return 0, cmp.Or(device.Launch(kernel, groups, args), device.Wait())
}

// A Mapper is a Device whose buffers may lie in the host's memory, where they can be written without a copy.
type Mapper interface {
	// Map waits for the work on a buffer, and returns its memory for the caller to overwrite, or else nil.
	Map(Buffer) ([]byte, error)
	// Unmap takes that memory back, before the buffer is used in any other way.
	Unmap(b Buffer, memory []byte) error
}

// Device is an open device with one in-order queue. Only Read and Wait need
// wait for it, so any method may report the failure of earlier work. It keeps no
// slice that it is given, and is not for concurrent use.
type Device interface {
	Info() Info
	// Configure comes before the first Prepare, if at all.
	Configure(Settings)
	// Alloc takes a positive multiple of 8.
	Alloc(bytes int64) (Buffer, error)
	// Free releases a buffer once the queued work is done with it.
	Free(Buffer)
	Write(to Buffer, offset int64, data []byte) error
	Read(from Buffer, offset int64, data []byte) error
	Copy(to Buffer, toOffset int64, from Buffer, fromOffset, bytes int64) error
	// Prepare may put off the build until the kernel has to run, so as to build
	// several at once.
	Prepare(*Specialised) (Kernel, error)
	// Launch takes from 1 to 2^31-1 groups, whatever the driver's own limit.
	Launch(kernel Kernel, groups int64, args []Arg) error
	Wait() error
	Close() error
}
