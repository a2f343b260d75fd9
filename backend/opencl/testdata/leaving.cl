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
static inline int device_fetch_add_i32(volatile __global int *at, int value) {
#ifdef DEVICE_SCOPE
  return atomic_fetch_add_explicit((volatile __global atomic_int *)at, value, memory_order_relaxed, memory_scope_device);
#else
  return atomic_add(at, value);
#endif
}

__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void leaving_k0(__global stored_i32 *v_1, int v_2) {
  int old_8 = 0;
  if (add_i32(mul_i32(group_id(64), 64), local_id()) == 0) {
    int v_3 = -1;
    int v_4 = -1;
    for (int v_5 = 0; v_5 < 29; v_5 += 1) {
      int v_6 = 0;
      for (int v_7 = 0; v_7 < v_5; v_7 += 1) {
        v_6 = add_i32(add_i32(add_i32(v_6, v_7), v_7), 1);
      }
      if (v_5 == v_2) {
        v_3 = v_5;
        v_4 = v_6;
        break;
      }
      if (v_5 < v_2) {
        old_8 = device_fetch_add_i32(&v_1[2], 1);
      }
    }
    v_1[0] = v_3;
    v_1[1] = v_4;
  }
}
