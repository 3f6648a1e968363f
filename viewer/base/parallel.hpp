#pragma once

#include <cstdint>
#include <functional>

namespace rngscope {

int cpu_cores();

// Does now what the first in_parallel would do to set itself up.
void start_thread_pool();

// Splits 0 up to `count` among all cores, in pieces of about `grain` or more.
void in_parallel(std::int64_t count, std::int64_t grain,
                 const std::function<void(std::int64_t first, std::int64_t end)>& work);

// Lowers the priority of the calling thread, and of the pool that works for it, below the window's.
void yield_to_the_window();

}  // namespace rngscope
