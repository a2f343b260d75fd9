// ../scan.fut, by CUB.
#include <cub/device/device_scan.cuh>

#include "harness.cuh"

int main(int argc, char **argv) {
  auto xs = read_array<int32_t>(" i32");
  Array<int32_t> result(xs.shape);
  time_cub(argc, argv, [&](void *scratch, size_t &bytes) { return cub::DeviceScan::InclusiveSum(scratch, bytes, xs.data, result.data, int(xs.count)); });
  write_array(result, " i32");
}
