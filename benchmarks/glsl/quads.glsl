// What the baselines share. Buffers are passed by address, in push constants.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = GROUP) in;

layout(buffer_reference, buffer_reference_align = 4) buffer Ints { int at[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Quads { ivec4 at[]; };

// A launch of more groups than an axis allows comes as rows of 32,768, and a remainder.
#define GROUP_ID (first_group + gl_WorkGroupID.y * 32768 + gl_WorkGroupID.x)

// Elements 4i to 4i+3 of n, with zeroes beyond the end.
ivec4 load_quad(Ints xs, uint i, uint n) {
  if (4 * i + 3 < n) return Quads(xs).at[i];
  ivec4 quad = ivec4(0);
  [[unroll]] for (uint j = 0; j < 3; j++)
    if (4 * i + j < n) quad[j] = xs.at[4 * i + j];
  return quad;
}

void store_quad(Ints xs, uint i, uint n, ivec4 quad) {
  if (4 * i + 3 < n) {
    Quads(xs).at[i] = quad;
    return;
  }
  [[unroll]] for (uint j = 0; j < 3; j++)
    if (4 * i + j < n) xs.at[4 * i + j] = quad[j];
}
