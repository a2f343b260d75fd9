// Every operation rounds, so that all devices agree.
#pragma OPENCL FP_CONTRACT OFF

typedef long __attribute__((may_alias)) stored_i64;
typedef int __attribute__((may_alias)) stored_i32;
static inline int add_i32(int x, int y) { return (int)((uint)x + (uint)y); }
static inline int mul_i32(int x, int y) { return (int)((uint)x * (uint)y); }
// A large grid is launched in parts, each at an offset.
#define group_id(size) ((int)(get_group_id(0) + get_global_offset(0) / size))
#define local_id() ((int)get_local_id(0))
// On a GPU mem_fence may reach no further than the group.
#if defined(__NV_CL_C_VERSION)
#define device_fence() __asm__ volatile("membar.gl;" ::: "memory")
#elif defined(__AMDGCN__) && !defined(PORTABLE)
#define device_fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#elif __OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_atomic_scope_device)
#define device_fence() atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#else
#define device_fence() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif
static inline long add_i64(long x, long y) { return (long)((ulong)x + (ulong)y); }

__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void locks_k0(__global volatile stored_i64 *v_1, __global volatile stored_i32 *v_2) {
  int old_5 = 0;
  int old_6 = 0;
  int v_3 = add_i32(mul_i32(group_id(64), 64), local_id()) & 3;
  bool v_4 = (bool)0;
  for (;;) {
    if (v_4) {
      break;
    }
    old_5 = atomic_cmpxchg(&v_2[v_3], 0, 1);
    v_4 = old_5 == 0;
    if (v_4) {
      device_fence();
      v_1[v_3] = add_i64(v_1[v_3], (long)add_i32(mul_i32(group_id(64), 64), local_id()));
      device_fence();
      old_6 = atomic_xchg(&v_2[v_3], 0);
    }
    device_fence();
  }
}
