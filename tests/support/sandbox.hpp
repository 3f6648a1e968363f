#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <reproc++/reproc.hpp>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "engine/settings.hpp"

namespace rngscope::tests {

using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

Path checkout();
inline std::string test_data(const std::string& name) { return checkout() / "tests/data" / name; }
Path rngscope_program();
Words operator+(Words first, const Words& second);

// A folder of its own, in which a test runs rngscope as a user would.
class Sandbox : public ::testing::Test {
 protected:
  Sandbox();

  Path path(const std::string& name) const { return folder_.path() / name; }
  Path write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const { return read_bytes(path(name), std::size_t{1} << 30); }

  reproc::options options_with(Environment extra) const;
  Outcome execute(const Words& command, const Environment& extra = {}) const;
  Outcome rngscope(const Words& arguments, const Environment& extra = {}) const;

  // These expect success.
  std::string output(const Words& arguments) const;
  std::vector<std::uint32_t> dump(const Words& arguments) const;
  std::vector<std::vector<double>> render_csv(const Words& arguments, const Environment& extra = {}) const;

  // What `check --json` prints, and the first finding there as "ID/AXIS", or "none".
  nlohmann::json report(const Words& arguments, const Environment& extra = {}) const;
  static std::string first_of(const nlohmann::json& report);

  // Expects exit code 2 and one line, and returns it.
  std::string refusal(const Words& arguments, const Environment& extra = {}) const;

  Environment environment_;
  Words common_flags_;  // Added to each command that runs a kernel.

 private:
  TemporaryFolder folder_;
};

// Runs once for each back end, and skips where there is no GPU.
class OnBackend : public Sandbox, public ::testing::WithParamInterface<Backend> {
 protected:
  void SetUp() override;
  static bool on_gpu() { return GetParam() == Backend::cuda; }
};

class OnGpu : public Sandbox {
 protected:
  void SetUp() override;
};

std::string backend_name(const ::testing::TestParamInfo<Backend>& info);
#define ON_BOTH_BACKENDS(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values(Backend::cpu, Backend::cuda), backend_name)

// A whole kernel file around the statements that make each `out(id, draw)`.
std::string kernel_with(std::string_view body, std::string_view output = "Bits",
                        std::string_view before = "");

std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace rngscope::tests
