#version 460
// The product of two n by n matrices. A group of ACROSS by DOWN threads computes a block, of
// which each thread keeps ITEMS by ITEMS elements in registers. With a DEPTH, the group
// stages slices that deep in shared memory; without, it leaves that to the cache.
#extension GL_GOOGLE_include_directive : require
layout(push_constant) uniform Arguments { uint first_group, n; uvec2 left, right, product; };
#include "quads.glsl"

layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float at[]; };

const uint DOWN = GROUP / ACROSS, HEIGHT = DOWN * ITEMS, WIDTH = ACROSS * ITEMS;

#if DEPTH > 0
// The padding spreads the transposing stores over the banks.
shared float lefts[DEPTH][HEIGHT + 4], rights[DEPTH][WIDTH];
#endif

float sums[ITEMS][ITEMS], column[ITEMS], row[ITEMS];

void add_outer_product() {
  [[unroll]] for (uint i = 0; i < ITEMS; i++)
    [[unroll]] for (uint j = 0; j < ITEMS; j++) sums[i][j] = fma(column[i], row[j], sums[i][j]);
}

void main() {
  uint blocks = (n + WIDTH - 1) / WIDTH, top = GROUP_ID / blocks * HEIGHT, start = GROUP_ID % blocks * WIDTH;
  uint me = gl_LocalInvocationID.x, x = me % ACROSS, y = me / ACROSS;
  [[unroll]] for (uint i = 0; i < ITEMS; i++)
    [[unroll]] for (uint j = 0; j < ITEMS; j++) sums[i][j] = 0;

  // Rows and columns beyond the edge repeat the last, and are not stored.
#if DEPTH > 0
  for (uint slice = 0; slice < n; slice += DEPTH) {
    [[unroll]] for (uint i = 0; i < HEIGHT * DEPTH; i += GROUP) {
      uint r = (i + me) / DEPTH, k = (i + me) % DEPTH;
      lefts[k][r] = slice + k < n ? Floats(left).at[min(top + r, n - 1) * n + slice + k] : 0;
    }
    [[unroll]] for (uint i = 0; i < WIDTH * DEPTH; i += GROUP) {
      uint k = (i + me) / WIDTH, c = (i + me) % WIDTH;
      rights[k][c] = slice + k < n ? Floats(right).at[(slice + k) * n + min(start + c, n - 1)] : 0;
    }
    barrier();
    for (uint k = 0; k < DEPTH; k++) {
      [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        column[i] = lefts[k][y * ITEMS + i];
        row[i] = rights[k][x + i * ACROSS];
      }
      add_outer_product();
    }
    barrier();
  }
#else
  for (uint k = 0; k < n; k++) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
      column[i] = Floats(left).at[min(top + y * ITEMS + i, n - 1) * n + k];
      row[i] = Floats(right).at[k * n + min(start + x + i * ACROSS, n - 1)];
    }
    add_outer_product();
  }
#endif

  [[unroll]] for (uint i = 0; i < ITEMS; i++)
    [[unroll]] for (uint j = 0; j < ITEMS; j++) {
      uint r = top + y * ITEMS + i, c = start + x + j * ACROSS;
      if (r < n && c < n) Floats(product).at[r * n + c] = sums[i][j];
    }
}
