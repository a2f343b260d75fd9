package opencl

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/contract"
	"github.com/futhgo/futhgo/backend/opencl/internal/clc"
)

// pretender claims what only some GPU drivers have, so that the portable forms run.
type pretender struct {
	backend.API
	// options, unless nil, replace the driver's own.
	options []string
	// seen, unless nil, gathers the kernels.
	seen *clc.Program
}

type pretendingDevice struct {
	*device
	seen *clc.Program
}

func (p pretender) Open(index int) (backend.Device, error) {
	opened, err := p.API.Open(index)
	if err != nil {
		return nil, err
	}
	d := opened.(*device)
	if p.options != nil {
		d.options, d.skipsHeader = p.options, false
	}
	d.info.LockStep, d.info.SubgroupSize = max(d.info.LockStep, 8), max(d.info.SubgroupSize, 8)
	d.info.Features.AtomicAddF32, d.info.Features.AtomicAddF64 = true, d.info.Features.Atomics64
	return pretendingDevice{d, p.seen}, nil
}

func (d pretendingDevice) Prepare(kernel *backend.Specialised) (backend.Kernel, error) {
	if d.seen != nil {
		d.seen.Add(kernel)
	}
	return d.device.Prepare(kernel)
}

// The first options select NVIDIA's assembly language, and the second a version that does not exist.
func TestARejectedFastPathGivesWayToThePlainOne(t *testing.T) {
	nvidia := plainOptions + " -D__NV_CL_C_VERSION=120 -D__asm__=rejected"
	contract.RunExtensions(t, pretender{API: New(), options: []string{nvidia, "-cl-std=CL9.9", nvidia + " " + clc.Portable}})
}

// PoCL has the atomics of OpenCL C 3.0 too, though it is not asked for them.
func TestDeviceScopeAtomics(t *testing.T) {
	contract.RunAtomics(t, pretender{API: New(), options: []string{"-cl-std=CL3.0 -w -D__opencl_c_atomic_scope_device=1"}})
}

// findClang also finds the one that comes with Debian's PoCL, which has only a numbered name.
func findClang(t *testing.T) string {
	for _, pattern := range []string{"clang-[0-9]*", "clang"} {
		for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
			if found, _ := filepath.Glob(filepath.Join(folder, pattern)); len(found) > 0 {
				return found[len(found)-1]
			}
		}
	}
	t.Fatal("clang is not installed")
	return ""
}

// TestVendorsForms runs the portable forms. No driver here has the others, so they are
// compiled by Clang, on which NVIDIA's, AMD's and Intel's compilers are based.
func TestVendorsForms(t *testing.T) {
	var program clc.Program
	contract.RunExtensions(t, pretender{API: New(), seen: &program})
	for _, sample := range contract.Samples(t, New().Generic()) {
		program.Add(sample)
	}
	const (
		nvidia = "-target nvptx64-nvidia-nvcl -march=sm_60 -D__NV_CL_C_VERSION=120 -Xclang -cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"
		amd    = "-target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -emit-llvm"
		// Only the full header has Intel's functions.
		intel = "-target spir64 -emit-llvm -cl-no-stdinc -include opencl-c.h"
	)
	for _, c := range []struct {
		flags string
		want  []string
	}{
		{nvidia + " -cl-std=CL1.2", []string{"shfl.sync.idx.b32", "atom.global.add.f32", "atom.global.add.f64", "membar.gl"}},
		{nvidia + " -cl-std=CL1.2 " + clc.Portable, []string{"atomic_cmpxchg", "membar.gl"}},
		{amd + " -cl-std=CL1.2", []string{`fence syncscope("agent")`}},
		{amd + " -cl-std=CL2.0", []string{"atomic_compare_exchange_strong_explicit", "atomic_load_explicit"}},
		{intel + " -cl-std=CL1.2", []string{"intel_sub_group_shuffle", "mem_fence"}},
		{intel + " -cl-std=CL3.0", []string{"intel_sub_group_shuffle", "atomic_work_item_fence", "atomic_exchange_explicit"}},
		{intel + " -cl-std=CL3.0 -Xclang -cl-ext=-cl_intel_subgroups", []string{"_Z17sub_group_shuffle"}},
	} {
		clang := exec.Command(findClang(t), strings.Fields(c.flags+" -x cl -O2 -Werror -S -o - -")...)
		clang.Stdin = strings.NewReader(program.Source())
		output, err := clang.CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v\n%.2000s", c.flags, err, output)
			continue
		}
		for _, want := range c.want {
			if !strings.Contains(string(output), want) {
				t.Errorf("%s: the code has no %s", c.flags, want)
			}
		}
	}
}

// The workaround for Intel's driver is built by whichever driver there is.
func TestVolatileSharedMemory(t *testing.T) {
	l := newLauncher(t)
	l.volatileShared = true
	program := clc.Program{VolatileShared: true}
	var kernels []*kernel
	for _, sample := range contract.Samples(t, l.info) {
		program.Add(sample)
		prepared, err := l.Prepare(sample)
		must(t, err)
		kernels = append(kernels, prepared.(*kernel))
	}
	l.buildAll()
	for _, k := range kernels {
		must(t, k.failure)
	}
	source := program.Source()
	if all, marked := strings.Count(source, "__local "), strings.Count(source, "__local volatile "); all == 0 || marked != all {
		t.Errorf("%d of %d shared blocks are volatile:\n%s", marked, all, source)
	}
}
