package clc

import (
	"strconv"

	"github.com/futhgo/futhgo/ir/imp"
)

// PortableSubgroup is the SubgroupSize to offer for a device with Intel's or
// Khronos's shuffles, whose driver picks the true size for each kernel.
const PortableSubgroup = 8

// Portable is a build option that leaves out what only some drivers have. It is for
// one that rejects what it was expected to take.
const Portable = "-DPORTABLE"

// shuffleSource is right whatever the driver turns out to have: without
// shuffles, or with subgroups that are too small, it goes through shared memory.
var shuffleSource = `#if defined(PORTABLE)
#elif defined(__NV_CL_C_VERSION)
#define warp_shuffle
#elif defined(cl_intel_subgroups)
#pragma OPENCL EXTENSION cl_intel_subgroups : enable
#define lane_shuffle intel_sub_group_shuffle
#elif defined(cl_khr_subgroup_shuffle) && __OPENCL_C_VERSION__ >= 200
#define lane_shuffle sub_group_shuffle
#endif
#ifdef lane_shuffle
#define shuffling_id() ((int)(get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id()))
#else
#define shuffling_id() ((int)get_local_id(0))
#endif
static uint shuffle_word(uint value, int from, __local uint *relay) {
#ifdef warp_shuffle
  uint result;
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 0x1f, 0xffffffff;" : "=r"(result) : "r"(value), "r"(from & 31));
  return result;
#else
#ifdef lane_shuffle
  if (get_max_sub_group_size() % ` + strconv.Itoa(PortableSubgroup) + ` == 0) return lane_shuffle(value, (uint)from % get_max_sub_group_size());
#endif
  relay[shuffling_id()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = relay[(uint)from % get_local_size(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
#endif
}`

const relayName = "relay"

// RelayBytes is the shared memory that a kernel with Shuffles may take beyond its own.
func RelayBytes(groupSize int64) int64 { return 4 * groupSize }

// prepareShuffles declares what the Shuffles of a kernel need, if it has any.
func (f *function) prepareShuffles() {
	if !f.shuffles {
		return
	}
	f.builtin(pure, "size_t", "get_local_id", "uint")
	f.builtin(pure, "size_t", "get_local_size", "uint")
	f.builtin(convergent, "void", "barrier", "uint")
	f.line("__local uint %s[%d];", relayName, f.groupSize)
}

func (p *Program) shuffleHelper() string { return p.helper("shuffle_word", "%s", shuffleSource) }

func (f *function) shuffle(s *imp.Shuffle) {
	f.line("%s = %s(%s, %s, %s);", f.vars[s.Var].name, f.shuffleHelper(), f.expr(s.Value), f.expr(s.From), relayName)
}
