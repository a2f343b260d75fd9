// ../matmul.fut, by cuBLAS in full single precision.
#include <cublas_v2.h>

#include "harness.cuh"

int main(int argc, char **argv) {
  auto a = read_array<float>(" f32");
  auto b = read_array<float>(" f32");
  int n = a.shape[0], k = a.shape[1], m = b.shape[1];
  Array<float> product({n, m});
  cublasHandle_t blas;
  require(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS, "cuBLAS does not start");
  float one = 1, zero = 0;
  time_runs(argc, argv, [&] {
    // cuBLAS is column-major, so this is the product of the transposes.
    auto status = cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, b.data, m, a.data, k, &zero, product.data, m);
    require(status == CUBLAS_STATUS_SUCCESS, "cublasSgemm fails");
  });
  write_array(product, " f32");
}
