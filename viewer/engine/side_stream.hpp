#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>

namespace rngscope {

// Lets a long GPU kernel run beside short ones, whose latency is then hidden.
class SideStream {
 public:
  SideStream();

  // Both come after the calling thread's work so far, and before its later work.
  void run_together(const std::function<void()>& aside, const std::function<void()>& meanwhile) const;

 private:
  void order(cudaStream_t earlier, cudaStream_t later) const;

  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, cudaStreamDestroy};
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event_{nullptr, cudaEventDestroy};
};

}  // namespace rngscope
