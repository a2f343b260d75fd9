// Every operation rounds, so that all devices agree.
#pragma OPENCL FP_CONTRACT OFF

typedef int __attribute__((may_alias)) stored_i32;
static inline int add_i32(int x, int y) { return (int)((uint)x + (uint)y); }
static inline int mul_i32(int x, int y) { return (int)((uint)x * (uint)y); }
// A large grid is launched in parts, each at an offset.
#define group_id(size) ((int)(get_group_id(0) + get_global_offset(0) / size))
#define local_id() ((int)get_local_id(0))

__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void control_flow_k0(__global stored_i32 *v_1, int v_2) {
  int v_3 = add_i32(mul_i32(group_id(64), 64), local_id());
  if (v_2 <= v_3) {
    return;
  }
  int v_4 = 0;
  for (int v_5 = -3; v_5 < v_3; v_5 += 2) {
    if (20 < v_5) {
      break;
    }
    int v_6 = v_5;
    for (;;) {
      if (v_6 < 2) {
        break;
      } else {
        v_6 = v_6 >> 1;
      }
      v_4 = add_i32(v_4, v_6);
    }
  }
  for (;;) {
    if (v_3 == 7) {
      return;
    } else {
      break;
    }
    v_4 = -1;
  }
  v_1[v_3] = v_4;
}
