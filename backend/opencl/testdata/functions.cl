// Every operation rounds, so that all devices agree.
#pragma OPENCL FP_CONTRACT OFF

static inline long mul_i64(long x, long y) { return (long)((ulong)x * (ulong)y); }
typedef long __attribute__((may_alias)) stored_i64;
static inline int add_i32(int x, int y) { return (int)((uint)x + (uint)y); }
static inline int mul_i32(int x, int y) { return (int)((uint)x * (uint)y); }
// A large grid is launched in parts, each at an offset.
#define group_id(size) ((int)(get_group_id(0) + get_global_offset(0) / size))
#define local_id() ((int)get_local_id(0))

static long square_f0(long v_1) {
  long v_2 = 0;
  v_1 = mul_i64(v_1, v_1);
  v_2 = v_1;
  return v_2;
}

typedef struct { bool r0; int r1; } search_f1_results;
static search_f1_results search_f1(long v_1) {
  bool v_2 = 0;
  int v_3 = 0;
  long v_5 = 0;
  __private long v_6[6];
  for (int v_4 = 0; v_4 < 6; v_4 += 1) {
    v_5 = square_f0((long)v_4);
    v_6[v_4] = v_5;
  }
  for (int v_7 = 0; v_7 < 6; v_7 += 1) {
    v_2 = v_1 <= v_6[v_7];
    v_3 = v_7;
    if (v_2) {
      return (search_f1_results){v_2, v_3};
    }
  }
  return (search_f1_results){v_2, v_3};
}

static void put_f2(__global stored_i64 *v_1, long v_2) {
  v_1[add_i32(mul_i32(group_id(64), 64), local_id())] = v_2;
  return;
}

__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void functions_k0(__global stored_i64 *v_1) {
  bool v_3 = 0;
  int v_4 = 0;
  long v_2 = (long)add_i32(mul_i32(group_id(64), 64), local_id());
  search_f1_results part_t1 = search_f1(v_2);
  v_3 = part_t1.r0;
  v_4 = part_t1.r1;
  if (v_3) {
    v_2 = (long)v_4;
  } else {
    v_2 = square_f0(v_2);
  }
  put_f2(v_1, v_2);
}
