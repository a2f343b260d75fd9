// Package cl calls the few OpenCL 1.2 functions that the backend needs, through
// purego. Handles are plain words that their owner must release.
package cl

import (
	"fmt"
	"sync"

	"github.com/ebitengine/purego"
)

// function is an entry point of the library, whose address load fills in.
type function struct {
	name    string
	address uintptr
}

var (
	getPlatformIDs          = function{name: "clGetPlatformIDs"}
	getPlatformInfo         = function{name: "clGetPlatformInfo"}
	getDeviceIDs            = function{name: "clGetDeviceIDs"}
	getDeviceInfo           = function{name: "clGetDeviceInfo"}
	createContext           = function{name: "clCreateContext"}
	releaseContext          = function{name: "clReleaseContext"}
	createCommandQueue      = function{name: "clCreateCommandQueue"}
	releaseCommandQueue     = function{name: "clReleaseCommandQueue"}
	createBuffer            = function{name: "clCreateBuffer"}
	releaseMemObject        = function{name: "clReleaseMemObject"}
	createProgramWithSource = function{name: "clCreateProgramWithSource"}
	createProgramWithBinary = function{name: "clCreateProgramWithBinary"}
	getProgramInfo          = function{name: "clGetProgramInfo"}
	buildProgram            = function{name: "clBuildProgram"}
	getProgramBuildInfo     = function{name: "clGetProgramBuildInfo"}
	releaseProgram          = function{name: "clReleaseProgram"}
	createKernel            = function{name: "clCreateKernel"}
	releaseKernel           = function{name: "clReleaseKernel"}
	setKernelArg            = function{name: "clSetKernelArg"}
	enqueueNDRangeKernel    = function{name: "clEnqueueNDRangeKernel"}
	enqueueReadBuffer       = function{name: "clEnqueueReadBuffer"}
	enqueueWriteBuffer      = function{name: "clEnqueueWriteBuffer"}
	enqueueCopyBuffer       = function{name: "clEnqueueCopyBuffer"}
	flush                   = function{name: "clFlush"}
	finish                  = function{name: "clFinish"}
)

var (
	loadOnce  sync.Once
	loadError error
)

func load() error {
	loadOnce.Do(func() {
		library, err := openLibrary()
		for _, f := range []*function{
			&getPlatformIDs, &getPlatformInfo, &getDeviceIDs, &getDeviceInfo, &createContext, &releaseContext,
			&createCommandQueue, &releaseCommandQueue, &createBuffer, &releaseMemObject, &createProgramWithSource,
			&createProgramWithBinary, &getProgramInfo,
			&buildProgram, &getProgramBuildInfo, &releaseProgram, &createKernel, &releaseKernel, &setKernelArg,
			&enqueueNDRangeKernel, &enqueueReadBuffer, &enqueueWriteBuffer, &enqueueCopyBuffer, &flush, &finish,
		} {
			if err == nil {
				f.address, err = findSymbol(library, f.name)
			}
		}
		if err != nil {
			loadError = fmt.Errorf("cannot load the OpenCL library: %w", err)
		}
	})
	return loadError
}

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
	InvalidBufferSize  Status = -61
	noPlatform         Status = -1001
)

func (s Status) Error() string {
	meaning := "see the OpenCL specification"
	switch s {
	case DeviceNotAvailable:
		meaning = "the device is not available"
	case -3:
		meaning = "the driver has no compiler"
	case AllocationFailure:
		meaning = "device memory ran out"
	case OutOfResources:
		meaning = "the device ran out of resources, or a kernel crashed"
	case OutOfHostMemory:
		meaning = "host memory ran out"
	case -11:
		meaning = "the build failed"
	case -30:
		meaning = "an argument is invalid"
	case InvalidQueue:
		meaning = "the queue no longer works"
	case -54, -55:
		meaning = "the group is too large for this kernel; choose a smaller group size"
	case InvalidBufferSize:
		meaning = "the buffer is too large"
	}
	return fmt.Sprintf("error %d (%s)", int32(s), meaning)
}
