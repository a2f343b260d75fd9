// Every operation rounds, so that all devices agree.
#pragma OPENCL FP_CONTRACT OFF

typedef int __attribute__((may_alias)) stored_i32;
static inline int add_i32(int x, int y) { return (int)((uint)x + (uint)y); }
static inline int mul_i32(int x, int y) { return (int)((uint)x * (uint)y); }
// A large grid is launched in parts, each at an offset.
#define group_id(size) ((int)(get_group_id(0) + get_global_offset(0) / size))
#define local_id() ((int)get_local_id(0))
// The atomics and fences of OpenCL C 1.2 need reach no further than the group.
#if __OPENCL_C_VERSION__ == 200 || __OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_atomic_scope_device)
#define DEVICE_SCOPE
#endif
static inline int device_compare_exchange_strong_i32(volatile __global int *at, int expected, int value) {
#ifdef DEVICE_SCOPE
  atomic_compare_exchange_strong_explicit((volatile __global atomic_int *)at, &expected, value, memory_order_relaxed, memory_order_relaxed, memory_scope_device);
  return expected;
#else
  return atomic_cmpxchg(at, expected, value);
#endif
}
#if defined(__NV_CL_C_VERSION)
#define device_fence() __asm__ volatile("membar.gl;" ::: "memory")
#elif defined(__AMDGCN__) && !defined(PORTABLE)
#define device_fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#elif defined(DEVICE_SCOPE)
#define device_fence() atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#else
#define device_fence() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif
// OpenCL 1.2 has no atomic load. On these GPUs a volatile one is, and it does not queue as an update does.
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define atomic_read(at, T) (*(volatile T *)(at))
#else
#define atomic_read(at, T) atomic_or(at, 0)
#endif
static inline int device_load_i32(volatile __global int *at) {
#ifdef DEVICE_SCOPE
  return atomic_load_explicit((volatile __global atomic_int *)at, memory_order_relaxed, memory_scope_device);
#else
  return atomic_read(at, __global int);
#endif
}
static inline int device_exchange_i32(volatile __global int *at, int value) {
#ifdef DEVICE_SCOPE
  return atomic_exchange_explicit((volatile __global atomic_int *)at, value, memory_order_relaxed, memory_scope_device);
#else
  return atomic_xchg(at, value);
#endif
}

__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void locks_k0(__global volatile stored_i32 *v_1, __global volatile stored_i32 *v_2) {
  int old_4 = 0;
  int old_6 = 0;
  int old_7 = 0;
  int v_3 = add_i32(mul_i32(group_id(64), 64), local_id()) & 3;
  for (;;) {
    old_4 = device_compare_exchange_strong_i32(&v_2[v_3], 0, 3);
    if ((old_4 & 1) == 0) {
      device_fence();
      int zero_5 = old_4 >> 1;
      old_6 = device_load_i32(&v_1[add_i32(v_3, zero_5)]);
      old_7 = device_exchange_i32(&v_1[v_3], add_i32(old_6, add_i32(mul_i32(group_id(64), 64), local_id())));
      device_fence();
      device_exchange_i32(&v_2[v_3], old_7 & zero_5);
    }
    if ((old_4 & 2) == 0) {
      break;
    }
  }
}
