package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/opencl"
	"github.com/futhgo/futhgo/backend/vulkan"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
)

// The compilers are where Debian 12 puts them.
const (
	clang       = "clang-15"
	amdLibrary  = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
	ptxLibrary  = "/usr/lib/clc/nvptx64--nvidiacl.bc"
	radvICD     = "/usr/share/vulkan/icd.d/radeon_icd.json"
	radvFlag    = "build-module"
	longestWait = 5 * time.Minute
	// mostSharedBytes is what NVIDIA gives a group. The compilers refuse a kernel that could never be launched.
	mostSharedBytes = 48 << 10
)

// A result is what a compiler made of a kernel. Registers is zero where it does not say.
type result struct {
	Registers int64
	// Spilled counts registers on AMD and bytes on NVIDIA. StackBytes is all that a thread keeps in memory.
	Spilled, StackBytes int64
	Time                time.Duration
	// Locks is set if the kernel has a lock, which was checked.
	Locks bool
	// Skipped marks a kernel that needs too much shared memory, or that this version of the compiler is known not to take.
	Skipped bool
	Fault   string
}

// A target is a compiler for a GPU.
type target struct {
	name string
	api  backend.API
	// versions are the commands that identify the compilers.
	versions [][]string
	// build takes a file that holds the code. Its error is the compiler's, or that of a check.
	build func(file string, code []byte) (result, error)
}

// described is an API whose generic GPU is changed to be some vendor's.
type described struct {
	backend.API
	change func(backend.Info) backend.Info
}

func (d described) Generic() backend.Info { return d.change(d.API.Generic()) }

func onNVIDIA(info backend.Info) backend.Info {
	info.SubgroupSize, info.LockStep, info.Features.AtomicAddF32, info.Features.AtomicAddF64 = 32, 32, true, true
	return info
}

// onApple keeps f64, which Metal lacks, so that no program is left out.
func onApple(info backend.Info) backend.Info {
	info.Features.Atomics64 = false
	return vulkan.OnMetal(info)
}

var mesaVersion = [][]string{{"dpkg-query", "-W", "mesa-vulkan-drivers"}}

var targets = []target{
	{"AMD navi21, RADV", vulkan.New(), mesaVersion, radv("")},
	{"AMD navi21, RADV with LLVM", vulkan.New(), mesaVersion, radv("llvm,")},
	{"AMD gfx1030, Clang", opencl.New(), [][]string{{clang, "--version"}, {"ls", amdLibrary}}, clangForAMD},
	{"NVIDIA sm_90, Clang and ptxas", described{opencl.New(), onNVIDIA}, [][]string{{clang, "--version"}, {"ls", ptxLibrary}, {"ptxas", "--version"}}, clangForNVIDIA},
	{"Metal 3.1, SPIRV-Cross", described{vulkan.New(), onApple}, [][]string{{"sh", "-c", "cksum <$(command -v spirv-cross)"}}, metal},
}

func (t target) version() (all string, _ error) {
	for _, command := range t.versions {
		output, _, err := execute(nil, command...)
		if err != nil {
			return "", err
		}
		all += output
	}
	return all, nil
}

// try returns an error only if it could not ask the compiler.
func (t target) try(module pipeline.Module) (result, error) {
	if module.SharedBytes > mostSharedBytes {
		return result{Skipped: true}, nil
	}
	folder, err := os.MkdirTemp("", "futhgo-vendorcheck")
	if err != nil {
		return result{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	file := filepath.Join(folder, "kernel"+filepath.Ext(module.File))
	if err := os.WriteFile(file, module.Code, 0o666); err != nil {
		return result{}, err
	}
	r, err := t.build(file, module.Code)
	if err != nil {
		r.Fault = err.Error()
	}
	return r, nil
}

// execute returns all that a command prints, and the processor time that it took.
func execute(environment []string, command ...string) (string, time.Duration, error) {
	ctx, cancel := context.WithTimeout(context.Background(), longestWait)
	defer cancel()
	run := exec.CommandContext(ctx, command[0], command[1:]...)
	run.Env = append(os.Environ(), environment...)
	output, err := run.CombinedOutput()
	if err != nil {
		return string(output), 0, fmt.Errorf("%s: %w\n%.600s", filepath.Base(command[0]), err, output)
	}
	return string(output), run.ProcessState.UserTime() + run.ProcessState.SystemTime(), nil
}

// figure returns the largest number that the pattern's group matches, or zero.
func figure(text, pattern string) (largest int64) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		n, _ := strconv.ParseInt(match[1], 10, 64)
		largest = max(largest, n)
	}
	return largest
}

// buildModule is the whole work of a process, since a driver reads its environment once and prints where it likes.
func buildModule(file string) error {
	code, err := os.ReadFile(file)
	if err == nil {
		err = vulkan.Compile(code)
	}
	return err
}

// The opcodes of SPIR-V's barrier and fence.
const opControlBarrier, opMemoryBarrier = 224, 225

func hasInstruction(module []byte, opcode uint16) bool {
	const headerBytes = 20
	for rest := module[headerBytes:]; len(rest) > 0; rest = rest[4*int(binary.LittleEndian.Uint16(rest[2:])):] {
		if binary.LittleEndian.Uint16(rest) == opcode {
			return true
		}
	}
	return false
}

func radv(options string) func(string, []byte) (result, error) {
	return func(file string, code []byte) (result, error) {
		self, err := os.Executable()
		if err != nil {
			return result{}, err
		}
		locks, debug := hasInstruction(code, opMemoryBarrier), options+"nocache,shaderstats"
		if locks {
			debug += ",shaders"
		}
		text, took, err := execute([]string{"RADV_FORCE_FAMILY=navi21", "RADV_DEBUG=" + debug, "VK_DRIVER_FILES=" + radvICD, "VK_ICD_FILENAMES=" + radvICD}, self, "-"+radvFlag, file)
		r := result{
			Registers: figure(text, `(?m)^VGPRs: (\d+)`), Spilled: figure(text, `(?m)^Spilled VGPRs: (\d+)`),
			StackBytes: figure(text, `(?m)^Scratch size: (\d+)`) / 64, Time: took, Locks: locks,
		}
		switch {
		case err != nil:
		case r.Registers == 0:
			err = errors.New("the driver printed no statistics")
		case locks:
			// The machine code is the last of several listings.
			err = amdAssembly.checkLocks(text[max(strings.LastIndex(text, "\ndisasm:"), strings.LastIndex(text, "\nBB0:"), 0):])
		}
		return r, err
	}
}

func hasFence(source []byte) bool { return bytes.Contains(source, []byte("device_fence();")) }

func compileOpenCL(file, flags string) (string, time.Duration, error) {
	return execute(nil, slices.Concat([]string{clang, "-x", "cl", "-O3", "-w", "-cl-fp32-correctly-rounded-divide-sqrt", "-S", "-o", "-", file}, strings.Fields(flags))...)
}

func clangForAMD(file string, code []byte) (result, error) {
	text, took, err := compileOpenCL(file, "-cl-std=CL2.0 -cl-uniform-work-group-size -target amdgcn-amd-amdhsa -mcpu=gfx1030 --rocm-device-lib-path="+amdLibrary)
	r := result{
		Registers: figure(text, `\.vgpr_count: +(\d+)`), Spilled: figure(text, `\.vgpr_spill_count: +(\d+)`),
		StackBytes: figure(text, `\.private_segment_fixed_size: +(\d+)`), Time: took, Locks: hasFence(code),
	}
	if err == nil && r.Locks {
		err = amdAssembly.checkLocks(text)
	}
	return r, err
}

// missingBuiltins are those that NVIDIA's driver has, and libclc does not.
const missingBuiltins = `#define get_global_offset(axis) 0
#define atom_add __sync_fetch_and_add
#define atom_and __sync_fetch_and_and
#define atom_or __sync_fetch_and_or
#define atom_xor __sync_fetch_and_xor
#define atom_xchg __sync_swap
#define atom_cmpxchg __sync_val_compare_and_swap
#define ATOM(name, T, op) __attribute__((overloadable)) T name(volatile __global T *at, T x) { \
  __asm volatile("atom.global." op " %0, [%1], %0;" : "+l"(x) : "l"(at)); return x; }
ATOM(atom_min, long, "min.s64") ATOM(atom_min, ulong, "min.u64")
ATOM(atom_max, long, "max.s64") ATOM(atom_max, ulong, "max.u64")
`

func clangForNVIDIA(file string, code []byte) (result, error) {
	if err := os.WriteFile(file, append([]byte(missingBuiltins), code...), 0o666); err != nil {
		return result{}, err
	}
	ptx, took, err := compileOpenCL(file, "-cl-std=CL1.2 -target nvptx64-nvidia-nvcl -march=sm_80 -D__NV_CL_C_VERSION=120 -Xclang -target-feature -Xclang +ptx70 "+
		"-Xclang -cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics -Xclang -mlink-builtin-bitcode -Xclang "+ptxLibrary)
	if err == nil {
		err = os.WriteFile(file+".ptx", []byte(ptx), 0o666)
	}
	if err != nil {
		return result{}, err
	}
	text, more, err := execute(nil, "ptxas", "-v", "-arch", "sm_90", "-o", file+".cubin", file+".ptx")
	r := result{
		Registers: figure(text, `Used (\d+) registers`), Spilled: figure(text, `(\d+) bytes spill stores`),
		StackBytes: figure(text, `(\d+) bytes stack frame`), Time: took + more, Locks: hasFence(code),
	}
	if err == nil && r.Locks {
		err = ptxAssembly.checkLocks(ptx)
	}
	return r, err
}

func metal(file string, code []byte) (result, error) {
	text, took, err := execute(nil, "spirv-cross", "--msl", "--msl-version", "30100", file)
	switch {
	case hasInstruction(code, opMemoryBarrier):
		err = errors.New("it has a fence, which becomes a barrier")
	case strings.Contains(text, "No backing variable for atomic operation"):
		// Debian 12's version cannot translate an atomic at an address.
		return result{Skipped: true}, nil
	case err != nil:
	case strings.Contains(text, "[[clang::optnone]]"):
		err = errors.New("it calls a function that is never optimised")
	case strings.Contains(text, "threadgroup_barrier") && !hasInstruction(code, opControlBarrier):
		err = errors.New("it has gained a barrier")
	}
	return result{Time: took}, err
}
