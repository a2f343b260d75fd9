/* timing BACKEND: for each line `WAY CALLS` of input, makes those calls and prints a line. */
#include "check.h"

int main(int argc, char **argv) {
  CHECK(argc == 2);
  open_context(config_for(argv[1]));
  enum { SMALL = 64, LARGE = 1 << 22 };
  int32_t *data = calloc(LARGE, sizeof *data), sum;
  struct futhark_i32_1d *resident = futhark_new_i32_1d(ctx, data, SMALL), *result;
  char way[20];
  for (int calls; scanf("%19s %d", way, &calls) == 2; puts("done"), fflush(stdout)) {
    bool scalars = !strcmp(way, "scalars"), on_device = !strcmp(way, "on-device"), large = !strcmp(way, "large");
    for (int i = 0; i < calls; i++) {
      if (scalars) {
        OK(futhark_entry_add(ctx, &sum, i, 1));
      } else if (on_device) {
        OK(futhark_entry_increment(ctx, &result, resident));
        OK(futhark_free_i32_1d(ctx, result));
      } else {
        struct futhark_i32_1d *xs = futhark_new_i32_1d(ctx, data, large ? LARGE : SMALL);
        OK(futhark_entry_increment(ctx, &result, xs));
        OK(futhark_values_i32_1d(ctx, result, data));
        OK(futhark_free_i32_1d(ctx, xs) | futhark_free_i32_1d(ctx, result));
      }
      OK(futhark_context_sync(ctx));
    }
  }
  close_context();
}
