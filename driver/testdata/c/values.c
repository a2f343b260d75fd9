/* Every kind of value goes in and comes out. What is not freed goes with the context. */
#include "check.h"

static void scalars(void) {
  struct futhark_opaque_tup6_i8_u16_u64_f16_f64_bool *all;
  OK(futhark_entry_scalars(ctx, &all, -127, 65534, UINT64_MAX - 1, 0x3c00 /* 1.0 */, 0.1, false));
  int8_t a[2] = {0, 7};
  uint16_t b, d;
  uint64_t c;
  double e;
  bool f;
  OK(futhark_project_opaque_tup6_i8_u16_u64_f16_f64_bool_0(ctx, a, all));
  OK(futhark_project_opaque_tup6_i8_u16_u64_f16_f64_bool_1(ctx, &b, all));
  OK(futhark_project_opaque_tup6_i8_u16_u64_f16_f64_bool_2(ctx, &c, all));
  OK(futhark_project_opaque_tup6_i8_u16_u64_f16_f64_bool_3(ctx, &d, all));
  OK(futhark_project_opaque_tup6_i8_u16_u64_f16_f64_bool_4(ctx, &e, all));
  OK(futhark_project_opaque_tup6_i8_u16_u64_f16_f64_bool_5(ctx, &f, all));
  CHECK(a[0] == -128 && a[1] == 7 && b == 65535 && c == UINT64_MAX && d == 0x4000 && e == 0.05 && f);
}

static void arrays(void) {
  uint8_t data[] = {1, 2, 3, 4, 5, 6}, one;
  struct futhark_u8_2d *flipped, *m = futhark_new_u8_2d(ctx, data, 2, 3);
  memset(data, 0, sizeof data);
  OK(futhark_entry_flip(ctx, &flipped, m));
  OK(futhark_free_u8_2d(ctx, m));
  const int64_t *shape = futhark_shape_u8_2d(ctx, flipped);
  OK(futhark_values_u8_2d(ctx, flipped, data));
  OK(futhark_index_u8_2d(ctx, &one, flipped, 2, 0));
  CHECK(shape[0] == 3 && shape[1] == 2 && !memcmp(data, "\1\4\2\5\3\6", 6) && one == 3);

  OK(futhark_entry_flip(ctx, &flipped, futhark_new_u8_2d(ctx, NULL, 0, 5)));
  OK(futhark_values_u8_2d(ctx, flipped, NULL));
  CHECK(futhark_shape_u8_2d(ctx, flipped)[0] == 5);
}

/* A call that consumes a field leaves the record alone. */
static void records(void) {
  struct futhark_opaque_ends *ends;
  struct futhark_i32_1d *first = ints(1, 2), *last, *changed;
  int32_t span;
  OK(futhark_new_opaque_ends(ctx, &ends, first, ints(10, 20)));
  OK(futhark_free_i32_1d(ctx, first));
  OK(futhark_project_opaque_ends_last(ctx, &last, ends));
  OK(futhark_entry_putzq(ctx, &changed, last, 0, 99));
  OK(futhark_entry_span(ctx, &span, ends));
  CHECK(holds(changed, 99, 20) && span == 27);
}

static void arrays_of_records(void) {
  struct futhark_f32_1d *xs = futhark_new_f32_1d(ctx, (float[]){1, 2}, 2), *ys = futhark_new_f32_1d(ctx, (float[]){3, 4}, 2), *result;
  struct futhark_opaque_arr1d_point *zipped, *stacked;
  struct futhark_opaque_point *second;
  float got[3];
  OK(futhark_zip_opaque_arr1d_point(ctx, &zipped, xs, ys));
  OK(futhark_set_opaque_arr1d_point(ctx, zipped, point(5, 6), 0));
  OK(futhark_entry_norms(ctx, &result, zipped));
  OK(futhark_values_f32_1d(ctx, result, got));
  CHECK(got[0] == 61 && got[1] == 20);
  OK(futhark_values_f32_1d(ctx, xs, got));
  CHECK(got[0] == 1);

  OK(futhark_index_opaque_arr1d_point(ctx, &second, zipped, 1));
  OK(futhark_new_opaque_arr1d_point(ctx, &stacked, (struct futhark_opaque_point *[]){second, point(7, 8), second}, 3));
  OK(futhark_project_opaque_arr1d_point_y(ctx, &result, stacked));
  OK(futhark_values_f32_1d(ctx, result, got));
  CHECK(futhark_shape_opaque_arr1d_point(ctx, stacked)[0] == 3 && got[0] == 4 && got[1] == 8 && got[2] == 4);

  struct futhark_opaque_arr1d_tup2_f32_f32 *pairs;
  OK(futhark_zip_opaque_arr1d_tup2_f32_f32(ctx, &pairs, xs, ys));
}

static void sums(void) {
  struct futhark_opaque_shape *shapes[3], *path;
  struct futhark_opaque_arr1d_shape *array;
  struct futhark_f32_1d *sizes;
  float got[3];
  OK(futhark_new_opaque_shape_circle(ctx, &shapes[0], 1.5));
  OK(futhark_new_opaque_shape_none(ctx, &shapes[1]));
  OK(futhark_new_opaque_shape_path(ctx, &shapes[2], ints(1, 2), point(3, 4)));
  for (int i = 0; i < 3; i++) CHECK(futhark_variant_opaque_shape(ctx, shapes[i]) == i);
  OK(futhark_new_opaque_arr1d_shape(ctx, &array, shapes, 3));
  OK(futhark_entry_sizes(ctx, &sizes, array));
  OK(futhark_values_f32_1d(ctx, sizes, got));
  CHECK(got[0] == 1.5 && got[1] == -1 && got[2] == 6);

  struct futhark_i32_1d *is;
  struct futhark_opaque_point *p;
  OK(futhark_set_opaque_arr1d_shape(ctx, array, shapes[2], 0));
  OK(futhark_index_opaque_arr1d_shape(ctx, &path, array, 0));
  OK(futhark_destruct_opaque_shape_path(ctx, &is, &p, path));
  OK(futhark_free_opaque_shape(ctx, path));
  OK(futhark_project_opaque_point_x(ctx, got, p));
  CHECK(holds(is, 1, 2) && got[0] == 3);
}

/* Returns a stored counter that stands at 1. */
static void *stored(void) {
  struct futhark_opaque_unit *unit;
  struct futhark_opaque_counter *zero, *one;
  OK(futhark_new_opaque_unit(ctx, &unit));
  OK(futhark_entry_start(ctx, &zero, unit));
  OK(futhark_entry_next(ctx, &one, zero));
  size_t asked, written;
  OK(futhark_store_opaque_counter(ctx, one, NULL, &asked));
  void *theirs = NULL, *ours = malloc(asked);
  OK(futhark_store_opaque_counter(ctx, one, &theirs, &written));
  OK(futhark_store_opaque_counter(ctx, one, &ours, &written));
  CHECK(asked == written && !memcmp(ours, theirs, asked));
  free(theirs);
  return ours;
}

static bool reports(const char *text) {
  char *report = futhark_context_report(ctx);
  bool found = strstr(report, text);
  free(report);
  return found;
}

/* Each threshold of `rows` selects other kernels, at once. */
static void tuning_and_profiling(void) {
  struct futhark_i32_2d *m = futhark_new_i32_2d(ctx, (int32_t[]){1, 2, 3, 4}, 2, 2);
  struct futhark_i32_1d *sums;
  char names[2][200];
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < futhark_get_tuning_param_count(); i++) {
      if (!strcmp(futhark_get_tuning_param_class(i), "threshold")) {
        OK(futhark_context_config_set_tuning_param(cfg, futhark_get_tuning_param_name(i), round ? SIZE_MAX : 1));
      }
    }
    OK(futhark_entry_rows(ctx, &sums, m));
    char *report = futhark_context_report(ctx);
    CHECK(holds(sums, 3, 7) && strstr(report, "\"name\"") && sscanf(strstr(report, "\"name\""), "%199[^,]", names[round]) == 1);
    free(report);
  }
  CHECK(strcmp(names[0], names[1]));

  futhark_context_pause_profiling(ctx);
  OK(futhark_entry_rows(ctx, &sums, m));
  CHECK(!reports("prog.fut"));
  futhark_context_unpause_profiling(ctx);
  OK(futhark_entry_rows(ctx, &sums, m));
  CHECK(reports("prog.fut"));
  OK(futhark_context_clear_caches(ctx));
}

static void tracing(void) {
  FILE *log = tmpfile();
  char line[80];
  int32_t same;
  futhark_context_set_logging_file(ctx, log);
  OK(futhark_entry_greet(ctx, &same, 42));
  rewind(log);
  CHECK(fgets(line, sizeof line, log) && !strncmp(line, "hello: 42", 9));
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  open_context(config_for(argv[1]));
  scalars();
  arrays();
  records();
  arrays_of_records();
  sums();
  void *counter = stored();
  close_context();

  struct futhark_context_config *profiled = config_for(argv[1]);
  futhark_context_config_set_profiling(profiled, 1);
  futhark_context_config_set_cache_file(profiled, argv[1]);
  open_context(profiled);
  int64_t count;
  OK(futhark_entry_get(ctx, &count, futhark_restore_opaque_counter(ctx, counter)));
  CHECK(count == 1);
  free(counter);
  tuning_and_profiling();
  tracing();
  close_context();
  CHECK(remove(argv[1]) == 0);
  puts("ok");
}
