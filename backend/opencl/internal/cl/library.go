// Package cl calls the few OpenCL 1.2 functions that the backend needs, through
// purego. Handles are plain words that their owner must release.
package cl

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/ebitengine/purego"
)

// function is an entry point of the library, whose address load fills in.
type function struct {
	name    string
	address uintptr
}

var declared []*function

func declare(name string) *function {
	declared = append(declared, &function{name: name})
	return declared[len(declared)-1]
}

var (
	getPlatformIDs          = declare("clGetPlatformIDs")
	getPlatformInfo         = declare("clGetPlatformInfo")
	getDeviceIDs            = declare("clGetDeviceIDs")
	getDeviceInfo           = declare("clGetDeviceInfo")
	createContext           = declare("clCreateContext")
	releaseContext          = declare("clReleaseContext")
	createCommandQueue      = declare("clCreateCommandQueue")
	releaseCommandQueue     = declare("clReleaseCommandQueue")
	createBuffer            = declare("clCreateBuffer")
	releaseMemObject        = declare("clReleaseMemObject")
	createProgramWithSource = declare("clCreateProgramWithSource")
	createProgramWithBinary = declare("clCreateProgramWithBinary")
	getProgramInfo          = declare("clGetProgramInfo")
	buildProgram            = declare("clBuildProgram")
	getProgramBuildInfo     = declare("clGetProgramBuildInfo")
	releaseProgram          = declare("clReleaseProgram")
	createKernel            = declare("clCreateKernel")
	releaseKernel           = declare("clReleaseKernel")
	setKernelArg            = declare("clSetKernelArg")
	getKernelWorkGroupInfo  = declare("clGetKernelWorkGroupInfo")
	getEventProfilingInfo   = declare("clGetEventProfilingInfo")
	releaseEvent            = declare("clReleaseEvent")
	enqueueNDRangeKernel    = declare("clEnqueueNDRangeKernel")
	enqueueReadBuffer       = declare("clEnqueueReadBuffer")
	enqueueWriteBuffer      = declare("clEnqueueWriteBuffer")
	enqueueCopyBuffer       = declare("clEnqueueCopyBuffer")
	enqueueMapBuffer        = declare("clEnqueueMapBuffer")
	enqueueUnmapMemObject   = declare("clEnqueueUnmapMemObject")
	flush                   = declare("clFlush")
	finish                  = declare("clFinish")
)

var load = sync.OnceValue(func() error {
	library, err := openLibrary()
	for i := 0; i < len(declared) && err == nil; i++ {
		declared[i].address, err = findSymbol(library, declared[i].name)
	}
	if err != nil {
		return fmt.Errorf("cannot load the OpenCL library: %w", err)
	}
	return nil
})

// call runs a function that returns a status.
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) error {
	status, _, _ := purego.SyscallN(f.address, args...)
	return f.check(Status(status))
}

func (f *function) check(status Status) error {
	if status != 0 {
		return fmt.Errorf("%s: %w", f.name, status)
	}
	return nil
}

// Status is an error code of OpenCL.
type Status int32

// The statuses that callers tell apart.
const (
	deviceNotFound     Status = -1
	DeviceNotAvailable Status = -2
	AllocationFailure  Status = -4
	OutOfResources     Status = -5
	OutOfHostMemory    Status = -6
	InvalidQueue       Status = -36
	InvalidGroupSize   Status = -54
	InvalidBufferSize  Status = -61
	noPlatform         Status = -1001
)

var meanings = map[Status]string{
	DeviceNotAvailable: "the device is not available",
	-3:                 "the driver has no compiler",
	AllocationFailure:  "device memory ran out",
	OutOfResources:     "the device ran out of resources, or a kernel crashed",
	OutOfHostMemory:    "host memory ran out",
	-11:                "the build failed",
	-30:                "an argument is invalid",
	InvalidQueue:       "the queue no longer works",
	InvalidGroupSize:   "the group is too large for this kernel",
	-55:                "the group is too large for this device",
	InvalidBufferSize:  "the buffer is too large",
}

func (s Status) Error() string {
	return fmt.Sprintf("error %d (%s)", int32(s), cmp.Or(meanings[s], "see the OpenCL specification"))
}
