// ../radix_sort.fut, by CUB.
#include <cub/device/device_radix_sort.cuh>

#include "harness.cuh"

int main(int argc, char **argv) {
  auto xs = read_array<uint32_t>(" u32");
  Array<uint32_t> result(xs.shape);
  time_cub(argc, argv, [&](void *scratch, size_t &bytes) { return cub::DeviceRadixSort::SortKeys(scratch, bytes, xs.data, result.data, int(xs.count)); });
  write_array(result, " u32");
}
