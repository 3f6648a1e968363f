#include "base/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <sys/resource.h>

namespace rngscope {

int cpu_cores() { return tbb::this_task_arena::max_concurrency(); }

void start_thread_pool() {
  in_parallel(2, 1, [](std::int64_t, std::int64_t) {});
}

void in_parallel(std::int64_t count, std::int64_t grain,
                 const std::function<void(std::int64_t, std::int64_t)>& work) {
  if (count <= grain) return work(0, count);
  tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, count, grain),
                    [&](const tbb::blocked_range<std::int64_t>& piece) { work(piece.begin(), piece.end()); });
}

// On Linux a priority belongs to a thread, and the threads that it starts inherit it.
void yield_to_the_window() { setpriority(PRIO_PROCESS, 0, 15); }

}  // namespace rngscope
