package opencl

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl/internal/cl"
)

// classified lets callers recognise a lack of memory, whenever the driver notices it, and a
// lost device. Some statuses mean a lack of memory only from certain calls, which name them.
func classified(err error, alsoMemory ...cl.Status) error {
	switch status, _ := errors.AsType[cl.Status](err); {
	case status == cl.AllocationFailure, status == cl.OutOfHostMemory, slices.Contains(alsoMemory, status):
		return fmt.Errorf("%w: %w", backend.ErrOutOfMemory, err)
	case status == cl.DeviceNotAvailable, status == cl.InvalidQueue:
		return lost(err)
	}
	return err
}

// refusal lets callers recognise a launch that failed for the size of its groups, given the kernel's
// CL_KERNEL_WORK_GROUP_SIZE. That limit counts only after a failure, since drivers may run larger groups than they promise.
func refusal(err error, size, promised int64) error {
	beyond := 0 < promised && promised < size
	if size == 1 || !errors.Is(err, cl.InvalidGroupSize) && (!beyond || !errors.Is(err, cl.OutOfResources)) {
		return err
	}
	if !beyond {
		promised = size - 1
	}
	return fmt.Errorf("%w (%w)", backend.GroupRefused{Size: size, Most: 1 << (bits.Len64(uint64(promised)) - 1)}, err)
}

func lost(err error) error {
	return fmt.Errorf("%w: %w; a kernel may have run for longer than the system's watchdog allows", backend.ErrDeviceLost, err)
}

// poclFolderHint is needed since PoCL itself gives no reason.
const poclFolderHint = "PoCL needs room in a folder that it can write to, which POCL_CACHE_DIR can name"

func (d *device) buildFailure(err error) error {
	if strings.HasPrefix(d.info.Driver, poclName) && !strings.Contains(err.Error(), "error:") {
		err = fmt.Errorf("%w\n%s", err, poclFolderHint)
	}
	return fmt.Errorf("%s cannot build it: %w", d.info.Driver, err)
}
