#version 460
// Copies n integers. Each thread moves ITEMS vectors of four, with its neighbours beside it.
#extension GL_GOOGLE_include_directive : require
layout(push_constant) uniform Arguments { uint first_group, n; uvec2 from, to; };
#include "quads.glsl"

void main() {
  uint start = GROUP_ID * GROUP * ITEMS, first = start + gl_LocalInvocationID.x;
  if (4 * (start + GROUP * ITEMS) <= n) {
    ivec4 held[ITEMS];
    [[unroll]] for (uint i = 0; i < ITEMS; i++) held[i] = Quads(from).at[first + i * GROUP];
    [[unroll]] for (uint i = 0; i < ITEMS; i++) Quads(to).at[first + i * GROUP] = held[i];
  } else {
    for (uint i = first; 4 * i < n; i += GROUP) store_quad(Ints(to), i, n, load_quad(Ints(from), i, n));
  }
}
