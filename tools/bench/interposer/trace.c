// Preloaded into an executable, this appends a line to the file $BENCH_TRACE for each OpenCL
// call that the counting tables need, and passes the call on. It needs no OpenCL headers.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef void *handle;

int clGetKernelInfo(handle, uint32_t, size_t, void *, size_t *);
enum { KERNEL_FUNCTION_NAME = 0x1190 };

static FILE *trace;

__attribute__((constructor)) static void open_trace(void) {
  trace = fopen(getenv("BENCH_TRACE"), "a");
  if (!trace) {
    perror("BENCH_TRACE");
    exit(1);
  }
  setvbuf(trace, NULL, _IOLBF, 0);
}

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))
#define EVENTS uint32_t count, const handle *after, handle *event

handle clCreateBuffer(handle context, uint64_t flags, size_t bytes, void *host, int *status) {
  handle buffer = NEXT(clCreateBuffer)(context, flags, bytes, host, status);
  if (buffer) fprintf(trace, "allocate %p %zu\n", buffer, bytes);
  return buffer;
}

int clReleaseMemObject(handle buffer) {
  fprintf(trace, "release %p 0\n", buffer);
  return NEXT(clReleaseMemObject)(buffer);
}

int clEnqueueNDRangeKernel(handle queue, handle kernel, uint32_t rank, const size_t *offset, const size_t *global,
                           const size_t *local, EVENTS) {
  char name[512] = "-";
  clGetKernelInfo(kernel, KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  fprintf(trace, "kernel %s 0\n", name);
  return NEXT(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, after, event);
}

int clEnqueueCopyBuffer(handle queue, handle from, handle to, size_t source, size_t target, size_t bytes, EVENTS) {
  fprintf(trace, "copy - %zu\n", bytes);
  return NEXT(clEnqueueCopyBuffer)(queue, from, to, source, target, bytes, count, after, event);
}

int clEnqueueFillBuffer(handle queue, handle buffer, const void *pattern, size_t width, size_t offset, size_t bytes,
                        EVENTS) {
  fprintf(trace, "fill - %zu\n", bytes);
  return NEXT(clEnqueueFillBuffer)(queue, buffer, pattern, width, offset, bytes, count, after, event);
}

int clEnqueueReadBuffer(handle queue, handle buffer, uint32_t blocking, size_t offset, size_t bytes, void *to, EVENTS) {
  fprintf(trace, "read - %zu\n%s", bytes, blocking ? "wait - 0\n" : "");
  return NEXT(clEnqueueReadBuffer)(queue, buffer, blocking, offset, bytes, to, count, after, event);
}

int clEnqueueWriteBuffer(handle queue, handle buffer, uint32_t blocking, size_t offset, size_t bytes, const void *from,
                         EVENTS) {
  if (blocking) fputs("wait - 0\n", trace);
  return NEXT(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, bytes, from, count, after, event);
}

int clFinish(handle queue) {
  fputs("wait - 0\n", trace);
  return NEXT(clFinish)(queue);
}

int clWaitForEvents(uint32_t count, const handle *events) {
  fputs("wait - 0\n", trace);
  return NEXT(clWaitForEvents)(count, events);
}
