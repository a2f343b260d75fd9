// Every operation rounds, so that all devices agree.
#pragma OPENCL FP_CONTRACT OFF

typedef int __attribute__((may_alias)) stored_i32;
#define local_id() ((int)get_local_id(0))
static inline int add_i32(int x, int y) { return (int)((uint)x + (uint)y); }
static inline int mul_i32(int x, int y) { return (int)((uint)x * (uint)y); }
// A large grid is launched in parts, each at an offset.
#define group_id(size) ((int)(get_group_id(0) + get_global_offset(0) / size))

__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void branched_sum_k0(__global stored_i32 *v_1, __global stored_i32 *v_2, int v_3) {
  __local int v_5[64];
  int v_9 = 0;
  int v_4 = local_id();
  v_5[v_4] = v_2[add_i32(mul_i32(group_id(64), 64), local_id())];
  if (group_id(64) < v_3) {
    for (int v_6 = 1; v_6 < 4; v_6 += 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      int v_7 = 64 >> (v_6 & 31);
      if (v_4 < v_7) {
        v_5[v_4] = add_i32(v_5[v_4], v_5[add_i32(v_4, v_7)]);
      }
    }
    int v_8 = 4;
    for (;;) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (v_8 == 0) {
        break;
      }
      if (v_4 < v_8) {
        v_5[v_4] = add_i32(v_5[v_4], v_5[add_i32(v_4, v_8)]);
      }
      v_8 = v_8 >> 1;
    }
    v_9 = v_5[0];
  } else {
    barrier(CLK_LOCAL_MEM_FENCE);
    v_9 = v_5[63];
  }
  v_1[add_i32(mul_i32(group_id(64), 64), local_id())] = v_9;
}
