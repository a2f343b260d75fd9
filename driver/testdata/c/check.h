/* What the test programs share. Each takes the name of a backend as its first argument. */
#include <stdlib.h>
#include <string.h>

#include "prog.h"

static struct futhark_context_config *cfg;
static struct futhark_context *ctx;

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == FUTHARK_SUCCESS)
/* The condition holds, and leaves a message with this text in it, once. */
#define REFUSED(condition, text) (CHECK(condition), CHECK(said(ctx, text)))
#define MISUSE(call, text) REFUSED((call) == FUTHARK_PROGRAM_ERROR, text)

static inline void check(bool holds, const char *condition, const char *file, int line) {
  if (!holds) {
    char *error = futhark_context_get_error(ctx);
    fprintf(stderr, "%s:%d: not so: %s\n%s", file, line, condition, error ? error : "");
    exit(1);
  }
}

static inline bool said(struct futhark_context *context, const char *text) {
  char *error = futhark_context_get_error(context);
  bool found = error && strstr(error, text);
  if (error && !found) fprintf(stderr, "the message is: %s", error);
  free(error);
  return found && !futhark_context_get_error(context);
}

static inline struct futhark_context_config *config_for(const char *backend) {
  struct futhark_context_config *config = futhark_context_config_new();
  futhgo_config_set_backend(config, backend);
  return config;
}

static inline void open_context(struct futhark_context_config *config) {
  ctx = futhark_context_new(cfg = config);
  char *error = futhark_context_get_error(ctx);
  if (error) fputs(error, stderr);
  CHECK(!error);
}

static inline void close_context(void) {
  OK(futhark_context_sync(ctx));
  futhark_context_free(ctx);
  futhark_context_config_free(cfg);
}

static inline struct futhark_i32_1d *ints(int32_t a, int32_t b) {
  struct futhark_i32_1d *array = futhark_new_i32_1d(ctx, (int32_t[]){a, b}, 2);
  CHECK(array);
  return array;
}

static inline bool holds(struct futhark_i32_1d *array, int32_t a, int32_t b) {
  int32_t got[2];
  return futhark_shape_i32_1d(ctx, array)[0] == 2 && futhark_values_i32_1d(ctx, array, got) == 0 && got[0] == a && got[1] == b;
}

static inline struct futhark_opaque_point *point(float x, float y) {
  struct futhark_opaque_point *p;
  OK(futhark_new_opaque_point(ctx, &p, x, y));
  return p;
}
