/* What libfuthgo offers to generated code.

   Configurations, contexts and values are numbers that are never used twice. The API shows
   them as pointers, so a stale or foreign one is an error and not a crash. */

#ifndef FUTHGO_ABI_H
#define FUTHGO_ABI_H

#include <stdint.h>
#include <stdio.h>

typedef uintptr_t futhgo_id;
typedef const char *futhgo_text;
/* An address of a variable, which holds a scalar or the number of a value. */
typedef const void *futhgo_in;
typedef void *futhgo_out;
/* One size or index for each dimension. */
typedef const int64_t *futhgo_sizes;

/* Each list ends with NULL. */
struct futhgo_program {
  int version;
  /* The compiled program, in pieces. */
  const futhgo_text *text;
  /* The names that the arguments `type` and `entry` are indices into. */
  const futhgo_text *types;
  const futhgo_text *entries;
};
typedef const struct futhgo_program *futhgo_source;

/* Where there is a `caller`, error messages start with it. */

futhgo_id futhgo_config_new(futhgo_source program, futhgo_text backend);
void futhgo_config_free(futhgo_id cfg);
void futhgo_config_set(futhgo_text caller, futhgo_id cfg, futhgo_text setting, int64_t number, futhgo_text text);
int futhgo_config_tune(futhgo_id cfg, futhgo_text name, size_t value);
void futhgo_config_list_devices(futhgo_id cfg, int ask);

futhgo_id futhgo_context_new(futhgo_text caller, futhgo_id cfg);
void futhgo_context_free(futhgo_id ctx);
char *futhgo_context_error(futhgo_id ctx);
int futhgo_context_sync(futhgo_text caller, futhgo_id ctx);
int futhgo_context_clear(futhgo_text caller, futhgo_id ctx);
void futhgo_context_log_to(futhgo_text caller, futhgo_id ctx, FILE *file);
void futhgo_context_pause(futhgo_text caller, futhgo_id ctx, int paused);
char *futhgo_context_report(futhgo_text caller, futhgo_id ctx);
uintptr_t futhgo_context_queue(futhgo_text caller, futhgo_id ctx);
int futhgo_refuse(futhgo_text caller, futhgo_id ctx, futhgo_text reason);

int futhgo_call(futhgo_text caller, futhgo_id ctx, int entry, futhgo_out out, futhgo_in *args);

int futhgo_free(futhgo_text caller, futhgo_id ctx, futhgo_id value);
int futhgo_store(futhgo_text caller, futhgo_id ctx, int type, futhgo_id value, void **p, size_t *n);
futhgo_id futhgo_restore(futhgo_text caller, futhgo_id ctx, int type, futhgo_in p);

futhgo_id futhgo_upload(futhgo_text caller, futhgo_id ctx, int type, futhgo_in data, futhgo_sizes shape);
int futhgo_download(futhgo_text caller, futhgo_id ctx, int type, futhgo_id array, futhgo_out data);
uintptr_t futhgo_buffer(futhgo_text caller, futhgo_id ctx, int type, futhgo_id array);
futhgo_sizes futhgo_shape(futhgo_text caller, futhgo_id ctx, int type, futhgo_id array);
int futhgo_index(futhgo_text caller, futhgo_id ctx, int type, futhgo_out out, futhgo_id array, futhgo_sizes index);
int futhgo_set(futhgo_text caller, futhgo_id ctx, int type, futhgo_id array, futhgo_id element, futhgo_sizes index);
int futhgo_stack(futhgo_text caller, futhgo_id ctx, int type, futhgo_out out, futhgo_in elements, futhgo_sizes shape);

int futhgo_assemble(futhgo_text caller, futhgo_id ctx, int type, futhgo_out out, futhgo_in *fields);
int futhgo_project(futhgo_text caller, futhgo_id ctx, int type, int field, futhgo_out out, futhgo_id record);
int futhgo_construct(futhgo_text caller, futhgo_id ctx, int type, int variant, futhgo_out out, futhgo_in *payload);
int futhgo_destruct(futhgo_text caller, futhgo_id ctx, int type, int variant, futhgo_out *payload, futhgo_id sum);
int futhgo_variant(futhgo_text caller, futhgo_id ctx, int type, futhgo_id sum);

#endif
