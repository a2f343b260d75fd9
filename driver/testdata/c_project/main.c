#include "spread.h"

#if defined(FUTHARK_BACKEND_vulkan)
#define BACKEND "vulkan"
#elif defined(FUTHARK_BACKEND_opencl)
#define BACKEND "opencl"
#endif

int main(void) {
  struct futhark_context_config *cfg = futhark_context_config_new();
  struct futhark_context *ctx = futhark_context_new(cfg);
  float data[] = {2, 4, 4, 4, 5, 5, 7, 9}, mean, deviation;
  struct futhark_f32_1d *xs = futhark_new_f32_1d(ctx, data, 8);
  struct futhark_opaque_tup2_f32_f32 *both;
  if (!xs || futhark_entry_spread(ctx, &both, xs) || futhark_project_opaque_tup2_f32_f32_0(ctx, &mean, both) ||
      futhark_project_opaque_tup2_f32_f32_1(ctx, &deviation, both) || futhark_context_sync(ctx)) {
    fputs(futhark_context_get_error(ctx), stderr);
    return 1;
  }
  printf(BACKEND ": mean %g, deviation %g\n", mean, deviation);
  futhark_free_opaque_tup2_f32_f32(ctx, both);
  futhark_free_f32_1d(ctx, xs);
  futhark_context_free(ctx);
  futhark_context_config_free(cfg);
}
