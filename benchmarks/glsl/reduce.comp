#version 460
// Adds n integers to a total that starts at zero. Each thread sums ITEMS vectors of four,
// each subgroup sums its threads, and each group makes one atomic addition.
#extension GL_GOOGLE_include_directive : require
layout(push_constant) uniform Arguments { uint first_group, n; uvec2 from, total; };
#include "quads.glsl"

shared int sums[GROUP];

void main() {
  uint start = GROUP_ID * GROUP * ITEMS, first = start + gl_LocalInvocationID.x;
  ivec4 quad = ivec4(0);
  if (4 * (start + GROUP * ITEMS) <= n) {
    for (uint i = 0; i < ITEMS; i += 4) {
      [[unroll]] for (uint j = 0; j < 4; j++) quad += Quads(from).at[first + (i + j) * GROUP];
    }
  } else {
    for (uint i = first; 4 * i < n; i += GROUP) quad += load_quad(Ints(from), i, n);
  }
  int sum = subgroupAdd(quad.x + quad.y + quad.z + quad.w);
  if (subgroupElect()) sums[gl_SubgroupID] = sum;
  barrier();
  if (gl_LocalInvocationID.x == 0) {
    sum = 0;
    for (uint i = 0; i < gl_NumSubgroups; i++) sum += sums[i];
    atomicAdd(Ints(total).at[0], sum);
  }
}
