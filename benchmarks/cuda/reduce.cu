// ../reduce.fut, by CUB.
#include <cub/device/device_reduce.cuh>

#include "harness.cuh"

int main(int argc, char **argv) {
  auto xs = read_array<int32_t>(" i32");
  Array<int32_t> result(std::vector<int64_t>{});
  time_cub(argc, argv, [&](void *scratch, size_t &bytes) { return cub::DeviceReduce::Sum(scratch, bytes, xs.data, result.data, int(xs.count)); });
  write_array(result, " i32");
}
