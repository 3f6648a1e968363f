#include "engine/side_stream.hpp"

#include <boost/scope/scope_exit.hpp>
#include <boost/scope/scope_fail.hpp>
#include <utility>

#include "engine/gpu.hpp"

namespace rngscope {

SideStream::SideStream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stream_.reset(stream);
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  event_.reset(event);
}

void SideStream::order(cudaStream_t earlier, cudaStream_t later) const {
  check(cudaEventRecord(event_.get(), earlier));
  check(cudaStreamWaitEvent(later, event_.get()));
}

void SideStream::run_together(const std::function<void()>& aside,
                              const std::function<void()>& meanwhile) const {
  order(gpu_stream(), stream_.get());
  // After a failure, the memory that the side stream uses may be freed next.
  const boost::scope::scope_fail drain([this] { cudaStreamSynchronize(stream_.get()); });
  {
    const boost::scope::scope_exit restore(
        [own = std::exchange(gpu_stream(), stream_.get())] { gpu_stream() = own; });
    aside();
  }
  meanwhile();
  order(stream_.get(), gpu_stream());
}

}  // namespace rngscope
