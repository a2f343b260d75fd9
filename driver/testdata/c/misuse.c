/* Every mistake gives a code and a message, changes no result, and leaves the context usable. */
#include "check.h"

static void failures(void) {
  struct futhark_i32_1d *xs = ints(1, 2), *result = NULL;
  struct futhark_i64_1d *huge;
  int32_t x = 7;
  MISUSE(futhark_entry_gather(ctx, &result, xs, ints(0, 5)), "at prog.fut:");
  MISUSE(futhark_entry_dot(ctx, &x, xs, futhark_new_i32_1d(ctx, &x, 1)), "futhark_entry_dot: ");
  REFUSED(futhark_entry_count(ctx, &huge, INT64_C(1) << 50) == FUTHARK_OUT_OF_MEMORY, "out of device memory");
  CHECK(!result && x == 7);
  OK(futhark_context_sync(ctx));
  OK(futhark_entry_gather(ctx, &result, xs, ints(1, 0)));
  CHECK(holds(result, 2, 1));
  /* Now that a result has been read, the next is fetched ahead. */
  MISUSE(futhark_entry_gather(ctx, &result, xs, ints(0, 5)), "at prog.fut:");
  CHECK(holds(result, 2, 1));
  OK(futhark_entry_gather(ctx, &result, xs, ints(0, 0)));
  OK(futhark_entry_putzq(ctx, &xs, result, 1, 9));
  OK(futhark_entry_increment(ctx, &result, xs));
  CHECK(holds(xs, 1, 9) && holds(result, 2, 10));
}

static void lifetimes(void) {
  struct futhark_i32_1d *xs = ints(1, 2), *ys;
  int32_t x;
  MISUSE(futhark_entry_putzq(ctx, &ys, xs, 2, 0), "out of bounds");
  MISUSE(futhark_entry_putzq(ctx, NULL, xs, 0, 0), "result is NULL");
  OK(futhark_entry_putzq(ctx, &ys, xs, 0, 5));
  MISUSE(futhark_entry_sum(ctx, &x, xs), "argument 1: the value has been consumed");
  OK(futhark_free_i32_1d(ctx, xs));
  MISUSE(futhark_free_i32_1d(ctx, xs), "has been freed");
  REFUSED(!futhark_shape_i32_1d(ctx, xs), "futhark_shape_i32_1d: the value has been freed");
  OK(futhark_free_i32_1d(ctx, NULL));
  MISUSE(futhark_entry_dot(ctx, &x, ys, NULL), "argument 2: the value is NULL");
  MISUSE(futhark_entry_sum(ctx, &x, (void *)point(1, 2)), "has type point, but []i32 is expected");

  struct futhark_context *other = futhark_context_new(cfg);
  CHECK(futhark_entry_sum(other, &x, ys) == FUTHARK_PROGRAM_ERROR && said(other, "another context"));
  futhark_context_free(other);
  futhark_context_free(other);
  CHECK(futhark_entry_add(other, &x, 1, 2) == FUTHARK_PROGRAM_ERROR && futhark_context_sync(NULL) == FUTHARK_PROGRAM_ERROR);
  CHECK(holds(ys, 5, 2));
}

static void arrays(void) {
  int32_t x = 0;
  float floats[] = {1, 2};
  struct futhark_opaque_arr1d_point *points;
  REFUSED(!futhark_new_i32_2d(ctx, &x, 0, -1), "shape [0 -1]");
  REFUSED(!futhark_new_i32_2d(ctx, &x, INT64_MAX, 2), "no array can have the shape");
  REFUSED(!futhark_new_i32_1d(ctx, NULL, 1), "NULL");
  REFUSED(!futhark_new_raw_i32_1d(ctx, &x, 1), "unsupported");
  MISUSE(futhark_values_i32_1d(ctx, ints(1, 2), NULL), "NULL");
  MISUSE(futhark_index_i32_1d(ctx, &x, ints(1, 2), -1), "out of bounds");
  MISUSE(futhark_zip_opaque_arr1d_point(ctx, &points, futhark_new_f32_1d(ctx, floats, 1), futhark_new_f32_1d(ctx, floats, 2)), "cannot be zipped");
  MISUSE(futhark_new_opaque_arr1d_point(ctx, &points, (struct futhark_opaque_point *[]){point(1, 2), NULL}, 2), "elems[1]");
  OK(futhark_new_opaque_arr1d_point(ctx, &points, NULL, 0));
  MISUSE(futhark_set_opaque_arr1d_point(ctx, points, point(1, 2), 0), "out of bounds");
}

static void opaques(void) {
  struct futhark_opaque_shape *shape;
  struct futhark_opaque_ends *uneven;
  struct futhark_opaque_counter *counter;
  int32_t x = 0;
  float radius;
  OK(futhark_new_opaque_shape_none(ctx, &shape));
  MISUSE(futhark_destruct_opaque_shape_circle(ctx, &radius, shape), "is a #none, not a #circle");
  MISUSE(futhark_new_opaque_shape_path(ctx, &shape, futhark_new_i32_1d(ctx, &x, 1), point(1, 2)), "must be 2");
  REFUSED(futhark_variant_opaque_shape(ctx, NULL) == -1, "NULL");
  REFUSED(futhark_new_opaque_counter(ctx, &counter) == 1, "abstract type");

  void *data = NULL;
  size_t size;
  OK(futhark_new_opaque_ends(ctx, &uneven, ints(1, 2), futhark_new_i32_1d(ctx, &x, 1)));
  MISUSE(futhark_entry_span(ctx, &x, uneven), "futhark_entry_span: ");
  MISUSE(futhark_store_opaque_ends(ctx, uneven, &data, &size), "could not be restored");
  OK(futhark_store_opaque_shape(ctx, shape, &data, &size));
  REFUSED(!futhark_restore_opaque_point(ctx, data), "has type \"shape\"");
  ((char *)data)[size - 5] ^= 1;
  REFUSED(!futhark_restore_opaque_shape(ctx, data), "damaged");
  ((char *)data)[19] = 1; /* adds a terabyte to its length */
  REFUSED(!futhark_restore_opaque_shape(ctx, data), "cut short");
  REFUSED(!futhark_restore_opaque_shape(ctx, "some other text than a value"), "not a value");
  REFUSED(!futhark_restore_opaque_shape(ctx, NULL), "NULL");
  free(data);
}

/* Frees the configuration. */
static bool makes_no_context(struct futhark_context_config *config, const char *reason) {
  struct futhark_context *broken = futhark_context_new(config);
  int32_t x;
  bool refused = said(broken, reason) && futhark_entry_add(broken, &x, 1, 2) != 0 && said(broken, "could not be made");
  futhark_context_free(broken);
  futhark_context_config_free(config);
  return refused;
}

static void configurations(const char *backend) {
  struct futhark_context_config *config;
  CHECK(futhark_context_config_set_tuning_param(cfg, "no_such_thing", 1) != 0);
  CHECK(!futhark_get_tuning_param_name(-1) && !futhark_get_tuning_param_class(futhark_get_tuning_param_count()));
  CHECK(makes_no_context(NULL, "configuration is NULL"));
  CHECK(makes_no_context(config_for("cuda"), "no backend \"cuda\""));
  futhark_context_config_set_device(config = config_for(backend), "no such device");
  CHECK(makes_no_context(config, "does not match"));
  futhark_context_config_set_default_thread_block_size(config = config_for(backend), -1);
  CHECK(makes_no_context(config, "-1 is no valid default thread block size"));
  futhark_context_config_set_program(config = config_for(backend), "kernel void k() {}");
  CHECK(makes_no_context(config, "futhark_context_config_set_program: unsupported"));

  if (!strcmp(backend, "opencl")) {
    CHECK(futhark_context_get_command_queue(ctx) && futhark_values_raw_i32_1d(ctx, ints(1, 2)));
  } else {
    REFUSED(!futhark_context_get_command_queue(ctx), "runs on vulkan");
    REFUSED(!futhark_values_raw_i32_1d(ctx, ints(1, 2)), "runs on vulkan");
  }
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  open_context(config_for(argv[1]));
  failures();
  lifetimes();
  arrays();
  opaques();
  configurations(argv[1]);
  close_context();
  puts("ok");
}
