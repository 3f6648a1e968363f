// Takes files, the network and other processes away from this process for good, with seccomp. A system
// call that is not allowed fails with EPERM.
#pragma once

namespace rngscope {

// A shared object runs code while it loads, so this comes first. It leaves dlopen just enough to load
// the file that is open as descriptor 0, whatever name it is given.
void confine_for_loading();

// Takes that away too.
void confine_after_loading();

}  // namespace rngscope
