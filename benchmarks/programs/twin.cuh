// Device memory, grid sizes and warp sums for the CUDA twins.
#pragma once
#include "benchmark.h"
#include <cuda_runtime.h>

#define CUDA(call) CHECK((call) == cudaSuccess)

constexpr int warp = 32, block = 256;

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t count) : bytes(count * sizeof(T)) {
    CUDA(cudaMalloc(&data, bytes));
  }
  DeviceArray(const T *host, size_t count) : DeviceArray(count) {
    upload(host);
  }
  DeviceArray(const DeviceArray &) = delete;
  ~DeviceArray() { CUDA(cudaFree(data)); }

  void upload(const T *host) {
    CUDA(cudaMemcpy(data, host, bytes, cudaMemcpyHostToDevice));
  }
  // Also reports any launch that failed since the last download.
  void download(T *host) const {
    CUDA(cudaGetLastError());
    CUDA(cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost));
  }
  void swap(DeviceArray &other) {
    T *old = data;
    data = other.data, other.data = old;
  }
  operator T *() const { return data; }

private:
  T *data;
  size_t bytes;
};

inline int blocks(int count, int each = block) {
  return (count + each - 1) / each;
}

// The grid of a reduction: no more blocks than the device holds at once, so
// that few partial results are left to combine.
template <class Kernel> int resident_blocks(Kernel kernel, int count) {
  int processors, each;
  CUDA(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block, 0));
  return min(blocks(count), processors * each);
}

__device__ inline int thread_x() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ inline int thread_y() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}
__device__ inline int thread_z() {
  return blockIdx.z * blockDim.z + threadIdx.z;
}

// Lane 0 receives the sum.
__device__ inline double warp_sum(double value) {
  for (int distance = warp / 2; distance; distance /= 2)
    value += __shfl_down_sync(~0u, value, distance);
  return value;
}
