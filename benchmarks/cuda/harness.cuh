// What makes a baseline act like a compiled Futhark program: it reads arrays in the binary
// format from standard input, takes -r RUNS and -t FILE, and writes its result in that format.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <cuda_runtime.h>

inline void require(bool holds, const char *complaint) {
  if (!holds) {
    std::fprintf(stderr, "%s\n", complaint);
    std::exit(1);
  }
}

inline void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

// An Array is in device memory, which is never freed.
template <typename T> struct Array {
  std::vector<int64_t> shape;
  int64_t count = 1;
  T *data = nullptr;

  explicit Array(std::vector<int64_t> sizes) : shape(sizes) {
    for (int64_t size : shape) count *= size;
    check(cudaMalloc(&data, bytes() + 1));
  }
  size_t bytes() const { return count * sizeof(T); }
};

// A value starts with "b", the version 2, its rank, and four letters for its type.
template <typename T> Array<T> read_array(const char *type) {
  char header[7];
  require(std::fread(header, 1, 7, stdin) == 7 && header[0] == 'b' && header[1] == 2 && std::memcmp(header + 3, type, 4) == 0,
          "the input is not a binary value of the right type");
  std::vector<int64_t> shape(header[2]);
  require(std::fread(shape.data(), 8, shape.size(), stdin) == shape.size(), "the input ends in a shape");
  Array<T> array(shape);
  std::vector<T> elements(array.count);
  require(std::fread(elements.data(), sizeof(T), elements.size(), stdin) == elements.size(), "the input ends in an array");
  check(cudaMemcpy(array.data, elements.data(), array.bytes(), cudaMemcpyHostToDevice));
  return array;
}

template <typename T> void write_array(const Array<T> &array, const char *type) {
  std::vector<T> elements(array.count);
  check(cudaMemcpy(elements.data(), array.data, array.bytes(), cudaMemcpyDeviceToHost));
  std::printf("b%c%c%s", 2, static_cast<int>(array.shape.size()), type);
  std::fwrite(array.shape.data(), 8, array.shape.size(), stdout);
  std::fwrite(elements.data(), sizeof(T), elements.size(), stdout);
}

// time_runs warms up, and then times each run by the host's clock, with the wait for it.
template <typename Work> void time_runs(int argc, char **argv, Work work) {
  int runs = 1;
  FILE *times = nullptr;
  for (int i = 1; i + 1 < argc; i++) {
    if (std::strcmp(argv[i], "-r") == 0) runs = std::atoi(argv[i + 1]);
    if (std::strcmp(argv[i], "-t") == 0) require((times = std::fopen(argv[i + 1], "w")), "cannot write the times");
  }
  for (int run = -1; run < runs; run++) {
    auto start = std::chrono::steady_clock::now();
    work();
    check(cudaDeviceSynchronize());
    std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    if (run >= 0 && times) std::fprintf(times, "%.0f\n", took.count());
  }
}

// time_cub is time_runs for a function of CUB's, which is first asked how much scratch it needs.
template <typename Work> void time_cub(int argc, char **argv, Work work) {
  size_t bytes = 0;
  check(work(nullptr, bytes));
  Array<char> scratch({static_cast<int64_t>(bytes)});
  time_runs(argc, argv, [&] { check(work(scratch.data, bytes)); });
}
