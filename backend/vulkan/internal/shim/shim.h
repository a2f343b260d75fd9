#include <stddef.h>
#include <stdint.h>

// Handles are pointers, as they are on every 64-bit platform.
typedef void *handle;

#define SHARED_LAYOUT_EXTENSION "VK_KHR_workgroup_memory_explicit_layout"
#define FULL_SUBGROUPS_EXTENSION "VK_EXT_subgroup_size_control"
#define FLOAT_ATOMICS_EXTENSION "VK_EXT_shader_atomic_float"
#define PORTABILITY_EXTENSION "VK_KHR_portability_subset"

// The features that kernels use, as a device reports them.
typedef struct {
  uint32_t addresses, int8, int16, int64, float64, atomics64, shared_layout, full_subgroups, add32, add64;
} shim_features;

// The properties that came after Vulkan 1.0.
typedef struct {
  uint32_t driver_id;
  char driver_name[256], driver_info[256];
  uint32_t keeps_specials32, keeps_specials64, keeps_denormals32, keeps_denormals64, rounds32, rounds64;
  uint64_t max_allocation;
  uint32_t shuffles, least_subgroup, most_subgroup;
} shim_properties;

void *shim_open_loader(const char *name);
void shim_bind(handle instance);
int32_t shim_watch_messages(handle instance);
size_t shim_take_messages(char *to, size_t room);
void *shim_synchronisation_checks(void);

int shim_is_translated(handle physical);
void shim_query(handle physical, shim_features *features, shim_properties *properties);
int shim_compute_family(handle physical);
void *shim_feature_chain(const shim_features *features);

uint64_t shim_address(handle device, handle buffer);
int32_t shim_allocate(handle device, uint64_t bytes, uint32_t type, handle *memory);
handle shim_create_cache(handle device, const void *data, size_t bytes);
void *shim_take_cache(handle device, handle cache, size_t *bytes);
int32_t shim_create_pipeline(handle device, handle cache, handle layout, const uint32_t *code, size_t bytes,
                             uint32_t full_subgroups, handle *pipeline);
void shim_barrier(handle commands);
void shim_copy(handle commands, handle to, uint64_t to_offset, handle from, uint64_t from_offset, uint64_t bytes);
int32_t shim_submit(handle queue, handle commands, handle fence);
