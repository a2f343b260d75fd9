#version 460
// The prefix sums of n integers in one pass, by decoupled look-back. Each thread keeps ITEMS
// vectors of four in registers. It needs full subgroups and, unlike futhgo's scan, relies on
// a group that has started making progress.
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
layout(push_constant) uniform Arguments { uint first_group, n; uvec2 from, to, board; };
#include "quads.glsl"

// The board starts as zeroes. A tile's entry is two words, each a state and half of a sum.
layout(buffer_reference, buffer_reference_align = 4) coherent buffer Board { uint tickets, words[]; };
const uint OF_TILE = 1, OF_PREFIX = 2;
#define RELAXED gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed

shared uint tile;
shared int sums[GROUP], before_tile;

void publish(uint state, int sum) {
  atomicStore(Board(board).words[2 * tile], uint(sum) << 16 | state, RELAXED);
  atomicStore(Board(board).words[2 * tile + 1], uint(sum) & 0xffff0000 | state, RELAXED);
}

// The sum of all earlier tiles, by one subgroup that reads an entry with each lane.
int look_back() {
  int sum = 0;
  for (int entry = int(tile) - 1 - int(gl_SubgroupInvocationID);; entry -= int(gl_SubgroupSize)) {
    uint low = OF_PREFIX, high = OF_PREFIX;
    if (entry >= 0) {
      do {
        low = atomicLoad(Board(board).words[2 * entry], RELAXED);
        high = atomicLoad(Board(board).words[2 * entry + 1], RELAXED);
      } while ((low & high & 3) == 0);
    }
    uint nearest = subgroupMin((low & 3) == OF_PREFIX ? gl_SubgroupInvocationID : gl_SubgroupSize);
    sum += subgroupAdd(gl_SubgroupInvocationID <= nearest ? int(high & 0xffff0000 | low >> 16) : 0);
    if (nearest < gl_SubgroupSize) return sum;
  }
}

void main() {
  if (gl_LocalInvocationID.x == 0) tile = atomicAdd(Board(board).tickets, 1);
  barrier();
  uint first = (tile * GROUP + gl_SubgroupID * gl_SubgroupSize) * ITEMS + gl_SubgroupInvocationID;
  bool full = 4 * (tile + 1) * GROUP * ITEMS <= n;

  ivec4 held[ITEMS];
  if (full) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) held[i] = Quads(from).at[first + i * gl_SubgroupSize];
  } else {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) held[i] = load_quad(Ints(from), first + i * gl_SubgroupSize, n);
  }
  int running = 0;
  [[unroll]] for (uint i = 0; i < ITEMS; i++) {
    ivec4 quad = held[i];
    quad.y += quad.x;
    quad.z += quad.y;
    quad.w += quad.z;
    held[i] = quad + (running + subgroupExclusiveAdd(quad.w));
    running += subgroupAdd(quad.w);
  }
  if (subgroupElect()) sums[gl_SubgroupID] = running;
  barrier();

  int before = 0, total = 0;
  for (uint i = 0; i < gl_NumSubgroups; i++) {
    before = i == gl_SubgroupID ? total : before;
    total += sums[i];
  }
  if (gl_SubgroupID == 0) {
    if (subgroupElect()) publish(OF_TILE, total);
    int earlier = look_back();
    if (subgroupElect()) {
      publish(OF_PREFIX, earlier + total);
      before_tile = earlier;
    }
  }
  barrier();
  before += before_tile;
  if (full) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) Quads(to).at[first + i * gl_SubgroupSize] = held[i] + before;
  } else {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) store_quad(Ints(to), first + i * gl_SubgroupSize, n, held[i] + before);
  }
}
