// A copy within the device, by the driver.
#include "harness.cuh"

int main(int argc, char **argv) {
  auto xs = read_array<int32_t>(" i32");
  Array<int32_t> result(xs.shape);
  time_runs(argc, argv, [&] { check(cudaMemcpy(result.data, xs.data, xs.bytes(), cudaMemcpyDeviceToDevice)); });
  write_array(result, " i32");
}
