/* soak BACKEND ROUNDS EVERY: threads share a context and a value, and memory stays level.
   One round in EVERY launches kernels, of which one fails. */
#define _XOPEN_SOURCE 700
#include <pthread.h>
#include <sys/resource.h>

#include "check.h"

enum { THREADS = 4, ALLOWED_GROWTH_KIB = 4096 };

static int rounds, every;
static struct futhark_i32_1d *shared;

static void launch(struct futhark_i32_1d *xs, int32_t n) {
  struct futhark_i32_1d *ys;
  int32_t dot;
  OK(futhark_entry_dot(ctx, &dot, xs, shared));
  CHECK(dot == 3 * n + 4);
  CHECK(futhark_entry_gather(ctx, &ys, xs, shared) == FUTHARK_PROGRAM_ERROR);
  free(futhark_context_get_error(ctx));
}

static void *work(void *thread) {
  for (int i = 0; i < rounds / THREADS; i++) {
    int32_t n = i * THREADS + *(int *)thread, sum;
    struct futhark_opaque_point *p = point(n, 0), *q;
    void *data = NULL;
    size_t size;
    float x;
    OK(futhark_entry_add(ctx, &sum, n, 1));
    OK(futhark_store_opaque_point(ctx, p, &data, &size));
    OK(futhark_project_opaque_point_x(ctx, &x, q = futhark_restore_opaque_point(ctx, data)));
    CHECK(sum == n + 1 && x == n);
    free(data);
    OK(futhark_free_opaque_point(ctx, p) | futhark_free_opaque_point(ctx, q));

    struct futhark_opaque_ends *ends;
    struct futhark_i32_1d *field;
    OK(futhark_new_opaque_ends(ctx, &ends, shared, shared));
    OK(futhark_project_opaque_ends_last(ctx, &field, ends));
    CHECK(futhark_shape_i32_1d(ctx, field)[0] == 2);
    OK(futhark_free_opaque_ends(ctx, ends) | futhark_free_i32_1d(ctx, field));

    if (i % every == 0) {
      struct futhark_i32_1d *xs = ints(n, 1), *ys;
      launch(xs, n);
      OK(futhark_entry_putzq(ctx, &ys, xs, 1, -n));
      CHECK(holds(ys, n, -n));
      OK(futhark_free_i32_1d(ctx, xs) | futhark_free_i32_1d(ctx, ys));
    }
  }
  return NULL;
}

/* Returns the most memory that the process has had so far. */
static long run_threads(void) {
  pthread_t threads[THREADS];
  int numbers[THREADS];
  struct rusage usage;
  for (int i = 0; i < THREADS; i++) numbers[i] = i, OK(pthread_create(&threads[i], NULL, work, &numbers[i]));
  for (int i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
  OK(getrusage(RUSAGE_SELF, &usage));
  return usage.ru_maxrss;
}

int main(int argc, char **argv) {
  CHECK(argc == 4);
  every = atoi(argv[3]);
  open_context(config_for(argv[1]));
  shared = ints(3, 4);
  rounds = 20000;
  long before = run_threads();
  rounds = atoi(argv[2]);
  long growth = run_threads() - before, device_bytes;
  char *report = futhark_context_report(ctx);
  CHECK(sscanf(report, "{\"memory\":{\"space 'device'\":%ld", &device_bytes) == 1);
  free(report);
  close_context();
  if (growth > ALLOWED_GROWTH_KIB || device_bytes > 4096) {
    printf("the process grew by %ld KiB, and the device held %ld bytes\n", growth, device_bytes);
  } else {
    puts("ok");
  }
}
