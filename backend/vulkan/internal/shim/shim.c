//go:build cgo && (linux && !android || windows || futhgo_linkvulkan) && !(386 || arm)

#include "shim.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

// Structure types, flags and layouts are those of the Vulkan specification.
enum {
  TYPE_SUBMIT = 4,
  TYPE_ALLOCATE = 5,
  TYPE_SHADER_MODULE = 16,
  TYPE_PIPELINE_CACHE = 17,
  TYPE_SHADER_STAGE = 18,
  TYPE_COMPUTE_PIPELINE = 29,
  TYPE_MEMORY_BARRIER = 46,
  TYPE_FEATURES_1_1 = 49,
  TYPE_FEATURES_1_2 = 51,
  TYPE_FEATURES = 1000059000,
  TYPE_PROPERTIES = 1000059001,
  TYPE_ALLOCATE_FLAGS = 1000060000,
  TYPE_SUBGROUPS = 1000094000,
  TYPE_MESSENGER = 1000128004,
  TYPE_MAINTENANCE_3 = 1000168000,
  TYPE_DRIVER = 1000196000,
  TYPE_FLOAT_CONTROLS = 1000197000,
  TYPE_SUBGROUP_SIZES = 1000225000,
  TYPE_FULL_SUBGROUPS = 1000225002,
  TYPE_BUFFER_ADDRESS = 1000244001,
  TYPE_VALIDATION_FEATURES = 1000247000,
  TYPE_FLOAT_ATOMICS = 1000260000,
  TYPE_SHARED_LAYOUT = 1000336000,
};

enum {
  QUEUE_COMPUTE = 0x2,
  ALLOCATE_DEVICE_ADDRESS = 0x2,
  SHADER_COMPUTE = 0x20,
  SUBGROUP_SHUFFLE = 0x10, SUBGROUPS_VARY = 0x1, SUBGROUPS_FULL = 0x2,
  STAGE_COMPUTE = 0x800, STAGE_TRANSFER = 0x1000, STAGE_HOST = 0x4000,
  SHADER_READ = 0x20, SHADER_WRITE = 0x40, TRANSFER_READ = 0x800, TRANSFER_WRITE = 0x1000, HOST_READ = 0x2000,
  SEVERITY_WARNING = 0x100, SEVERITY_ERROR = 0x1000, MESSAGE_VALIDATION = 0x2,
  CHECK_SYNCHRONISATION = 4, INDEPENDENCE_NONE = 2,
};

// A feature structure is a header and a run of booleans. These are positions in the runs.
enum {
  FLOAT64_1_0 = 39, INT64_1_0 = 40, INT16_1_0 = 41, COUNT_1_0 = 55,
  STORAGE16_1_1 = 0, COUNT_1_1 = 12,
  STORAGE8_1_2 = 2, ATOMICS64_1_2 = 5, INT8_1_2 = 8, ADDRESSES_1_2 = 38, COUNT_1_2 = 47,
};

#define HEADER uint32_t type; const void *next

typedef struct {
  struct { HEADER; uint32_t has[COUNT_1_0]; } v1_0;
  struct { HEADER; uint32_t has[COUNT_1_1]; } v1_1;
  struct { HEADER; uint32_t has[COUNT_1_2]; } v1_2;
  struct { HEADER; uint32_t has, scalar, access8, access16; } shared_layout;
  struct { HEADER; uint32_t vary, full; } subgroups;
  struct { HEADER; uint32_t swap32, add32, swap64, add64, others[8]; } float_atomics;
} feature_chain;

static void *(*vkGetInstanceProcAddr)(handle, const char *);
static void (*vkGetPhysicalDeviceFeatures2)(handle, void *);
static void (*vkGetPhysicalDeviceProperties2)(handle, void *);
static void (*vkGetPhysicalDeviceQueueFamilyProperties)(handle, uint32_t *, void *);
static int32_t (*vkEnumerateDeviceExtensionProperties)(handle, const char *, uint32_t *, void *);
static uint64_t (*vkGetBufferDeviceAddress)(handle, const void *);
static int32_t (*vkAllocateMemory)(handle, const void *, const void *, handle *);
static int32_t (*vkCreateShaderModule)(handle, const void *, const void *, handle *);
static void (*vkDestroyShaderModule)(handle, handle, const void *);
static int32_t (*vkCreatePipelineCache)(handle, const void *, const void *, handle *);
static int32_t (*vkGetPipelineCacheData)(handle, handle, size_t *, void *);
static void (*vkDestroyPipelineCache)(handle, handle, const void *);
static int32_t (*vkCreateComputePipelines)(handle, handle, uint32_t, const void *, const void *, handle *);
static void (*vkCmdPipelineBarrier)(handle, uint32_t, uint32_t, uint32_t, uint32_t, const void *, uint32_t,
                                    const void *, uint32_t, const void *);
static void (*vkCmdCopyBuffer)(handle, handle, handle, uint32_t, const void *);
static int32_t (*vkQueueSubmit)(handle, uint32_t, const void *, handle);
static int32_t (*vkCreateDebugUtilsMessengerEXT)(handle, const void *, const void *, handle *);

void *shim_open_loader(const char *name) {
#ifdef _WIN32
  HMODULE library = LoadLibraryA(name);
  void *entry = library ? (void *)GetProcAddress(library, "vkGetInstanceProcAddr") : NULL;
#else
  void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  void *entry = library ? dlsym(library, "vkGetInstanceProcAddr") : NULL;
#endif
  vkGetInstanceProcAddr = entry;
  return entry;
}

#define BIND(name) name = vkGetInstanceProcAddr(instance, #name)

void shim_bind(handle instance) {
  BIND(vkGetPhysicalDeviceFeatures2);
  BIND(vkGetPhysicalDeviceProperties2);
  BIND(vkGetPhysicalDeviceQueueFamilyProperties);
  BIND(vkEnumerateDeviceExtensionProperties);
  BIND(vkGetBufferDeviceAddress);
  BIND(vkAllocateMemory);
  BIND(vkCreateShaderModule);
  BIND(vkDestroyShaderModule);
  BIND(vkCreatePipelineCache);
  BIND(vkGetPipelineCacheData);
  BIND(vkDestroyPipelineCache);
  BIND(vkCreateComputePipelines);
  BIND(vkCmdPipelineBarrier);
  BIND(vkCmdCopyBuffer);
  BIND(vkQueueSubmit);
}

// The validation layer calls back on any thread. Its messages wait here, as many as fit.
static char messages[8192];
static size_t messages_length;
static atomic_flag messages_lock = ATOMIC_FLAG_INIT;

typedef struct { HEADER; uint32_t flags; const char *name; int32_t number; const char *text; } message;

static uint32_t keep_message(uint32_t severity, uint32_t kinds, const message *m, void *user) {
  while (atomic_flag_test_and_set(&messages_lock)) {}
  for (const char *c = m->text; *c && messages_length + 1 < sizeof messages; c++) messages[messages_length++] = *c;
  if (messages_length < sizeof messages) messages[messages_length++] = '\n';
  atomic_flag_clear(&messages_lock);
  return 0;
}

size_t shim_take_messages(char *to, size_t room) {
  while (atomic_flag_test_and_set(&messages_lock)) {}
  size_t length = messages_length < room ? messages_length : room;
  memcpy(to, messages, length);
  messages_length = 0;
  atomic_flag_clear(&messages_lock);
  return length;
}

int32_t shim_watch_messages(handle instance) {
  struct { HEADER; uint32_t flags, severities, kinds; void *callback, *user; } info = {
      .type = TYPE_MESSENGER, .severities = SEVERITY_WARNING | SEVERITY_ERROR,
      .kinds = MESSAGE_VALIDATION, .callback = keep_message};
  handle messenger;
  BIND(vkCreateDebugUtilsMessengerEXT);
  return vkCreateDebugUtilsMessengerEXT(instance, &info, NULL, &messenger);
}

void *shim_synchronisation_checks(void) {
  static const uint32_t check = CHECK_SYNCHRONISATION;
  static struct { HEADER; uint32_t enabled; const uint32_t *enable; uint32_t disabled; const void *disable; } features = {
      TYPE_VALIDATION_FEATURES, NULL, 1, &check};
  return &features;
}

static int has_extension(handle physical, const char *name) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
  struct { char name[256]; uint32_t version; } *extensions = calloc(count, sizeof *extensions);
  int found = 0;
  if (extensions && vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions) >= 0)
    for (uint32_t i = 0; i < count; i++) found |= strcmp(extensions[i].name, name) == 0;
  free(extensions);
  return found;
}

int shim_is_translated(handle physical) { return has_extension(physical, PORTABILITY_EXTENSION); }

// An extension's structure is in the chain only if it is wanted.
static void link_features(feature_chain *chain, int shared_layout, int subgroups, int float_atomics) {
  *chain = (feature_chain){{TYPE_FEATURES, &chain->v1_1}, {TYPE_FEATURES_1_1, &chain->v1_2}, {TYPE_FEATURES_1_2},
                           {TYPE_SHARED_LAYOUT}, {TYPE_FULL_SUBGROUPS}, {TYPE_FLOAT_ATOMICS}};
  const void **end = &chain->v1_2.next;
  if (shared_layout) *end = &chain->shared_layout, end = &chain->shared_layout.next;
  if (subgroups) *end = &chain->subgroups, end = &chain->subgroups.next;
  if (float_atomics) *end = &chain->float_atomics;
}

void shim_query(handle physical, shim_features *features, shim_properties *properties) {
  feature_chain chain;
  link_features(&chain, has_extension(physical, SHARED_LAYOUT_EXTENSION), has_extension(physical, FULL_SUBGROUPS_EXTENSION),
                has_extension(physical, FLOAT_ATOMICS_EXTENSION));
  vkGetPhysicalDeviceFeatures2(physical, &chain);
  *features = (shim_features){
      .addresses = chain.v1_2.has[ADDRESSES_1_2],
      .int8 = chain.v1_2.has[INT8_1_2] && chain.v1_2.has[STORAGE8_1_2],
      .int16 = chain.v1_0.has[INT16_1_0] && chain.v1_1.has[STORAGE16_1_1],
      .int64 = chain.v1_0.has[INT64_1_0],
      .float64 = chain.v1_0.has[FLOAT64_1_0],
      .atomics64 = chain.v1_2.has[ATOMICS64_1_2],
      .full_subgroups = chain.subgroups.vary && chain.subgroups.full,
      .add32 = chain.float_atomics.add32, .add64 = chain.float_atomics.add64,
      .shared_layout = chain.shared_layout.has && chain.shared_layout.access8 && chain.shared_layout.access16};

  struct { HEADER; uint32_t least, most, in_group, stages; } range = {TYPE_SUBGROUP_SIZES};
  struct { HEADER; uint32_t size, stages, operations, quads; } subgroups = {TYPE_SUBGROUPS, features->full_subgroups ? &range : NULL};
  struct { HEADER; uint32_t descriptors; uint64_t max_allocation; } sizes = {TYPE_MAINTENANCE_3, &subgroups};
  // Each array is for 16, 32 and 64 bits.
  struct { HEADER; uint32_t independence[2], specials[3], denormals[3], flushes[3], to_even[3], to_zero[3]; } floats = {
      TYPE_FLOAT_CONTROLS, &sizes};
  struct { HEADER; uint32_t id; char name[256], info[256]; uint8_t conformance[4]; } driver = {TYPE_DRIVER, &floats};
  struct { HEADER; uint64_t of_1_0[103]; } all = {TYPE_PROPERTIES, &driver};
  vkGetPhysicalDeviceProperties2(physical, &all);
  // Some devices have one mode for all widths, so it must be one that both have.
  if (floats.independence[0] == INDEPENDENCE_NONE && features->float64) floats.denormals[1] = floats.denormals[2] &= floats.denormals[1];
  if (floats.independence[1] == INDEPENDENCE_NONE && features->float64) floats.to_even[1] = floats.to_even[2] &= floats.to_even[1];
  *properties = (shim_properties){
      .driver_id = driver.id,
      .keeps_specials32 = floats.specials[1], .keeps_specials64 = floats.specials[2],
      .keeps_denormals32 = floats.denormals[1], .keeps_denormals64 = floats.denormals[2],
      .rounds32 = floats.to_even[1], .rounds64 = floats.to_even[2],
      .shuffles = (subgroups.stages & SHADER_COMPUTE) && (subgroups.operations & SUBGROUP_SHUFFLE),
      .least_subgroup = range.least, .most_subgroup = features->full_subgroups ? range.most : subgroups.size,
      .max_allocation = sizes.max_allocation};
  memcpy(properties->driver_name, driver.name, sizeof driver.name);
  memcpy(properties->driver_info, driver.info, sizeof driver.info);
}

int shim_compute_family(handle physical) {
  struct { uint32_t flags, queues, timestamp_bits, granularity[3]; } families[32];
  uint32_t count = sizeof families / sizeof *families;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  for (uint32_t i = 0; i < count; i++)
    if (families[i].flags & QUEUE_COMPUTE) return i;
  return -1;
}

void *shim_feature_chain(const shim_features *features) {
  feature_chain *chain = malloc(sizeof *chain);
  if (!chain) return NULL;
  link_features(chain, features->shared_layout, features->full_subgroups, features->add32 || features->add64);
  chain->subgroups.vary = chain->subgroups.full = 1;
  chain->float_atomics.add32 = features->add32;
  chain->float_atomics.add64 = features->add64;
  chain->shared_layout.has = chain->shared_layout.access8 = chain->shared_layout.access16 = 1;
  chain->v1_2.has[ADDRESSES_1_2] = features->addresses;
  chain->v1_2.has[INT8_1_2] = chain->v1_2.has[STORAGE8_1_2] = features->int8;
  chain->v1_0.has[INT16_1_0] = chain->v1_1.has[STORAGE16_1_1] = features->int16;
  chain->v1_0.has[INT64_1_0] = features->int64;
  chain->v1_0.has[FLOAT64_1_0] = features->float64;
  chain->v1_2.has[ATOMICS64_1_2] = features->atomics64;
  return chain;
}

uint64_t shim_address(handle device, handle buffer) {
  struct { HEADER; handle buffer; } info = {TYPE_BUFFER_ADDRESS, NULL, buffer};
  return vkGetBufferDeviceAddress(device, &info);
}

int32_t shim_allocate(handle device, uint64_t bytes, uint32_t type, handle *memory) {
  struct { HEADER; uint32_t flags, device_mask; } flags = {TYPE_ALLOCATE_FLAGS, NULL, ALLOCATE_DEVICE_ADDRESS};
  struct { HEADER; uint64_t bytes; uint32_t memory_type; } info = {TYPE_ALLOCATE, &flags, bytes, type};
  return vkAllocateMemory(device, &info, NULL, memory);
}

// A pipeline can be made without a cache, so a failure only yields NULL.
handle shim_create_cache(handle device, const void *data, size_t bytes) {
  struct { HEADER; uint32_t flags; size_t bytes; const void *data; } info = {TYPE_PIPELINE_CACHE, NULL, 0, bytes, data};
  handle cache;
  return vkCreatePipelineCache(device, &info, NULL, &cache) == 0 ? cache : NULL;
}

// Destroys a cache, and returns NULL or its data, which the caller frees.
void *shim_take_cache(handle device, handle cache, size_t *bytes) {
  if (cache == NULL) return NULL;
  void *data = vkGetPipelineCacheData(device, cache, bytes, NULL) == 0 ? malloc(*bytes) : NULL;
  if (data != NULL && vkGetPipelineCacheData(device, cache, bytes, data) != 0) {
    free(data);
    data = NULL;
  }
  vkDestroyPipelineCache(device, cache, NULL);
  return data;
}

int32_t shim_create_pipeline(handle device, handle cache, handle layout, const uint32_t *code, size_t bytes,
                             uint32_t full_subgroups, handle *pipeline) {
  struct { HEADER; uint32_t flags; size_t bytes; const uint32_t *code; } source = {TYPE_SHADER_MODULE, NULL, 0, bytes, code};
  handle module;
  int32_t result = vkCreateShaderModule(device, &source, NULL, &module);
  if (result != 0) return result;
  struct {
    HEADER;
    uint32_t flags;
    struct { HEADER; uint32_t flags, stage; handle module; const char *entry; const void *specialisation; } stage;
    handle layout, base;
    int32_t base_index;
  } info = {TYPE_COMPUTE_PIPELINE, NULL, 0, {TYPE_SHADER_STAGE, NULL, 0, SHADER_COMPUTE, module, "main"}, layout, NULL, -1};
  if (full_subgroups) info.stage.flags = SUBGROUPS_VARY | SUBGROUPS_FULL;
  result = vkCreateComputePipelines(device, cache, 1, &info, NULL, pipeline);
  vkDestroyShaderModule(device, module, NULL);
  return result;
}

void shim_barrier(handle commands) {
  const uint32_t stages = STAGE_COMPUTE | STAGE_TRANSFER, writes = SHADER_WRITE | TRANSFER_WRITE;
  struct { HEADER; uint32_t before, after; } barrier = {
      TYPE_MEMORY_BARRIER, NULL, writes, writes | SHADER_READ | TRANSFER_READ | HOST_READ};
  vkCmdPipelineBarrier(commands, stages, stages | STAGE_HOST, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void shim_copy(handle commands, handle to, uint64_t to_offset, handle from, uint64_t from_offset, uint64_t bytes) {
  uint64_t region[] = {from_offset, to_offset, bytes};
  vkCmdCopyBuffer(commands, from, to, 1, region);
}

int32_t shim_submit(handle queue, handle commands, handle fence) {
  struct {
    HEADER;
    uint32_t waits; const void *wait_for, *wait_stages;
    uint32_t buffers; const handle *buffer;
    uint32_t signals; const void *signal;
  } info = {.type = TYPE_SUBMIT, .buffers = 1, .buffer = &commands};
  return vkQueueSubmit(queue, 1, &info, fence);
}
