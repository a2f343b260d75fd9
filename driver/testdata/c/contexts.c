/* contexts BACKEND: threads make, use and free contexts of their own at once, the process's first among them. */
#define _XOPEN_SOURCE 700
#include <pthread.h>

#include "check.h"

enum { THREADS = 6, ROUNDS = 3 };

static void *work(void *backend) {
  for (int32_t i = 0; i < ROUNDS; i++) {
    struct futhark_context_config *config = config_for(backend);
    struct futhark_context *own = futhark_context_new(config);
    char *error = futhark_context_get_error(own);
    if (error) fputs(error, stderr), exit(1);
    struct futhark_i32_1d *xs = futhark_new_i32_1d(own, (int32_t[]){i, 2}, 2);
    int32_t dot;
    OK(futhark_entry_dot(own, &dot, xs, xs));
    CHECK(dot == i * i + 4);
    futhark_context_free(own);
    futhark_context_config_free(config);
  }
  return NULL;
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) OK(pthread_create(&threads[i], NULL, work, argv[1]));
  for (int i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
  puts("ok");
}
