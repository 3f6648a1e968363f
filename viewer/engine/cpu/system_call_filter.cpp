#include "engine/cpu/system_call_filter.hpp"

#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <initializer_list>
#include <memory>

#include "base/error.hpp"
#include "engine/cpu/confined_protocol.hpp"

namespace rngscope {
namespace {

constexpr std::uint32_t refuse = SCMP_ACT_ERRNO(EPERM);

class Filter {
 public:
  explicit Filter(std::uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {
    require(seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_TSYNC, 1));
  }

  void add(std::uint32_t action, std::initializer_list<const char*> calls,
           std::initializer_list<scmp_arg_cmp> conditions = {}) {
    for (const char* call : calls) {
      require(seccomp_rule_add_array(context_.get(), action, seccomp_syscall_resolve_name(call),
                                     static_cast<unsigned>(conditions.size()), conditions.begin()));
    }
  }

  void apply() { require(seccomp_load(context_.get())); }

 private:
  static void require(int result) {
    if (result < 0) {
      throw Error("this system cannot confine a kernel (seccomp: {}), so it was not run",
                  std::strerror(-result));
    }
  }

  std::unique_ptr<void, decltype(&seccomp_release)> context_;
};

scmp_arg_cmp first_argument_is(int value) { return {0, SCMP_CMP_EQ, static_cast<scmp_datum_t>(value)}; }

}  // namespace

void confine_for_loading() {
  Filter filter(refuse);
  filter.add(SCMP_ACT_ALLOW, {"brk", "mmap", "munmap", "mremap", "mprotect", "madvise"});
  filter.add(SCMP_ACT_ALLOW, {"futex", "sched_yield", "sched_getaffinity", "set_robust_list", "rseq",
                              "gettid", "getpid", "getppid", "exit", "exit_group", "restart_syscall"});
  filter.add(SCMP_ACT_ALLOW, {"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "pause",
                              "clock_gettime", "clock_nanosleep", "nanosleep"});
  // Threads, but no processes. clone3 hides its flags from a filter, and ENOSYS makes the C library use
  // clone.
  filter.add(SCMP_ACT_ALLOW, {"clone"}, {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD}});
  filter.add(SCMP_ACT_ERRNO(ENOSYS), {"clone3"});
  filter.add(SCMP_ACT_ALLOW, {"tgkill"}, {first_argument_is(getpid())});
  filter.add(SCMP_ACT_ALLOW, {"recvfrom", "sendto"}, {first_argument_is(confined::socket_descriptor)});
  for (const int printed : {STDOUT_FILENO, STDERR_FILENO})
    filter.add(SCMP_ACT_ALLOW, {"write", "writev"}, {first_argument_is(printed)});

  // An error number of 0 makes the call return 0 without running, which dlopen takes for a descriptor.
  static_assert(confined::library_descriptor == 0);
  filter.add(SCMP_ACT_ERRNO(0), {"openat"});
  filter.add(SCMP_ACT_ALLOW, {"read", "pread64", "lseek", "fstat", "newfstatat", "close"},
             {first_argument_is(confined::library_descriptor)});
  // Further filters can only take more away.
  filter.add(SCMP_ACT_ALLOW, {"seccomp"});
  filter.add(SCMP_ACT_ALLOW, {"prctl"}, {first_argument_is(PR_SET_NO_NEW_PRIVS)});
  filter.apply();
}

void confine_after_loading() {
  Filter filter(SCMP_ACT_ALLOW);
  filter.add(refuse, {"openat", "newfstatat"});
  filter.apply();
}

}  // namespace rngscope
