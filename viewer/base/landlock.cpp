#include "base/landlock.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <cstdint>

#include "base/descriptor.hpp"

namespace rngscope {
namespace {

// From <linux/landlock.h>, which is newer than the system headers that rngscope is built with.
constexpr long create_ruleset_call = 444;
constexpr long add_rule_call = 445;
constexpr long restrict_self_call = 446;
constexpr std::uint64_t read_file_right = 1 << 2;
constexpr int path_beneath_rule = 1;

struct [[gnu::packed]] PathBeneath {
  std::uint64_t rights;
  std::int32_t descriptor;
};

}  // namespace

void limit_reading_to(std::span<const Path> places) {
  const long created = syscall(create_ruleset_call, &read_file_right, sizeof read_file_right, 0);
  if (created < 0) return;
  const Descriptor ruleset(static_cast<int>(created));
  for (const Path& place : places) {
    const int number = open(place.c_str(), O_PATH | O_CLOEXEC);
    if (number < 0) continue;
    const Descriptor opened(number);
    const PathBeneath rule{read_file_right, number};
    syscall(add_rule_call, ruleset.number(), path_beneath_rule, &rule, 0);
  }
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(restrict_self_call, ruleset.number(), 0) != 0)
    throw Error("cannot limit the compiler's files: {}", std::strerror(errno));
}

}  // namespace rngscope
