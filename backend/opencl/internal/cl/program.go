package cl

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Program is a built program.
type Program uintptr

// Build compiles source. The error of a failed build holds the compiler's log.
func (q *Queue) Build(source, options string) (Program, error) {
	var status Status
	text := cString(source)
	program, _, _ := purego.SyscallN(createProgramWithSource.address, q.context, 1, uintptr(unsafe.Pointer(&text)), 0, uintptr(unsafe.Pointer(&status)))
	if err := createProgramWithSource.check(status); err != nil {
		return 0, err
	}
	return q.build(program, options)
}

// BuildBinary is Build for what Binary returned, which is not empty.
func (q *Queue) BuildBinary(binary []byte, options string) (Program, error) {
	var status Status
	size, start := uintptr(len(binary)), &binary[0]
	program, _, _ := purego.SyscallN(createProgramWithBinary.address, q.context, 1, uintptr(unsafe.Pointer(&q.device)),
		uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&start)), 0, uintptr(unsafe.Pointer(&status)))
	if err := createProgramWithBinary.check(status); err != nil {
		return 0, err
	}
	return q.build(program, options)
}

func (q *Queue) build(program uintptr, options string) (Program, error) {
	defer keepSignalHandlers()()
	if err := buildProgram.call(program, 1, uintptr(unsafe.Pointer(&q.device)), uintptr(unsafe.Pointer(cString(options))), 0, 0); err != nil {
		const buildLog = 0x1183
		err = fmt.Errorf("%w\n%s", err, getProgramBuildInfo.text(program, uintptr(q.device), buildLog))
		return 0, errors.Join(err, Program(program).Release())
	}
	return Program(program), nil
}

// Binary returns the program in the driver's own form, or nil if the driver has none.
func (p Program) Binary() []byte {
	defer keepSignalHandlers()()
	const binarySizes, binaries = 0x1165, 0x1166
	var size uintptr
	if getProgramInfo.call(uintptr(p), binarySizes, unsafe.Sizeof(size), uintptr(unsafe.Pointer(&size)), 0) != nil || size == 0 {
		return nil
	}
	binary := make([]byte, size)
	start := &binary[0]
	if getProgramInfo.call(uintptr(p), binaries, unsafe.Sizeof(start), uintptr(unsafe.Pointer(&start)), 0) != nil {
		return nil
	}
	return binary
}

// Kernel makes a kernel of the program, with arguments of its own.
func (p Program) Kernel(name string) (Kernel, error) {
	var status Status
	kernel, _, _ := purego.SyscallN(createKernel.address, uintptr(p), uintptr(unsafe.Pointer(cString(name))), uintptr(unsafe.Pointer(&status)))
	return Kernel(kernel), createKernel.check(status)
}

// Release frees the program once its kernels are released.
func (p Program) Release() error { return releaseProgram.call(uintptr(p)) }

func cString(s string) *byte { return &append([]byte(s), 0)[0] }
